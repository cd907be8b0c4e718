"""How an earlier pronoun counts for less, in the second pass and in the reviser alike."""

import math


def fading(words: int, short: int, long: int) -> tuple[float, float]:
    """What is left of a count after so many words, in a short memory and in a long one.

    Each keeps a share of 1/e after its own number of words.
    """
    return math.exp(-words / short), math.exp(-words / long)
