"""The hand-made features of `default` in model folders up to version 5."""
