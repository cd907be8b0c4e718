import gzip
import json
import re
import shutil
from collections import Counter

import pytest
import udapi
from helpers import DATA, links, resolver
from hypothesis import given
from hypothesis import strategies as st

from spacy_anasample import AnasampleError
from spacy_anasample.corpora import read_corpus
from spacy_anasample.corpora.conversion import Conversion
from spacy_anasample.corpora.gold import about, clusters
from spacy_anasample.corpora.reading import read_paths
from spacy_anasample.corpora.splitting import assign_parts
from spacy_anasample.grammar.parse import Parse

FIXTURES = ["tueba.export", "tueba.xml", "corefud.conllu"]


def chains(doc):
    return [[span.text for span in group] for group in clusters(doc)]


def content(doc):
    spans = {key: [(s.start, s.end, s.label_) for s in group] for key, group in doc.spans.items()}
    tokens = [(t.text_with_ws, t.tag_, t.dep_, t.head.i, str(t.morph), t.lemma_, t.ent_type_) for t in doc]
    return tokens, spans, about(doc)


def test_tueba_annotation():
    (doc,) = read_corpus(DATA / "tueba.export")
    assert doc.text.startswith("Anna Roth sucht ihren Bären. Er hat sich vor ihr versteckt. Es regnet.")
    assert chains(doc) == [["Anna Roth", "ihren", "ihr", "Sie"], ["ihren Bären", "Er", "sich"]]
    assert [(s.text, s.label_) for s in doc.spans["gold_markables"] if s.label_] == [
        ("Es", "non_referring"),
        ("sich", "inherent_reflexive"),
        ("Sie", "unresolved"),
        ("Er", "unresolved"),
    ]
    assert [(t.dep_, t.head.text) for t in doc[6:12]] == [
        ("sb", "hat"),
        ("ROOT", "hat"),
        ("oa", "versteckt"),
        ("mo", "versteckt"),
        ("nk", "vor"),
        ("oc", "hat"),
    ]
    assert (str(doc[4].morph), doc[7].lemma_) == ("Case=Acc|Gender=Masc|Number=Sing", "haben")
    assert [(name.text, name.label_) for name in doc.ents] == [("Anna Roth", "PER")]
    assert (about(doc)["id"], about(doc)["syntax"]) == ("T000101.1", "gold")


def test_both_tueba_formats_and_the_converted_file_give_the_same_doc(run, tmp_path):
    run("convert", DATA / "tueba.xml", "-o", tmp_path / "out.spacy")
    export, xml, converted = (
        read_corpus(p)[0] for p in (DATA / "tueba.export", DATA / "tueba.xml", tmp_path)
    )
    assert content(export) == content(xml) == content(converted)


def test_export_format_3_has_no_lemmas(tmp_path):
    lines = (DATA / "tueba.export").read_text("utf-8").splitlines()[4:]
    (tmp_path / "old").write_text(
        "\n".join(re.sub(r"\t[^\t]+", "", line, count=1) for line in lines), "utf-8"
    )
    assert content(read_corpus(tmp_path / "old")[0])[1] == content(read_corpus(DATA / "tueba.export")[0])[1]


@pytest.mark.parametrize("name", FIXTURES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("latin-1"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.rstrip().encode()),
    ],
)
def test_files_as_people_save_them(tmp_path, name, save):
    (tmp_path / "corpus").write_bytes(save((DATA / name).read_text("utf-8")))
    assert content(read_corpus(tmp_path / "corpus")[0]) == content(read_corpus(DATA / name)[0])


@pytest.mark.parametrize("name", FIXTURES)
def test_a_cut_file_gives_its_name_and_line_and_no_output(run, tmp_path, name):
    (tmp_path / name).write_bytes((DATA / name).read_bytes()[:-45])
    error = run("convert", tmp_path / name, "-o", tmp_path / "out.spacy", status=1).stderr
    assert re.search(rf"{name}, line \d+: ", error)
    assert [path.name for path in tmp_path.iterdir()] == [name]


@given(
    name=st.sampled_from(FIXTURES), place=st.floats(0, 1), cut=st.integers(0, 40), junk=st.binary(max_size=3)
)
def test_damage_gives_docs_or_a_clear_error(tmp_path_factory, name, place, cut, junk):
    data, path = (DATA / name).read_bytes(), tmp_path_factory.mktemp("damaged") / name
    start = int(place * len(data))
    path.write_bytes(data[:start] + junk + data[start + cut :])
    try:
        docs = read_corpus(path)
    except AnasampleError as error:
        assert name in str(error)
    else:
        assert all(len(span) for doc in docs for span in doc.spans["gold_markables"])


