"""German pronoun resolution for spaCy. `docs/api.md` lists what is public."""

from .doc.attributes import Link
from .errors import AnasampleError
from .texts.display import render

__all__ = ["AnasampleError", "Link", "render"]
