"""The frozen encoder behind stored models. `test_stored_formats.py` checks the links of one."""

import pytest
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st

from spacy_anasample.legacy.attention.network import Window, load_encoder
from spacy_anasample.legacy.attention.windows import stretches


@given(st.lists(st.integers(0, 2999), unique=True).map(sorted), st.sampled_from([126, 510]))
def test_windows_serve_each_pronoun_once_with_context(anchors, size):
    found = stretches(anchors, 3000, size)
    assert [number for stretch in found for number in stretch.anchors] == list(range(len(anchors)))
    for start, end, served in found:
        assert end - start <= size
        assert start <= max(anchors[served[0]] - size // 5, 0)
        assert end > min(anchors[served[-1]] + size // 25, 2999)


def test_batched_floats_match_the_encoders_own_attention():
    import torch

    encoder = load_encoder("deepset/gbert-base", False)
    subwords = [piece for word in encoder.subwords("Der Hund bellt und er frisst".split()) for piece in word]
    short = Window(subwords, [4], [(1, 2, 1)])
    ours = next(encoder.read([short, Window(subwords * 3, [4], [(1, 2, 1)])]))[0, 0]
    encoder.model.set_attn_implementation("eager")
    marked = torch.tensor([[encoder.tokenizer.cls_token_id, *subwords, encoder.tokenizer.sep_token_id]])
    theirs = torch.cat(encoder.model(marked.to(encoder.device), output_attentions=True).attentions)[
        :, :, 5, 2
    ]
    assert ours == pytest.approx(theirs.flatten().tolist(), abs=2e-3)


def test_the_8_bit_encoder_gives_shares_of_attention():
    """Their values differ by CPU, but those of all words and the two marks add up to 1 on any."""
    encoder = load_encoder(str(DATA / "stored" / "bert"), True)
    (shares,) = encoder.read([Window([8, 17, 14, 7], [3], [(0, 1, 0), (1, 4, 3), (-1, 5, 0)])])
    assert shares[0, 2] == pytest.approx([1] * encoder.layers * encoder.heads, abs=2e-3)
    assert (shares[0, 0] + shares[0, 1] < shares[0, 2]).all()
