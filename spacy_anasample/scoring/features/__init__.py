"""The feature table and the named feature sets."""
