"""Hard grammar on hand-built parses, so that no test here depends on the statistical parser."""

import numpy as np
import pytest
from helpers import built, links, resolver
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Span

from spacy_anasample.candidates.filters import Reason
from spacy_anasample.candidates.pairs import Pairs, removal_reasons, window_pairs
from spacy_anasample.grammar.markables import Markables
from spacy_anasample.model.config import load_setup


def reasons(description, pronoun, config="default"):
    doc = built(description) if isinstance(description, str) else description
    markables, settings = Markables([doc]), load_setup(config).pairs
    pairs = window_pairs(markables, settings)
    return {
        markables.span(candidate).text: Reason(reason).name
        for anaphor, candidate, reason in zip(
            pairs.anaphor, pairs.candidate, removal_reasons(pairs, settings), strict=True
        )
        if markables.span(anaphor).text == pronoun and anaphor != candidate
    }


def reason_after(subject, clause):
    """What the filter says of one sentence's subject, for the pronoun that opens the next."""
    found = reasons(f"{subject} fiel/VVFIN/ROOT/0 ./$./punct/-1 {clause}", clause.partition("/")[0])
    return found[built(f"{subject} fiel/VVFIN/ROOT/0")[:-1].text]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("mit/APPR/ROOT/0 dem/ART/nk/2 müden/ADJA/nk/1 Esel/NN/nk/-3/ms", ["dem müden Esel"]),
        (
            "die/ART/nk/1 Tür/NN/ROOT/0/fs des/ART/nk/1 Stalls/NN/ag/-2/ms",
            ["die Tür des Stalls", "des Stalls"],
        ),
        ("das/ART/nk/1 Zelt/NN/ROOT/0/ns am/APPRART/mnr/-1 See/NN/nk/-1/ms", ["das Zelt", "See"]),
        (
            "Rektorin/NN/ROOT/0/fs Dr./NN/nk/-1 Eva/NE/pnc/1 Lind/NE/nk/-3 ,/$,/punct/-4 61/CARD/par/-5",
            ["Rektorin Dr. Eva Lind"],
        ),
        (
            "Ole/NE/ROOT/0/ms und/KON/cd/-1 seine/PPOSAT/nk/1/fs Tante/NN/cj/-2/fs",
            ["Ole", "Ole und seine Tante", "seine", "seine Tante"],
        ),
    ],
)
def test_extent_of_markables(description, expected):
    markables = Markables([built(description)])
    assert [markables.span(row).text for row in range(len(markables))] == expected


@pytest.mark.parametrize("config", ["default", "paper"])
def test_a_possessive_agrees_by_its_stem(config):
    parse = (
        "Der/ART/nk/1 Maler/NN/sb/1/ms zeigt/VVFIN/ROOT/0 der/ART/nk/1 Kundin/NN/da/-2/fs "
        "seine/PPOSAT/nk/1/fs Skizze/NN/oa/-4/fs"
    )
    found = reasons(parse, "seine", config)
    assert (found["Der Maler"], found["der Kundin"]) == ("KEPT", "AGREEMENT")


def test_unknown_values_agree_with_anything():
    assert reasons("Xuo/NE/sb/1 kam/VVFIN/ROOT/0 Er/PPER/sb/1/ms ging/VVFIN/ROOT/0", "Er", "paper") == {
        "Xuo": "KEPT"
    }


@pytest.mark.parametrize(
    ("noun", "pronoun"),
    [("Fräulein", "Sie/PPER/sb/1/fs"), ("Weibchen", "Sie/PPER/sb/1/fs"), ("Team", "Sie/PPER/sb/1/p")],
)
def test_only_the_default_filter_allows_agreement_by_meaning(noun, pronoun):
    verb = "gingen" if noun == "Team" else "ging"
    parse = f"Das/ART/nk/1 {noun}/NN/sb/1/ns kam/VVFIN/ROOT/0 ./$./punct/-1 {pronoun} {verb}/VVFIN/ROOT/0"
    assert reasons(parse, "Sie") == {f"Das {noun}": "KEPT"}
    assert reasons(parse, "Sie", "paper") == {f"Das {noun}": "AGREEMENT"}


def test_co_arguments_and_containers_are_ruled_out():
    assert reasons("Der/ART/nk/1 Wirt/NN/sb/1/ms kennt/VVFIN/ROOT/0 ihn/PPER/oa/-1/ms", "ihn") == {
        "Der Wirt": "CO_ARGUMENT"
    }
    found = reasons("Ida/NE/ROOT/0/fs und/KON/cd/-1 ihr/PPOSAT/nk/1/ms Sohn/NN/cj/-2/ms", "ihr")
    assert (found["Ida"], found["Ida und ihr Sohn"]) == ("KEPT", "CONTAINS_ANAPHOR")


