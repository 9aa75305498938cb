"""The session along its clock, and the controls that move through it."""
