"""Pairs of an anaphor and a candidate, and the filters that rule some out."""
