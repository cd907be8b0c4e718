"""German pronoun resolution for spaCy. `docs/api.md` lists what is public."""

from .display import render
from .errors import AnasampleError
from .extensions import Link

__all__ = ["AnasampleError", "Link", "render"]
