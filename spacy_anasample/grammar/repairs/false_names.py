"""Take out of names what the tagger took in: `Ach Botho`, `kauft Lena Schuhe`, and `Jott`, which is none."""

import re
from collections import Counter

from ..agreement import first_name_gender
from ..lexicon import Trait, is_place, lexicon
from ..parse import Parse, tokens_where
from ..pronouns import is_mid_sentence
from ..words import WORDS

# A word that is exclaimed so often, and nearly always opens a sentence, is no name.
OFTEN_EXCLAIMED, NEARLY_ALWAYS = 3, 0.8
# spaCy's tokenizer leaves these quotation marks on their words, with whatever stands before a closing one.
_GLUED = re.compile(r"[›‹]?(\w[\w'’-]*)([^\w›‹]*[›‹]\W*)?")


def _set_free(parse: Parse, token: int, tag: str) -> None:
    """Give a word another tag. If it headed a name, the rest of the name takes its place."""
    parts = [child for child in parse.children.get(token, ()) if parse.deps[child] in ("pnc", "nk")]
    if parts := [child for child in parts if parse.tags[child] == "NE"]:
        parse.attach_like(parts[-1], token)
        for child in (*parse.children.get(token, ()), token):
            parse.attach(child, parts[-1], parse.deps[child])
    if parse.heads[token] != token:
        parse.deps[token] = "mo"
    parse.tags[token], parse.entities[token] = tag, ""


def _unglue(parse: Parse, token: int, word: str) -> None:
    """Judge a token such as `›Nein`, `›Kind` or `still‹` by its word, which the tagger did not see."""
    is_name = bool(first_name_gender(word)) and not word.islower()
    is_noun = lexicon().has(word) and not word.islower()
    if is_name or is_noun or not (word.islower() or lexicon().has(word.lower())):
        parse.lower[token], parse.lemmas[token] = word.lower(), word
        parse.misread_names.add(token)
        if not parse.words[token].rstrip("›‹").endswith((".", "!", "?")):  # these show a sentence's end
            parse.words[token] = word
        if is_name:
            parse.tags[token], parse.entities[token] = "NE", "PER"
        elif is_noun and parse.entities[token] != "LOC":
            parse.tags[token], parse.entities[token] = "NN", ""
    else:
        _set_free(parse, token, "ITJ")


def _is_participle(parse: Parse, token: int) -> bool:
    """`der von Serge Begrüßte` has a capital, and is no surname."""
    word = parse.lower[token]
    has_form = word.endswith(("te", "ten")) and word.startswith(("be", "ge", "ver"))
    return has_form and lexicon().has(word) and not lexicon().has(parse.words[token])


def _free_opening_words(parse: Parse, names: list[int], start: int, end: int) -> None:
    """In one Doc, the words that owe their capital to the start of a sentence."""
    opening = [token for token in names if not is_mid_sentence(parse, token)]
    everywhere, at_start = (Counter(parse.words[token] for token in tokens) for tokens in (names, opening))
    opening = [
        token
        for token in opening
        if at_start[parse.words[token]] > NEARLY_ALWAYS * everywhere[parse.words[token]]
    ]
    counts = Counter(parse.words[start:end]) if opening else Counter()
    exclaimed = Counter(parse.words[t] for t in opening if parse.word_at(parse.after(t)) in (",", "!", "."))
    for token in opening:
        word, small = parse.words[token], parse.lower[token]
        if first_name_gender(word) or not word.istitle() or is_place(word):
            continue
        is_set_off = parse.word_at(parse.after(token)) in (",", "!")
        is_common = counts[small] > 1 or (is_set_off and (counts[small] or lexicon().has(small)))
        is_common = is_common or (counts[small] > 0 and at_start[word] > 1)
        if is_common or (exclaimed[word] >= OFTEN_EXCLAIMED and not lexicon().has(word)):
            _set_free(parse, token, "ITJ")


