"""Read annotated corpora as gold Docs."""

from .reading import read_corpus

__all__ = ["read_corpus"]