def test_xml_entities_are_refused(tmp_path):
    (tmp_path / "note.txt").write_text("private")
    declared = f'<!DOCTYPE exml-doc [<!ENTITY e SYSTEM "{tmp_path / "note.txt"}">]>'
    (tmp_path / "a.xml").write_text(declared + (DATA / "tueba.xml").read_text("utf-8"), "utf-8")
    with pytest.raises(AnasampleError, match="declares XML entities"):
        read_corpus(tmp_path / "a.xml")


@pytest.mark.parametrize(
    "row",
    ["d\t0\t{i}\t{word}\t-\t*\t-\t{coref}", "7 0 {i} {word} - * {coref}", "{i}\t{word}\t_\t_\t{coref}"],
)
def test_conll_variants(tmp_path, row):
    cells = zip("Der alte Hund mag seinen Korb .".split(), "(1 1 1) - (2|(1) 2)|9) -".split(), strict=True)
    rows = [row.format(i=i, word=word, coref=coref) for i, (word, coref) in enumerate(cells)]
    (tmp_path / "a").write_text("\n".join(["#begin document (d); part 000", *rows, "", "#end document"]))
    conversion = Conversion()
    (doc,) = read_paths([tmp_path / "a"], conversion)
    assert chains(doc) == [["Der alte Hund", "seinen"]]
    assert conversion.skipped == {"coreference brackets with no partner": 1}
    assert doc[2].dep_ == "sb"


def test_corefud_agrees_with_udapi():
    (doc,) = read_corpus(DATA / "corefud.conllu")
    entities = udapi.Document(str(DATA / "corefud.conllu")).coref_entities
    expected = [
        [m.words[-1].form for m in entity.mentions] for entity in entities if len(entity.mentions) > 1
    ]
    assert [[span[-1].text for span in group] for group in clusters(doc)] == expected
    assert chains(doc) == [["Die Bäckerin", "Sie", "ihre"], ["Laden", "ihn"]]
    assert doc.text == "Die Bäckerin steht im Laden. Sie putzt ihn und ihre Öfen."


@pytest.mark.parametrize("path", ["mmax", "mmax/coreference/turm.mmax"])
def test_mmax_with_tiger_trees(path):
    (doc,) = read_corpus(DATA / path)
    assert chains(doc) == [["Der Bäcker", "Er"], ["dem Turm", "ihn"]]
    assert about(doc)["syntax"] == "gold"
    assert [token.head.i for token in doc[:6]] == [1, 2, 2, 2, 5, 3]
    assert doc[1].morph.get("Gender") == ["Masc"]


def test_mmax_classes_and_conflict_markers(tmp_path):
    shutil.copytree(DATA / "mmax/coreference/basedata", tmp_path / "Basedata")
    level = tmp_path / "Markables" / "turm_coref_level.xml"
    level.parent.mkdir()
    spans = {"word_1..word_2": "set_1", "word_7": "set_1", "word_5..word_5a": "empty", "word_9": "empty"}
    rows = [f'<markable id="{span}" span="{span}" coref_class="{name}"/>' for span, name in spans.items()]
    level.write_text("\n".join(["<markables>", *rows, "</markables>"]))
    assert chains(read_corpus(tmp_path)[0]) == [["Der Bäcker", "Er"]]
    level.write_text("\n".join(["<markables>", "<<<<<<< HEAD", *rows, "</markables>"]))
    with pytest.raises(AnasampleError, match=r"turm_coref_level.xml, line 2: .*git conflict"):
        read_corpus(tmp_path)


def test_predicted_syntax_keeps_the_gold_chains(run, tmp_path):
    output = run("convert", DATA / "tueba.xml", "-o", tmp_path / "a.spacy", "--syntax", "predicted").stdout
    (doc,) = read_corpus(tmp_path)
    assert about(doc)["syntax"] == "predicted"
    assert chains(doc) == chains(read_corpus(DATA / "tueba.xml")[0])
    assert re.search(r"target is not in the document +1", output)


def test_split(run, tmp_path, sample_docs):
    run("convert", "sample", "-o", tmp_path / "s.spacy", "--split", "60,20,20", "--seed", 4)
    parts = [
        [about(d)["id"] for d in read_corpus(tmp_path / f"s.{p}.spacy")] for p in ("train", "dev", "test")
    ]
    assert sorted(name for part in parts for name in part) == sorted(about(doc)["id"] for doc in sample_docs)
    assert len(parts[1]) == len(parts[2]) == round(len(sample_docs) / 5)
    usual = assign_parts(["x"] * 3644, None, 0)
    assert (usual[726:728], usual.count("train")) == (["test", "dev"], 2190)


