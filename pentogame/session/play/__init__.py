"""A game that one player starts for themselves."""
