"""Running a session, with no Qt."""
