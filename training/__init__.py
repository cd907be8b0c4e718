"""Recipes for the shipped models and the figures in the docs."""
