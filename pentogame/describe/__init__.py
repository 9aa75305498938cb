"""The computer's turn: describing a piece, with the default resolver's model as the lexicon."""
