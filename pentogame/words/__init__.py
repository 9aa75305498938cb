"""Tokens, pauses and the edits between two hypotheses."""
