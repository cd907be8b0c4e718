"""The reader: a small pretrained network that gives the default model its features."""
