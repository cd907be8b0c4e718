"""The frozen encoder behind stored models with the feature set `encoder`. Needs the `transformer` extra."""
