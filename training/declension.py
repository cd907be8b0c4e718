"""Count the nouns whose endings no rule gives, for rewriting.

python -m training.declension CORPORA
"""

import sys
import textwrap
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from spacy.tokens import Doc

from spacy_anasample.rewriting.declension import ENDING, regular_genitive
from training.common import ROOT, unlabelled_docs

TARGET = ROOT / "spacy_anasample" / "rewriting" / "nouns.toml"
FEWEST = 2
# Articles that show the case of a masculine or neuter singular.
_CASES = {
    "ein": "plain",
    "der": "der",
    "dem": "oblique",
    "einem": "oblique",
    "einen": "oblique",
    "des": "genitive",
    "eines": "genitive",
}


def counted(docs: Iterable[Doc]) -> dict[str, list[str]]:
    """The lists of `nouns.toml`."""
    seen = Counter[tuple[str, str]]()
    for token in (token for doc in docs for token in doc):
        if token.tag_ == "ADJA" and token.is_lower:
            seen["adjective", ENDING.sub("", token.text)] += 1
        elif token.lower_ in _CASES and token.tag_ == "ART" and token.head.tag_ == "NN":
            is_feminine = token.lower_ == "der" and "Masc" not in token.head.morph.get("Gender", [])
            seen[_CASES[token.lower_], token.head.lower_] += token.head.is_alpha and not is_feminine
    lists: dict[str, list[str]] = {"weak": [], "adjectival": [], "genitive_es": [], "genitive_s": []}
    for word in sorted({word for case, word in +seen if case in ("plain", "der") and len(word) > 2}):
        with_n = word + ("n" if word.endswith(("e", "er", "err", "ar")) else "en")
        inflected = seen["oblique", with_n] + seen["genitive", with_n]
        is_own_word = seen["plain", with_n] + seen["genitive", f"{with_n}s"] > inflected / 4  # Wagen
        if inflected >= FEWEST and inflected > 2 * seen["oblique", word] and not is_own_word:
            stem, strong = word.removesuffix("e"), seen["plain", f"{word}r"] + seen["plain", f"{word}s"]
            is_adjective = seen["adjective", stem] >= FEWEST or strong > seen["oblique", f"{word}r"]
            if is_adjective and (stem == word or not seen["plain", word]):  # `ein Junge` is no adjective
                lists["adjectival"] += [stem] * (stem != word and seen["plain", stem] < FEWEST)  # Recht
            else:
                lists["weak"].append(word)
        count, ending = max((seen["genitive", word + ending], ending) for ending in ("s", "es"))
        if count >= FEWEST and regular_genitive(word) != word + ending:
            lists[f"genitive_{ending}"].append(word)
    return lists


def write(lists: dict[str, list[str]]) -> None:
    """Write the lists into the package."""
    parts = [
        "# Counted by `python -m training.declension`: weak nouns, the stems of nouns made of adjectives,",
        "# and nouns whose genitive differs from the rule.",
    ]
    for name, words in lists.items():
        parts.append(f'{name} = """{textwrap.fill(" ".join(words), 100, subsequent_indent="    ")}"""')
    TARGET.write_text("\n".join(parts) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write(counted(unlabelled_docs(Path(sys.argv[1]))))
