"""Microphones, recognisers and pause detection."""
