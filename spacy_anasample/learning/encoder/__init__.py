"""Fine-tuning of the encoder scorer in PyTorch. Needs the `transformer` extra."""