@pytest.mark.parametrize(
    ("description", "binder"),
    [
        ("Dort/ADV/mo/1 wäscht/VVFIN/ROOT/0 sich/PRF/oa/-1 der/ART/nk/1 Kater/NN/sb/-3/ms", "der Kater"),
        (
            "Ida/NE/sb/1/fs bittet/VVFIN/ROOT/0//bitten Ole/NE/oa/-1/ms ,/$,/punct/-2 sich/PRF/oa/2 "
            "zu/PTKZU/pm/1 setzen/VVINF/oc/-5",
            "Ole",
        ),
        (
            "Ida/NE/sb/1/fs verspricht/VVFIN/ROOT/0//versprechen Ole/NE/da/-1/ms ,/$,/punct/-2 "
            "sich/PRF/oa/2 zu/PTKZU/pm/1 melden/VVINF/oc/-5",
            "Ida",
        ),
        (
            "Ida/NE/sb/1/fs ruft/VVFIN/ROOT/0 Ole/NE/oa/-1/ms ,/$,/punct/-2 um/KOUI/cp/3 sich/PRF/oa/2 "
            "zu/PTKZU/pm/1 bedanken/VVINF/mo/-6",
            "Ida",
        ),
        ("Ida/NE/sb/1/fs kommt/VVFIN/ROOT/0 und/KON/cd/-1 setzt/VVFIN/cj/-1 sich/PRF/oa/-1", "Ida"),
        ("Ida/NE/sb/1/fs sieht/VVFIN/ROOT/0//sehen Ole/NE/oa/-1/ms sich/PRF/oa/1 bücken/VVINF/oc/-3", "Ole"),
        (
            "Die/ART/nk/1 Wut/NN/sb/5/fs des/ART/nk/1 Kochs/NN/ag/-2/ms auf/APPR/mnr/-3 "
            "sich/PRF/nk/-1 wuchs/VVFIN/ROOT/0",
            "des Kochs",
        ),
        ("Ida/NE/sb/3/fs und/KON/cd/-1 Ole/NE/cj/-1/ms irren/VVFIN/ROOT/0 sich/PRF/oa/-1", "Ida und Ole"),
    ],
)
def test_reflexives_follow_binding(description, binder):
    assert links(resolver()(built(description))) == [("sich", binder)]


def parsed_names(names):
    def tokens(name):
        *first, last = name.split()
        return [*(f"{word}/NE/pnc/{len(first) - i}/s" for i, word in enumerate(first)), f"{last}/NE/ROOT/0/s"]

    return " ".join(token for name in names for token in tokens(name))


def name_groups(*names):
    return Markables([built(parsed_names(names))]).identity.tolist()


def test_names_join_by_surname_first_name_and_genitive():
    assert name_groups("Eva Lind", "Lind", "Linds", "Eva", "Dr. Lind") == [0] * 5
    assert name_groups("Lind", "Eva Lind") == [0, 0]


def test_two_people_with_one_surname_stay_apart():
    assert name_groups("Eva Lind", "Karl Lind", "Frau Lind", "Herr Lind", "Anna Lind") == [0, 1, 0, 1, 4]


@pytest.mark.parametrize(
    ("clause", "reason"),
    [
        ("Es/PPER/sb/1/ns nieselte/VVFIN/ROOT/0", "IMPERSONAL"),
        ("Es/PPER/sb/1/ns gibt/VVFIN/ROOT/0//geben Tee/NN/oa/-1/ms", "IMPERSONAL"),
        ("Es/PPER/sb/1/ns gibt/VVFIN/ROOT/0//geben uns/PPER/da/-1/p Halt/NN/oa/-2/ms", "KEPT"),
        ("Es/PPER/sb/1/ns fehlt/VVFIN/ROOT/0//fehlen an/APPR/op/-1 Tee/NN/nk/-1/ms", "IMPERSONAL"),
        ("Es/PPER/sb/1/ns fehlt/VVFIN/ROOT/0//fehlen", "KEPT"),
        ("Es/PPER/sb/1/ns wimmelt/VVFIN/ROOT/0//wimmeln von/APPR/op/-1 Mücken/NN/nk/-1/p", "IMPERSONAL"),
    ],
)
def test_impersonal_verbs(clause, reason):
    assert reason_after("Das/ART/nk/1 Seil/NN/sb/1/ns", clause) == reason


