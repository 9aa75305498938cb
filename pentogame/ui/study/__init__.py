"""A study's two windows: the participant's, and the wizard's console."""
