"""Metrics, folds and reports."""
