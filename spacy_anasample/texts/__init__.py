"""Resolve whole corpora: read, clean, cut, resolve in parallel and write in order."""
