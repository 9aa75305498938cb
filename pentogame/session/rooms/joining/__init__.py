"""The side of a computer that takes one seat."""
