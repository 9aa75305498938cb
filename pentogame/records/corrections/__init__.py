"""Transcripts that were corrected in Praat or ELAN."""
