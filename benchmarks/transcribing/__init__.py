"""Measures `transcribe`. See __main__.py."""
