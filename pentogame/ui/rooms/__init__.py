"""Hosting a study for other computers, and joining one."""
