"""The model, its set-up and its folder."""
