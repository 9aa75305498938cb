"""The start screen: the way into a game, a study and replay."""
