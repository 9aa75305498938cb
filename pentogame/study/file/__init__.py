"""The study file: writing the first one, reading it, and saying what is wrong with it."""
