"""A CSV file that fixes a study's trials."""
