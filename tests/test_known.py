"""The setting `known`, and the file of `--known`."""

import pytest
import spacy
from helpers import records, resolver

from spacy_anasample import AnasampleError
from spacy_anasample.texts.known import read_known

KNOWN = [
    {"name": "Eva Lind", "aliases": ["Evchen", "die Chefin"], "gender": "feminine"},
    {"name": "Peter Vogel", "aliases": ["Vogel"], "gender": "masculine"},
    {"name": "Grete"},
    {"name": "Andrea", "gender": "masculine"},
    {"name": "Deutsche Bank", "aliases": ["das Geldhaus"], "type": "organisation"},
    {"name": "Herr Kolb", "aliases": ["Kolb"]},
    {"name": "Frau Kolb"},
    {"name": "100 % Bio GmbH"},
    {"name": "Ke$ha"},
]


@pytest.fixture(scope="module", params=["default", "paper"])
def with_known(request):
    return resolver(model=request.param, mentions="all", known=KNOWN)


def nouns_of(doc, label):
    (entity,) = (entity for entity in doc._.anaphora_entities if entity.label == label)
    return [span.text for span in entity.mentions if span[-1].text[0].isupper()]


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("Die Chefin kam. Wir nahmen Evchens Hut. Lind ging.", "Eva Lind", ["Die Chefin", "Evchens", "Lind"]),
        ("Gretens Hand zitterte. Wir gaben Greten den Brief.", "Grete", ["Gretens", "Greten"]),
        ("Wir trafen Herrn Vogel. Vogels Auto stand da.", "Peter Vogel", ["Herrn Vogel", "Vogels"]),
        (
            "Der Chef der Deutschen Bank sprach. Der Gewinn des Geldhauses steigt.",
            "Deutsche Bank",
            ["der Deutschen Bank", "des Geldhauses"],
        ),
        ("Frau Kolb kam. Dann kam Kolb. Wir danken Frau Kolb.", "Herr Kolb", ["Kolb"]),
        ("100 % Bio GmbH wächst.", "100 % Bio GmbH", ["100 % Bio GmbH"]),
        ("GRETE: Gut.\n\nOLE: Ja.\n\nGRETE: Nein.", "Grete", ["GRETE", "GRETE"]),
    ],
)
def test_each_form_of_a_name_is_its_entity(parser, with_known, text, label, expected):
    assert nouns_of(with_known(parser(text)), label) == expected


@pytest.mark.parametrize(
    "text",
    ["Eine Chefin muss führen.", "Der Vogel sang.", "Anna Vogel kam.", "Frau Vogel kam.", "Andreas kam."],
)
def test_what_only_looks_like_a_name_is_left_alone(parser, with_known, text):
    labels = {entity.label for entity in with_known(parser(text))._.anaphora_entities}
    assert labels.isdisjoint(entry["name"] for entry in KNOWN)


def test_the_given_gender_and_type_hold(parser):
    known = [{"name": "Andrea", "gender": "masculine"}, {"name": "Berlin", "type": "organisation"}]
    doc = resolver(known=known)(parser("Andrea lobt Berlin. Er lacht."))
    assert [(e.label, e.type) for e in doc._.anaphora_entities] == [
        ("Andrea", "person"),
        ("Berlin", "organisation"),
    ]
    assert doc[-3]._.anaphora_entity.label == "Andrea"


@pytest.mark.parametrize("model", ["default", "paper"])
def test_two_known_entities_are_never_joined(parser, model):
    known = [{"name": "Eva Lind"}, {"name": "Ärztin", "aliases": ["die Ärztin"]}, {"name": "Dr. Lind"}]
    doc = parser("Eva Lind, die Ärztin, kam. Dr. Lind lachte. Die Ärztin ging.")
    doc = resolver(model=model, mentions="all", threshold=0.0, known=known)(doc)
    assert [len(nouns_of(doc, entry["name"])) for entry in known] == [1, 2, 1]


def test_a_shared_alias_is_left_to_the_model(parser):
    known = [{"name": name, "aliases": ["Roth"]} for name in ("Kim Roth", "Ole Roth")]
    docs = resolver(mentions="all", known=known).pipe(
        map(parser, ["Ole Roth kam. Roth lachte.", "Roth lachte."])
    )
    assert [[entity.label for entity in doc._.anaphora_entities] for doc in docs] == [["Ole Roth"], ["Roth"]]


def test_the_list_is_saved_with_the_pipeline(parser, tmp_path):
    (nlp := spacy.blank("de")).add_pipe("anaphora_resolver", config={"known": KNOWN})
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path).get_pipe("anaphora_resolver")(parser("Evchen hört Ke$ha."))
    assert [entity.label for entity in doc._.anaphora_entities] == ["Eva Lind", "Ke$ha"]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("Eva", "expected an entry"),
        ({"aliases": ["Eva"]}, "name is missing"),
        ({"name": "Eva", "aliases": "Evchen"}, "list of strings"),
        ({"name": "Eva", "alias": ["Evchen"]}, "Unknown field 'alias'"),
        ({"name": "Eva", "type": "firm"}, "Unknown type 'firm'"),
        ({"name": "Grete"}, "listed twice"),
    ],
)
def test_bad_entries(entry, message):
    with pytest.raises(AnasampleError, match=f"Entry 2 of known: .*{message}"):
        resolver(known=[{"name": "Grete"}, entry])


def test_the_file_is_read_as_a_spreadsheet_saves_it(tmp_path):
    table = "Rollen\r\nName;Aliases;Gender;Notiz\r\nKäthe Roth; Käthchen | Kati ;Feminine;x\r\n;;;\r\nOle"
    (tmp_path / "cast.csv").write_bytes(table.encode("cp1252"))
    assert read_known(tmp_path / "cast.csv") == [
        {"name": "Käthe Roth", "aliases": ["Käthchen", "Kati"], "gender": "feminine"},
        {"name": "Ole"},
    ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("name,gender\nEva,feminine\nOle,m\n", "line 3: Unknown gender 'm'"),
        ("name,aliases\n,Evchen\n", "line 2: the name is missing"),
        ("name,aliases\nEva,Evchen,Evi\n", "line 2: has 3 cells"),
        ("name,alias\nEva,Evchen\n", "'alias'"),
        ("Eva\nOle\n", "Put a header"),
        ("name\n", "has no names"),
    ],
)
def test_a_bad_file_gives_one_line(run, tmp_path, table, message):
    (tmp_path / "cast.csv").write_text(table)
    (error,) = run(
        "resolve", "--text", "Er kam.", "--known", tmp_path / "cast.csv", status=1
    ).stderr.splitlines()
    assert ("cast.csv" in error, message in error) == (True, True)


def test_a_label_holds_in_every_text_of_a_run(run, tmp_path):
    (cast := tmp_path / "cast.csv").write_text("name,aliases\nEva Lind,Evchen|die Chefin\n")
    texts = '{"text": "Evchen kam."}\n{"text": "Die Chefin ging."}\n'
    found = records(run("resolve", "--known", cast, "--format", "jsonl", stdin=texts).stdout)
    assert [[entity["label"] for entity in record["entities"]] for record in found] == [["Eva Lind"]] * 2
    assert (
        "would overwrite"
        in run("resolve", "--known", cast, "-o", cast, "--force", stdin=texts, status=1).stderr
    )
