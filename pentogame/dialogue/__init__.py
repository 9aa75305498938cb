"""Understanding replies and off-topic talk, and choosing what to ask."""
