"""The recipe of the reader: `teacher` labels text, `batches` turns it into arrays, `fitting` trains."""
