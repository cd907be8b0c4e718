"""The scorer of the accurate model: a fine-tuned BERT in ONNX Runtime. Needs the `accurate` extra."""
