"""Shapes, pieces and boards."""
