"""The side of the computer that runs the session and keeps its data."""
