"""The table of pairs, the filters on it and the named feature sets."""
