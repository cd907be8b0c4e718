"""From gold Docs to a model."""
