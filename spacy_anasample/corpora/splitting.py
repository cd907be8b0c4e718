"""Split a corpus into train, dev and test."""

import re

import numpy as np

from ..errors import AnasampleError

PARTS = ("train", "dev", "test")
TUEBA_HELD_OUT = 727


def read_shares(split: str) -> list[float] | None:
    """The three shares that `--split` gives, or None for TüBa-D/Z's usual split."""
    if split == "tueba":
        return None
    numbers = re.split(r"[,/:]", split)
    if (
        len(numbers) != 3
        or not all(re.fullmatch(r" ?\d*\.?\d+", n) for n in numbers)
        or not float(numbers[0])
    ):
        raise AnasampleError(f"--split takes `tueba` or three shares such as 80,10,10, not {split!r}.")
    return [float(number) / sum(map(float, numbers)) for number in numbers]


def assign_parts(sources: list[str], shares: list[float] | None, seed: int) -> list[str]:
    """Each document's part. Documents of one source, such as the acts of a play, stay together."""
    if shares is None:
        rest = len(sources) - 2 * TUEBA_HELD_OUT
        if rest <= 0:
            raise AnasampleError(
                f"TüBa-D/Z's split holds out {2 * TUEBA_HELD_OUT:,} documents, and this corpus has "
                f"{len(sources):,}. Give shares such as --split 80,10,10."
            )
        return ["test"] * TUEBA_HELD_OUT + ["dev"] * TUEBA_HELD_OUT + ["train"] * rest
    distinct = np.random.default_rng(seed).permutation(sorted(set(sources))).tolist()
    dev, test = (max(round(share * len(distinct)), 1) if share else 0 for share in shares[1:])
    if dev + test >= len(distinct):
        raise AnasampleError(f"{len(distinct)} documents of different sources are too few to split that way.")
    parts = dict.fromkeys(distinct[:test], "test") | dict.fromkeys(distinct[test : test + dev], "dev")
    return [parts.get(source, "train") for source in sources]