@pytest.mark.parametrize(
    ("noun", "rest", "reason"),
    [
        ("Kuriose", ":/$./punct/-1", "POINTS_AHEAD"),
        ("Erfreuliche", "aber/ADV/mo/-1 :/$./punct/-2", "POINTS_AHEAD"),
        ("Erfreuliche", "selten/ADJD/pd/-1 ./$./punct/-2", "KEPT"),
        ("Gebäude", ":/$./punct/-1", "KEPT"),
    ],
)
def test_an_adjective_that_announces_a_clause_is_no_antecedent(noun, rest, reason):
    parse = f"Das/ART/nk/1 {noun}/NN/sb/1/ns ist/VAFIN/ROOT/0//sein {rest} Es/PPER/sb/1/ns hält/VVFIN/ROOT/0"
    assert reasons(parse, "Es")[f"Das {noun}"] == reason


@pytest.mark.parametrize(
    ("subject", "noun"),
    [
        ("Das/ART/nk/1/ns Ich/PPER/sb/1/s", "Das Ich"),
        ("Das/ART/nk/1/ns Jenseits/ADV/mo/1", "Das Jenseits"),
        ("Streben/VVINF/sb/1", "Streben"),
    ],
)
def test_a_mistagged_noun_is_a_markable_and_a_subject(subject, noun):
    doc = resolver()(built(f"{subject} zeigt/VVFIN/ROOT/0 sich/PRF/oa/-1"))
    assert links(doc) == [("sich", noun)]
    assert Markables([doc]).is_noun_phrase[0]


@pytest.mark.parametrize("first", ["Heute/ADV/mo/1", "Anfangen/VVINF/oa/1", "Ich/PPER/sb/1/s"])
def test_a_capital_alone_makes_no_noun(first):
    assert not Markables([built(f"{first} will/VMFIN/ROOT/0")]).is_noun_phrase.any()


def test_a_bare_surname_goes_to_its_most_mentioned_bearer():
    assert name_groups("Karl Lind", "Lind", "Eva Lind", "Lind", "Frau Lind") == [0, 0, 2, 0, 2]
    assert name_groups("Karl Lind", "Eva Lind", "Lind") == [0, 1, 1]


@pytest.mark.parametrize(
    ("names", "reason"),
    [
        (["Eva Lind", "Lind"], "AGREEMENT"),
        (["Lind", "Eva Lind", "Lind"], "KEPT"),
        (["Karl Lind", "Eva Lind", "Lind"], "KEPT"),
    ],
)
def test_a_namesake_does_not_settle_the_gender_of_a_surname(names, reason):
    doc = built(f"{parsed_names(names)} Er/PPER/sb/1/ms kam/VVFIN/ROOT/0")
    doc.set_ents([Span(doc, sentence.start, sentence.end, "PER") for sentence in list(doc.sents)[:-1]])
    assert reasons(doc, "Er")["Lind"] == reason


@given(
    st.lists(
        st.tuples(st.integers(0, 7), st.integers(0, 7), st.booleans()),
        unique_by=lambda row: row[:2],
        min_size=1,
    )
)
def test_nearer_counts_the_flagged_candidates_in_between(rows):
    anaphors, candidates, flags = map(np.array, zip(*sorted(rows), strict=True))
    expected = [
        sum(flag for a, c, flag in rows if a == anaphor and min(a, candidate) < c < max(a, candidate))
        for anaphor, candidate, _ in sorted(rows)
    ]
    assert Pairs(range(8), anaphors, candidates).nearer(flags).tolist() == expected


def test_es_takes_no_other_gender_where_its_predicate_repeats_the_noun():
    clause = "Es/PPER/sb/1/ns war/VAFIN/ROOT/0//sein ein/ART/nk/1 Leuchtturm/NN/pd/-2/ms"
    assert reason_after("Ein/ART/nk/1 Turm/NN/sb/1/ms", clause) == "AGREEMENT"


def test_a_strange_word_with_no_article_may_be_a_name_of_any_gender():
    clause = "Er/PPER/sb/1/ms ging/VVFIN/ROOT/0"
    assert reason_after("Xuozahl/NN/sb/1/fs", clause) == "KEPT"
    assert reason_after("Die/ART/nk/1 Xuozahl/NN/sb/1/fs", clause) == "AGREEMENT"