def _is_object_noun(parse: Parse, token: int, surnames: Counter[str]) -> bool:
    """Whether the word after a first name is the verb's object: a plural, or what someone is given."""
    first, verb, word = token - 1, parse.heads[token], parse.words[token]
    traits = lexicon().traits_of(word)
    is_thing = lexicon().has(word) and traits[Trait.THING] + traits[Trait.ABSTRACT] > 0.55
    if not is_thing or surnames[word] > 1 or not first_name_gender(parse.words[first]) or verb > first:
        return False
    has_object = any(parse.deps[child] == "oa" for child in parse.children[verb] if child != token)
    is_given = parse.deps[token] == "oa" and parse.lemmas[verb] in WORDS["giving_verbs"]
    return parse.tags[verb][0] == "V" and not has_object and (is_given or traits[Trait.PLURAL] > 0.8)


def _part_objects(parse: Parse, names: list[int]) -> None:
    surnames = Counter(parse.words[token] for token in names)
    for token in names:
        follows_name = token > 0 and parse.heads[token - 1] == token and parse.deps[token - 1] == "pnc"
        if follows_name and _is_object_noun(parse, token, surnames):
            parse.attach(token - 1, parse.heads[token], "sb" if parse.deps[token] == "sb" else "da")
            parse.tags[token], parse.deps[token], parse.entities[token] = "NN", "oa", ""


def _free_common_nouns(parse: Parse, names: list[int]) -> None:
    """In one Doc, a noun that is taken for a person once (`Reiher`), or is never bare (`eine Droschke`)."""
    openings: dict[str, list[int]] = {}
    for token in names:
        openings.setdefault(parse.words[token], []).append(parse.child(token, "nk", "pnc"))
    common = {
        word
        for word, tokens in openings.items()
        if all(parse.tag_at(token) in ("ART", "PPOSAT") for token in tokens)
        and any(parse.lower[token].startswith("ein") for token in tokens)
    }
    for token in names:
        word = parse.words[token]
        traits = lexicon().traits_of(word)
        is_alone = "N" not in (parse.tag_at(parse.before(token))[:1], parse.tag_at(parse.after(token))[:1])
        is_thing = traits[Trait.ANIMAL] + traits[Trait.THING] + traits[Trait.ABSTRACT] > 0.7
        is_slip = parse.tags[token] == "NN" and is_thing and len(openings[word]) == 1
        is_slip = is_slip and parse.deps[token] != "sb"  # `sagte Vogel`
        if is_alone and word.istitle() and (word in common or is_slip) and not first_name_gender(word):
            parse.tags[token], parse.entities[token] = "NN", ""


def mend(parse: Parse) -> None:
    """Give other tags to the interjections, participles and common nouns that were taken for names."""
    for token in tokens_where(parse.tags, {"ITJ"}):
        if parse.deps[token] in ("pnc", "nk") and parse.lower[token] in WORDS["interjections"]:
            parse.deps[token] = "mo"
    by_doc: dict[int, list[int]] = {}
    for token in tokens_where(parse.tags, {"NE", "NN", "FM", "XY"}):
        word = parse.words[token]
        if ("›" in word or "‹" in word) and (glued := _GLUED.fullmatch(word)):
            if glued[1].lower() in WORDS["interjections"]:
                _set_free(parse, token, "ITJ")
            else:
                _unglue(parse, token, glued[1])
        elif parse.tags[token] == "NN" and parse.entities[token] != "PER":
            continue
        elif parse.lower[token] in WORDS["interjections"] and not is_mid_sentence(parse, token):
            _set_free(parse, token, "ITJ")
        elif _is_participle(parse, token):
            _set_free(parse, token, "ADJA")
        else:
            by_doc.setdefault(int(parse.doc_of[token]), []).append(token)
    for doc, names in by_doc.items():
        _part_objects(parse, names)
        _free_common_nouns(parse, names)
        _free_opening_words(parse, names, parse.offsets[doc], parse.offsets[doc + 1])
