"""How fast and how accurate the voice path is, on synthetic speech."""
