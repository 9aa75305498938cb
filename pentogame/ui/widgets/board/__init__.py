"""The board and its pieces."""
