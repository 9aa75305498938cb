"""Importers that turn public corpora into ordinary sessions."""
