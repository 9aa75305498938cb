"""A study as its researcher sees it: the file, the schedule and the participants."""
