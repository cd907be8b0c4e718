"""Scorers give each candidate pair a score."""
