"""Choosing a microphone and a recogniser before a game."""
