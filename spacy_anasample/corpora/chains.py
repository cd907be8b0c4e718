"""Read JSONL records with whole chains, whose mentions are given by their heads."""

from typing import Any

from spacy.tokens import Doc

from ..errors import AnasampleError
from ..grammar.markables import Markables
from ..grammar.persons import Person
from ..grammar.pronouns import Kind
from .gold import COORDINATION, NON_REFERRING, UNRESOLVED, Mention, annotate
from .links import extent_of

_SHAPE = (
    '"chains" must hold lists of mentions such as {"head": [4, 8]}, "groups" objects with a "mention" '
    'and "members", and "quotations" objects with an "opening" offset and a "speaker".'
)


def check_chains(record: dict[str, Any]) -> None:
    """Refuse a record whose chains are malformed, or whose offsets are of no word."""
    try:
        mentions = [mention for chain in record["chains"] for mention in chain]
        mentions += [m for group in record.get("groups", ()) for m in (group["mention"], *group["members"])]
        mentions += [q["speaker"] for q in record.get("quotations", ()) if q["speaker"] is not None]
        given = [("head", mention["head"]) for mention in mentions]
        given += [("last", mention["last"]) for mention in mentions if "last" in mention]
        given += [(key, offsets) for key in ("none", "unclear") for offsets in record.get(key, ())]
        given += [("opening", [q["opening"], q["opening"] + 1]) for q in record.get("quotations", ())]
    except (KeyError, TypeError) as error:
        raise AnasampleError(_SHAPE) from error
    for key, offsets in given:
        if list(extent_of(key, offsets, record["text"])) != offsets:
            raise AnasampleError(_SHAPE)


def annotate_chains(doc: Doc, record: dict[str, Any], **about: Any) -> Doc:
    """Make a parsed Doc a gold Doc. Each head gets the phrase that the parse shows around it."""
    m = Markables([doc], full=True)

    def token_at(offsets: list[int]) -> int:
        span = doc.char_span(offsets[0], offsets[1], alignment_mode="expand")
        assert span is not None
        return span.end - 1

    def mention(labelled: dict[str, Any]) -> Mention:
        head, is_whole = token_at(labelled["head"]), "last" in labelled
        row = (m.coordination_at if is_whole else m.simple_at).get(head)
        if row is not None:
            return Mention(m.phrases[row].start, m.phrases[row].end)
        if is_whole:
            return Mention(head, max(token_at(labelled["last"]), head) + 1, COORDINATION)
        return Mention(head, head + 1)

    chains = [[mention(labelled) for labelled in chain] for chain in record["chains"]]
    groups = [[mention(x) for x in (g["mention"], *g["members"])] for g in record.get("groups", ())]
    unclear = {token_at(offsets) for offsets in record.get("unclear", ())}
    mentions = [found for chain in chains if len(chain) > 1 for found in chain]
    linked = set(mentions)
    for row, phrase in enumerate(m.phrases):
        own = Mention(phrase.start, phrase.end)
        if m.has_generic_owner[row] and own not in linked:
            mentions.append(own._replace(label=NON_REFERRING))
        elif phrase.head in unclear or m.person[row] == Person.SPEAKERS:  # `wir` is not labelled
            mentions.append(own._replace(label=UNRESOLVED))
        elif not (own in linked or m.is_noun_phrase[row] or m.kind[row] in (Kind.NONE, Kind.REFLEXIVE)):
            mentions.append(own._replace(label=NON_REFERRING))
    extents = [[[found.start, found.end] for found in group] for group in groups]
    if "quotations" in record:  # the token of each opening mark, and the extent of the speaker or none
        about["quotations"] = [
            [token_at([q["opening"], q["opening"] + 1]), *(mention(q["speaker"])[:2] if q["speaker"] else ())]
            for q in record["quotations"]
        ]
    return annotate(doc, mentions, chains, complete=False, coverage="full", groups=extents, **about)
