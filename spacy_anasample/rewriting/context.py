"""What rewriting must know of a whole Doc. It is read once, however many chunks ask."""

from bisect import bisect_left, bisect_right
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..doc.entities import Extent, Index, index_of
from ..doc.store import RESOLVED, RunRecord, read_all
from ..grammar.parse import tokens_where
from ..grammar.pronouns import is_mid_sentence, is_polite
from ..grammar.repairs import repaired_parse
from ..grammar.turns import find_turns
from ..grammar.words import WORDS


class Context:
    """A Doc's mentions in text order, and the settings of each text that it was joined from."""

    def __init__(self, doc: Doc, index: Index) -> None:
        self.index = index
        self._extents = sorted(index.by_mention)
        runs = list(read_all(doc, RESOLVED))
        self._run_starts = [start for start, _ in runs]
        self._runs = [RunRecord(), *(RunRecord(*fields) for _, fields in runs)]
        self._voices: Voices | None = None

    def run_at(self, token: Token) -> RunRecord:
        """How the text around a token is to be rewritten."""
        return self._runs[bisect_right(self._run_starts, token.idx)]

    def mentions_in(self, chunk: Span) -> list[tuple[Extent, int, str]]:
        """The extent, entity and kind of each mention that starts in a chunk."""
        first, last = (bisect_left(self._extents, (edge, 0)) for edge in (chunk.start, chunk.end))
        numbered = ((extent, self.index.by_mention[extent]) for extent in self._extents[first:last])
        return [(extent, number, self.index.outlines[number].kinds[extent]) for extent, number in numbered]

    def voices(self, doc: Doc) -> "Voices":
        """Read only when asked for, since a Doc with stored plans needs none."""
        self._voices = self._voices or Voices(doc)
        return self._voices


class Voices:
    """Whose words each token is among, and how they speak."""

    def __init__(self, doc: Doc) -> None:
        parse = repaired_parse([doc])
        _, self._turns = find_turns(parse)
        self._quotations, self._paragraphs = parse.quotations, parse.paragraphs
        self._sentences = parse.sentences
        capitals = [token for token, tag in enumerate(parse.tags) if tag[:1] == "P" and doc[token].is_title]
        self._in_titles = {token for token in capitals if is_mid_sentence(parse, token)}
        self._addressing = {self._turns[token] for token in self._in_titles if is_polite(parse, token)}
        personal = tokens_where(parse.lower, WORDS["first_person"] | {"bitte"})
        self._personal = set(self._turns[np.fromiter(personal, int)])

    def is_verbatim(self, token: Token) -> bool:
        """Whether it stands between quotation marks, or has the capital of a title or a polite form."""
        return bool(self._quotations[token.i]) or token.i in self._in_titles

    def addresses_reader(self, token: Token) -> bool:
        """Whether its turn has a `Sie` that can only be polite."""
        return self._turns[token.i] in self._addressing

    def is_personal(self, token: Token) -> bool:
        """Whether its turn says `ich`, `wir` or `bitte`, and so may be addressed to someone."""
        return self._turns[token.i] in self._personal

    def distance(self, one: Token, other: Token) -> tuple[int, int]:
        """How many paragraphs, and how many sentences, lie between two tokens."""
        paragraphs, sentences = (abs(int(n[one.i] - n[other.i])) for n in (self._paragraphs, self._sentences))
        return paragraphs, sentences

    def share_speaker(self, one: Token, other: Token) -> bool:
        """Whether `mein` means the same at both. A new paragraph may be a new speaker's."""
        columns = (self._turns, self._quotations, self._paragraphs)
        return all(column[one.i] == column[other.i] for column in columns)


_CONTEXTS: WeakKeyDictionary[Doc, Context] = WeakKeyDictionary()


def context_of(doc: Doc) -> Context:
    """The Doc's context, read again whenever its index is."""
    index = index_of(doc)
    if doc not in _CONTEXTS or _CONTEXTS[doc].index is not index:
        _CONTEXTS[doc] = Context(doc, index)
    return _CONTEXTS[doc]
