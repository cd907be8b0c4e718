"""Measure a model against gold Docs."""
