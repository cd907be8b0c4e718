"""German pronoun resolution for spaCy. `docs/api.md` lists what is public."""

from .errors import AnasampleError
from .extensions import Link

__all__ = ["AnasampleError", "Link"]