def test_output_never_replaces_an_input(run, tmp_path):
    shutil.copy(DATA / "tueba.xml", tmp_path / "a")
    assert "overwrite the input" in run("convert", tmp_path, "-o", tmp_path / "a", status=1).stderr


def test_a_model_trained_on_tueba_resolves_raw_text(run, tmp_path, parser):
    head, _, body = (DATA / "tueba.export").read_text("utf-8").partition("#BOS")
    articles = [
        f"#BOS{body}".replace("946684800 0", f"946684800 {number}").replace("Roth", "Roth" + "e" * number)
        for number in range(30)
    ]
    (tmp_path / "big.export").write_text(head + "".join(articles), "utf-8")
    run(
        "train",
        tmp_path / "big.export",
        "-o",
        tmp_path / "model",
        "--config",
        "paper",
        "--classifier",
        "tree",
    )
    doc = resolver(model=str(tmp_path / "model"))(parser("Lena Busch verkauft ihren Wagen."))
    assert links(doc) == [("ihren", "Lena Busch")]


def test_a_treebanks_tags_tell_pronouns_that_are_spelt_otherwise(run, tmp_path):
    def anaphors(text):
        (tmp_path / "corpus").write_text(text, "utf-8")
        run("train", tmp_path / "corpus", "--config", "paper", "-o", tmp_path / "model", "--force")
        return json.loads((tmp_path / "model" / "model.json").read_text("utf-8"))["training_data"]["anaphors"]

    text = (DATA / "tueba.export").read_text("utf-8")
    assert "Sie\t" in text
    assert anaphors(text.replace("Sie\t", "Se\t")) == anaphors(text)


def test_evaluate_counts_and_matches_the_component(run):
    report = json.loads(
        run("evaluate", DATA / "tueba.xml", "--gold-markables", "--json", "--errors", 9).stdout
    )
    doc = resolver(markables="gold_markables")(read_corpus(DATA / "tueba.xml")[0])
    right = sum(
        link.antecedent in list(group)
        for link in doc._.anaphora
        for group in clusters(doc)
        if doc[link.pronoun.i : link.pronoun.i + 1] in list(group) and link.kind != "reflexive"
    )
    entity = report["model"]["entity"]
    assert (entity["gold"], entity["right"]) == (4, right)
    assert sum(report["lost"].values()) == 4 - right
    assert report["inherent_reflexives"] == {"gold": 1, "linked": 1}
    assert report["baseline"]["entity"]["right"] == 3  # `Er` stands for an object


def test_evaluate_lists_mistakes(run):
    output = run("evaluate", DATA / "mmax", "--threshold", 1, "--errors", 5).stdout
    assert "Turm. [[Er]] mag ihn." in output
    assert "expected: Der Bäcker; below the threshold" in output
    assert "95.22%" in output


@pytest.mark.parametrize(
    ("name", "pattern", "missing"),
    [
        ("lumberjack-test.negra", r"R=([a-z_]+)", 341),
        ("discoursegraphs-exportxml-example.xml", r'[rR]elation type="([a-z_]+)"', 0),
    ],
)
def test_relation_counts_of_the_real_samples(corpora, name, pattern, missing):
    path, conversion = corpora / "tueba-format-samples" / name, Conversion()
    docs = list(read_paths([path], conversion))
    assert sum(len(list(doc.sents)) for doc in docs) == len(
        re.findall("#BOS|<sentence ", path.read_text("utf-8"))
    )
    assert all(len(Parse([doc]).top_down) == len(doc) for doc in docs)  # no cycles
    assert conversion.relations == Counter(re.findall(pattern, path.read_text("utf-8")))
    assert conversion.skipped.total() == missing


@pytest.mark.parametrize("start", ["_\tEr", "1\t"])
def test_a_word_in_conllu_needs_a_number_and_a_form(tmp_path, start):
    rest = "\t_\t_\t_\t_\t0\troot\t_\tEntity=(e1)\n"
    (tmp_path / "a.conllu").write_text(f"# global.Entity = eid\n1\tDa{rest}\n{start}{rest}")
    with pytest.raises(AnasampleError, match="no number or no form"):
        read_corpus(tmp_path / "a.conllu")
