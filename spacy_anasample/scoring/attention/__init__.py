"""A frozen transformer encoder as one more source of features. Needs the `transformer` extra."""
