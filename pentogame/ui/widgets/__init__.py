"""Widgets that more than one window can use."""
