"""What the participant sees and does."""
