"""German pronoun resolution for spaCy. `docs/api.md` lists what is public."""

import warnings

from .attributes import register_extensions
from .doc.entities import Entity
from .doc.links import Link
from .doc.quotations import Quotation
from .errors import AnasampleError
from .texts.display import render

__all__ = ["AnasampleError", "Entity", "Link", "Quotation", "render"]

# So that stored Docs can be read with no pipeline.
if _conflict := register_extensions():
    warnings.warn(_conflict, stacklevel=2)
