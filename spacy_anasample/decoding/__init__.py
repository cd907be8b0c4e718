"""Decoders turn scores into a Resolution."""
