"""The kinds of round, one for each seat that can pick."""
