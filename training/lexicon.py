"""Build the lexicon from the word vectors of de_core_news_lg and counts in the unlabelled prose.

python -m training.lexicon CORPORA [PATH_OF_DE_CORE_NEWS_LG]
"""

import sys
import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import spacy
from scipy.optimize import minimize
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Ridge

from spacy_anasample.grammar.clauses import Clauses, Function, Slot
from spacy_anasample.grammar.lexicon import PATH, Trait
from spacy_anasample.grammar.parse import Parse
from spacy_anasample.grammar.pronouns import is_polite
from spacy_anasample.learning.training_set import is_held_out
from spacy_anasample.support.arrays import Array
from training.common import unlabelled_docs

CAPITALISED_WORDS = 85_000
LOWER_CASE_WORDS = 6_000
DIMENSIONS = 64
RANDOM = np.random.default_rng(0)


@dataclass
class Counts:
    """What the unlabelled prose says of each word."""

    agreement: defaultdict[str, Array] = field(default_factory=lambda: defaultdict(lambda: np.zeros(4)))
    # For each selector: `es`, other third-person pronouns, and everything else.
    arguments: defaultdict[tuple[Slot, str], Array] = field(
        default_factory=lambda: defaultdict(lambda: np.zeros(3))
    )
    clauses: defaultdict[str, Array] = field(default_factory=lambda: defaultdict(lambda: np.zeros(2)))
    # For each verb: polite `Sie`, plural `sie`, `ich` and `wir`, and all subjects.
    persons: defaultdict[str, Array] = field(default_factory=lambda: defaultdict(lambda: np.zeros(4)))
    triples: list[tuple[Slot, str, str]] = field(default_factory=list)
    words: Counter[str] = field(default_factory=Counter)


def count(corpora: Path) -> Counts:
    """Go through the prose once."""
    counts = Counts()
    for doc in (doc for doc in unlabelled_docs(corpora) if not is_held_out(doc.user_data["source"], 5)):
        parse = Parse([doc])
        clauses = Clauses(parse)
        for clause in clauses.by_head.values():
            counts.clauses[clause.lemma][int(not clause.has_clause_argument)] += 1
            counts.words[clause.lemma] += 1
            if clause.subject >= 0:
                subject = parse.words[clause.subject]
                polite, plural = is_polite(parse, clause.subject), parse.morphs[clause.head].number == "Plur"
                speaker = subject.lower() in ("ich", "wir")
                counts.persons[clause.lemma] += [polite, subject == "sie" and plural, speaker, 1]
        for token, (word, tag, morph) in enumerate(zip(parse.words, parse.tags, parse.morphs, strict=True)):
            if tag not in ("NN", "NE", "PPER", "PIS", "PDS") or parse.deps[token] == "pnc":
                continue
            role = clauses.role(token)
            kind = 0 if word.lower() == "es" else 1 if word.lower() in ("er", "sie", "ihn") else 2
            counts.arguments[role.slot, role.selector][kind] += 1
            if tag[0] == "N" and role.function not in (
                Function.OTHER,
                Function.FRAGMENT,
                Function.APPOSITION,
            ):
                counts.triples.append((role.slot, role.selector, word))
                counts.words[word] += 1
            if tag == "NN" and (morph.number == "Plur" or morph.gender):
                value = 3 if morph.number == "Plur" else ["Masc", "Fem", "Neut"].index(morph.gender)
                counts.agreement[word][value] += 1
    return counts


def choose_words(pipeline: str, counts: Counts) -> tuple[list[str], Array]:
    """The words of the lexicon, and their vectors."""
    vocab = spacy.load(pipeline, exclude=["parser", "ner"]).vocab
    ranked = sorted((row, vocab.strings[key]) for key, row in vocab.vectors.key2row.items())
    common = [word for _, word in ranked if word.isalpha()]
    chosen = {word for word in common if counts.words[word] >= 3}
    chosen.update([word for word in common if word[0].isupper()][:CAPITALISED_WORDS])
    chosen.update([word for word in common if word[0].islower()][:LOWER_CASE_WORDS])
    words = [word for word in common if word in chosen]
    vectors = np.array([vocab.get_vector(word) for word in words])
    return words, unit(vectors - vectors.mean(axis=0))


def unit(vectors: Array) -> Array:
    """Each row scaled to length 1."""
    scaled: Array = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return scaled


def agreement_shares(words: list[str], vectors: Array, counts: Counts) -> Array:
    """The tagger's votes on a form, smoothed by a probe on its vector and its ending."""
    votes = np.array([counts.agreement.get(word, np.zeros(4)) for word in words])
    endings = [ending for ending, _ in Counter(w[-n:] for w in words for n in (1, 2, 3)).most_common(200)]
    inputs = np.hstack([vectors * 4, [[word.endswith(ending) for ending in endings] for word in words]])
    seen = votes.sum(axis=1) >= 2
    probe = LogisticRegression(max_iter=300).fit(inputs[seen], votes[seen].argmax(axis=1))
    shares: Array = (votes + 3 * probe.predict_proba(inputs)) / (votes.sum(axis=1, keepdims=True) + 3)
    return shares


