"""`pentogame transcribe`."""
