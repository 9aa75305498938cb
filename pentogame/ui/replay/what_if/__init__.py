"""Replay's panel that runs a session again with other choices."""