def class_shares(words: list[str], vectors: Array) -> dict[str, Array]:
    """For each semantic class, how likely each word belongs to it, learnt from the seed words."""
    seeds = tomllib.loads(Path(__file__).with_name("seed_words.toml").read_text(encoding="utf-8"))
    rows = {word: row for row, word in enumerate(words)}
    examples = [
        (rows[word], name) for name, listed in seeds.items() for word in listed.split() if word in rows
    ]
    known, labels = zip(*examples, strict=True)
    probe = LogisticRegression(C=60, max_iter=500).fit(vectors[list(known)], labels)
    shares = dict(zip(probe.classes_, probe.predict_proba(vectors).T, strict=True))
    shares["HUMAN"] = shares["HUMAN"] + shares.pop("SURNAME") + shares["MALE_NAME"] + shares["FEMALE_NAME"]
    return shares


def smoothed_share(hits: Array, totals: Array, vectors: Array) -> Array:
    """A rate that leans on similar words where the counts are small."""
    seen = totals > 0
    weights = np.minimum(totals[seen], 20)
    prior = Ridge(alpha=5).fit(vectors[seen], hits[seen] / totals[seen], weights).predict(vectors)
    shares: Array = (hits + 3 * np.clip(prior, 0.001, 1)) / (totals + 3)
    return shares


def preference_matrix(selectors: Array, nouns: Array, all_nouns: Array) -> Array:
    """A bilinear score that tells the nouns seen with a selector from random ones."""
    wrong = all_nouns[RANDOM.integers(len(all_nouns), size=(len(nouns), 3))]
    selectors = np.hstack([selectors, np.ones((len(selectors), 1), dtype=np.float32)])
    choices = np.concatenate([nouns[:, None], wrong], axis=1)

    def loss(flat: Array) -> tuple[float, Array]:
        matrix = flat.reshape(DIMENSIONS + 1, DIMENSIONS).astype(np.float32)
        odds = np.exp(np.einsum("nd,nkd->nk", selectors @ matrix, choices))
        shares = odds / odds.sum(axis=1, keepdims=True)
        gradient = selectors.T @ (np.einsum("nk,nkd->nd", shares, choices) - nouns)
        penalty = 0.05
        total = -np.log(shares[:, 0]).sum(dtype=float) + penalty * (flat**2).sum()
        return total, gradient.ravel() + 2 * penalty * flat

    start = np.zeros((DIMENSIONS + 1) * DIMENSIONS)
    found: Array = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    return found.reshape(DIMENSIONS + 1, DIMENSIONS)


def main(corpora: Path, pipeline: str) -> None:
    """Write the lexicon into the package."""
    counts = count(corpora)
    words, vectors = choose_words(pipeline, counts)
    traits = np.zeros((len(words), len(Trait)))
    traits[:, : Trait.HUMAN] = agreement_shares(words, vectors, counts)
    for name, shares in class_shares(words, vectors).items():
        traits[:, Trait[name]] = shares
    for slot in (Slot.SUBJECT, Slot.OBJECT):
        seen = np.array([counts.arguments.get((slot, word), np.zeros(3)) for word in words])
        among_pronouns = smoothed_share(seen[:, 0], seen[:, :2].sum(axis=1), vectors)
        traits[:, Trait[f"ES_{slot.name}_OF_PRONOUNS"]] = among_pronouns
        traits[:, Trait[f"ES_{slot.name}"]] = smoothed_share(seen[:, 0], seen.sum(axis=1), vectors) ** 0.5
    seen = np.array([counts.clauses.get(word, np.zeros(2)) for word in words])
    traits[:, Trait.CLAUSE_ARGUMENT] = smoothed_share(seen[:, 0], seen.sum(axis=1), vectors)
    seen = np.array([counts.persons.get(word, np.zeros(4)) for word in words])
    traits[:, Trait.POLITE_SUBJECT] = smoothed_share(seen[:, 0], seen[:, :2].sum(axis=1), vectors)
    traits[:, Trait.SPEAKER_SUBJECT] = smoothed_share(seen[:, 2], seen[:, 3], vectors)
    traits[:, Trait.FREQUENCY] = 1 - np.log1p(np.arange(len(words))) / np.log(len(words))

    frequent = vectors[[counts.words[word] >= 3 for word in words]]
    reduced = unit(PCA(DIMENSIONS, random_state=0).fit(frequent).transform(vectors)).astype(np.float32)
    rows = {word: row for row, word in enumerate(words)}
    triples = np.array([(slot, rows[s], rows[n]) for slot, s, n in counts.triples if s in rows and n in rows])
    slots, selectors, nouns = triples[:, 0], reduced[triples[:, 1]], reduced[triples[:, 2]]
    preferences = [preference_matrix(selectors[slots == slot], nouns[slots == slot], nouns) for slot in Slot]
    scale = 1 / 48
    np.savez_compressed(
        PATH,
        words=np.frombuffer("\n".join(["", *words]).encode(), dtype=np.uint8),
        traits=np.pad(np.round(traits.clip(0, 1) * 51) * 5, ((1, 0), (0, 0))).astype(np.uint8),
        vectors=np.pad(np.round(reduced / scale), ((1, 0), (0, 0))).astype(np.int8),
        scale=scale,
        preferences=np.array(preferences, dtype=np.float16),
    )
    print(f"{len(words)} words, {len(triples)} triples, {PATH.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2] if len(sys.argv) > 2 else "de_core_news_lg")
