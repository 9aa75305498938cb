"""`pentogame study` and its commands."""
