"""Who takes part, how far they have come, and their withdrawal."""
