"""`pentogame correct`."""
