"""Playing a recorded session again."""
