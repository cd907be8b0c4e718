"""The step after the decoder: who speaks each turn, and to whom."""
