"""Transcripts beside a log: made by machine, or corrected in replay, Praat or ELAN."""
