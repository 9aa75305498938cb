"""One participant's session of a study."""
