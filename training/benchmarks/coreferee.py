"""The CPU time of the resolver and of coreferee 1.5, each beside the pipeline's. Install coreferee first.

Its network gets random weights, so this needs no download. That leaves its rules, features and
arithmetic as they are, but not the chains that it builds from the scores.

python -m training.benchmarks.coreferee CORPORA
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import spacy
from coreferee.annotation import Annotator
from coreferee.manager import CorefereeBroker
from coreferee.rules import RulesAnalyzerFactory
from coreferee.tendencies import ENSEMBLE_SIZE, DocumentPairInfo, create_thinc_model, generate_feature_table
from spacy.language import Language
from spacy.tokens import Doc

from training.benchmarks.resolver import seconds
from training.common import PIPELINE, records


def untrained_coreferee(nlp: Language, texts: list[str]) -> Annotator:
    """Its German rules, with random weights in its network."""
    CorefereeBroker.set_extensions()
    docs, network = list(nlp.pipe(texts)), create_thinc_model()
    for doc in docs:
        RulesAnalyzerFactory.get_rules_analyzer(nlp).initialize(doc)
    annotator = Annotator(nlp, nlp, generate_feature_table(docs, nlp), network)
    example = DocumentPairInfo.from_doc(docs[0], annotator.tendencies_analyzer, ENSEMBLE_SIZE)
    network.initialize(X=[example])
    return annotator


if __name__ == "__main__":
    files = sorted((Path(sys.argv[1]) / "unlabelled").glob("*.jsonl"))
    texts = [record["text"] for path in files for record in records(path)[::60]]
    nlp, resolver = spacy.load(PIPELINE), spacy.blank("de").add_pipe("anaphora_resolver")
    peer, spent, tokens = untrained_coreferee(nlp, texts[::5]), np.zeros(3), 0
    for text in texts:  # in turns, since a shared machine's speed drifts
        docs: list[Doc] = []
        steps: tuple[Callable[[], object], ...] = (
            partial(docs.extend, map(nlp, [text])),
            partial(list, map(resolver, docs)),
            partial(list, map(peer.annotate, docs)),
        )
        spent += [seconds(step)[0] for step in steps]
        tokens += len(docs[0])
    print(
        f"{tokens:,} tokens, a Doc at a time:",
        f"the resolver adds {spent[1] / spent[0]:.1%}, coreferee {spent[2] / spent[0]:.0%}",
    )
