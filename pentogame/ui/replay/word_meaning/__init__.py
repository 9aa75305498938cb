"""Replay's panel on what a word means to the model."""
