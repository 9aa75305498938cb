"""Hears a recording again, with no hurry and no lean towards the game, and times its words."""
