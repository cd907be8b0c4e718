"""Words to subwords. These tests need no Transformers, so they also run with tokenizers 1."""

import pytest

from spacy_anasample import AnasampleError
from spacy_anasample.scoring.encoder.windows import Subwords

MARKS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


@pytest.fixture
def split(tmp_path):
    def with_vocabulary(vocabulary, words, line_end="\n"):
        (tmp_path / "vocab.txt").write_bytes(line_end.join(vocabulary).encode())
        found = Subwords(tmp_path / "vocab.txt").of_words(words)
        return [" ".join(vocabulary[number] for number in word) for word in found]

    return with_vocabulary


@pytest.mark.parametrize(
    ("subwords", "expected"),
    [
        ("Die die Ärzt ärzt arzt ##in", ["Die", "Ärzt ##in"]),
        ("<S> die ärzt arzt ##in", ["die", "ärzt ##in"]),
        ("die arzt ##in", ["die", "arzt ##in"]),
    ],
    ids=["cased", "uncased", "uncased with no umlauts"],
)
def test_words_are_written_as_in_the_vocabulary(split, subwords, expected):
    assert split([*MARKS, *subwords.split()], ["Die", "Ärztin"]) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_odd_words(split, line_end):
    words = ["A-A", "\n", " ", "\u200b", "😀", "A" * 9, "A" * 101]
    expected = ["A - A", "[SEP]", "", "[UNK]", "[UNK]", "A" + " ##A" * 7, "[UNK]"]
    assert split([*MARKS, "\u2028", "A", "##A", "-"], words, line_end) == expected


def test_a_vocabulary_with_no_marks_is_refused(split):
    with pytest.raises(AnasampleError, match=r"vocab.txt: this has no \[CLS]"):
        split(MARKS[:2], ["Die"])
