"""A reference game played by voice."""
