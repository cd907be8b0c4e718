"""The decoder for whole entities, on hand-built parses and hand-made scores."""

import pytest
from helpers import built, decoded

from spacy_anasample.candidates.filters import Reason
from spacy_anasample.candidates.ranking import Group, Option

CAME = "kam/VVFIN/ROOT/0"


def chains(description, scores, **options):
    resolution = decoded("chains", built(description), scores, **options)
    return [entity.mentions for entity in resolution.entities if len(entity.mentions) > 1], resolution


def test_shares_add_up_by_entity():
    parse = f"Wirt/NN/sb/1/ms {CAME} Koch/NN/sb/1/ms {CAME} Er/PPER/sb/1/ms {CAME} Er/PPER/sb/1/ms {CAME}"
    found, resolution = chains(parse, {(2, 0): 0.9, (3, 0): 0.3, (3, 1): 0.4, (3, 2): 0.3})
    assert found == [[0, 2, 3]]
    assert resolution.links[-1].score == 0.6


def test_two_arguments_of_a_verb_never_meet_by_way_of_a_third_mention():
    parse = f"Wirt/NN/sb/1/ms {CAME} Er/PPER/sb/1/ms sah/VVFIN/ROOT/0 ihn/PPER/oa/-1/ms"
    found, resolution = chains(parse, {(1, 0): 0.9, (2, 0): 0.9})
    assert found == [[0, 1]]
    assert resolution.vetoes == {(2, 0): Reason.CO_ARGUMENT}


def test_a_person_is_not_both_sie_and_ihm():
    parse = (
        f"Xuo/NE/sb/1 {CAME} sie/PPER/sb/1/fs {CAME} Wir/PPER/sb/1/p halfen/VVFIN/ROOT/0 ihm/PPER/da/-1/ms"
    )
    doc = built(parse)
    doc.ents = [doc.char_span(0, 3, "PER")]
    resolution = decoded("chains", doc, {(1, 0): 0.9, (3, 0): 0.9})
    assert [link.anaphor for link in resolution.links] == [1]


def test_a_firm_may_be_both_sie_and_er():
    parse = (
        f"Die/ART/nk/1 Firma/NN/sb/1/fs {CAME} Sie/PPER/sb/1/fs {CAME} "
        f"Der/ART/nk/1 Konzern/NN/sb/1/ms {CAME} Er/PPER/sb/1/ms {CAME}"
    )
    assert chains(parse, {(1, 0): 0.9, (2, 0): 0.9, (3, 0): 0.9})[0] == [[0, 1, 2, 3]]


def test_a_plural_never_takes_one_person():
    found, resolution = chains(
        f"Anna/NE/sb/1/fs {CAME} Dann/ADV/mo/1 kamen/VVFIN/ROOT/0 sie/PPER/sb/-1/p", {(1, 0): 0.99}
    )
    assert (found, resolution.vetoes) == ([], {(1, 0): Reason.AGREEMENT})


def test_two_people_with_full_names_stay_apart():
    parse = f"Anna/NE/pnc/1 Roth/NE/sb/1/fs {CAME} Eva/NE/pnc/1 Lind/NE/sb/1/fs {CAME}"
    assert chains(parse, {(1, 0): 0.99})[1].vetoes == {(1, 0): Reason.OTHER_NAME}


def test_adjectives_that_contrast_tell_things_apart():
    parse = f"Das/ART/nk/2 %s/ADJA/nk/1 Fach/NN/sb/1/ns {CAME} " * 2
    assert chains(parse % ("obere", "untere"), {(1, 0): 0.9})[0] == []
    assert chains(parse % ("obere", "volle"), {(1, 0): 0.9})[0] == [[0, 1]]


def test_a_noun_that_takes_a_pronoun_gives_the_pronoun_its_link():
    _, resolution = chains(
        f"Er/PPER/sb/1/ms {CAME} Der/ART/nk/1 Wirt/NN/sb/1/ms {CAME}", {(0, 0): 1.0, (1, 0): 0.8}
    )
    assert [(link.anaphor, link.antecedent, link.score) for link in resolution.links] == [(0, 1, 0.8)]


def test_a_group_has_members_and_no_antecedent():
    parse = (
        "Wirt/NN/sb/1/ms sah/VVFIN/ROOT/0 Hund/NN/oa/-1/ms Dann/ADV/mo/1 gingen/VVFIN/ROOT/0 sie/PPER/sb/-1/p"
    )
    _, resolution = chains(parse, {(2, 2): 0.1}, groups={2: Group(0.9, [Option(1, 0.5), Option(0, 0.5)])})
    assert resolution.links == []
    assert [(e.mentions, e.members) for e in resolution.entities] == [([0], []), ([1], []), ([2], [0, 1])]


def test_a_sie_that_goes_on_from_a_polite_one_is_no_third_person():
    parse = "Kommen/VVFIN/ROOT/0 Sie/PPER/sb/-1/p ./$./punct/-2 Sie/PPER/sb/1/p irren/VVFIN/ROOT/0"
    _, resolution = chains(parse, {(1, 0): 0.9})
    assert resolution.links == []
    assert resolution.vetoes == {(1, 0): Reason.PERSON}


@pytest.mark.parametrize(
    "clause",
    [
        "Leute/NN/ROOT/0/p die/PRELS/oa/2/p sie/PPER/sb/1/p kennen/VVFIN/rc/-3",
        "Leute/NN/sb/1/p kamen/VVFIN/ROOT/0 und/KON/cd/-1 lobten/VVFIN/cj/-1 sie/PPER/sb/-1/p",
    ],
)
def test_a_verb_does_not_settle_the_number_of_a_sie_that_may_be_its_object(clause):
    parse = f"Lampe/NN/sb/1/fs {CAME} {clause}"
    last = 2 + ("PRELS" in clause)
    assert chains(parse, {(last, 0): 0.9})[0] == [[0, last]]
    assert chains(f"Lampe/NN/sb/1/fs {CAME} sie/PPER/sb/1/p kamen/VVFIN/ROOT/0", {(1, 0): 0.9})[0] == []


def test_objects_on_either_side_of_und_may_be_one():
    parse = (
        "Er/PPER/sb/1/ms rief/VVFIN/ROOT/0 sie/PPER/oa/-1/p und/KON/cd/-2 halff/ADJD/cj/-1 ihnen/PPER/da/-4/p"
    )
    assert chains(f"Leute/NN/sb/1/p kamen/VVFIN/ROOT/0 {parse}", {(2, 0): 0.9, (3, 2): 0.9})[0] == [[0, 2, 3]]


def test_es_may_have_another_gender_only_before_a_predicate_noun():
    opening = f"Laden/NN/sb/1/ms {CAME} Es/PPER/sb/1/ns war/VAFIN/ROOT/0//sein"
    assert chains(f"{opening} Kunst/NN/pd/-1/fs", {(1, 0): 0.9})[0] == [[0, 1]]
    assert chains(f"{opening} klein/ADJD/pd/-1", {(1, 0): 0.9})[0] == []


def test_a_participle_as_a_noun_may_be_feminine():
    parse = "Wir/PPER/sb/1/p danken/VVFIN/ROOT/0 der/ART/nk/1/p Beklagten/NN/da/-2/p"
    assert chains(f"{parse} Sie/PPER/sb/1/fs {CAME}", {(2, 1): 0.9})[0] == [[1, 2]]
