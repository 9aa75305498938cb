"""`pentogame evaluate`."""
