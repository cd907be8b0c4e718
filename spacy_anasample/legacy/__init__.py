"""What only the model folders and Docs of release 0.1.0 need. It runs them, and trains nothing.

Importing this registers its parts under names that start with `legacy.`. The rest of the package reaches
them through `support.registry.lookup` alone.
"""

from . import chains, folders, lenient, migration, parted_scorer, summed
from .features import attention, default, nouns

__all__ = [
    "attention",
    "chains",
    "default",
    "folders",
    "lenient",
    "migration",
    "nouns",
    "parted_scorer",
    "summed",
]
