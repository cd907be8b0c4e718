"""The ten features of Wunsch, Kübler and Cantrell (2009). The value sets are our reading."""

import numpy as np

from ...candidates.pairs import Pairs
from ...grammar.clauses import Function
from ...grammar.forms import Article, Form
from ...support.registry import register
from .table import FeatureTable
from .vocabulary import Vocabulary

_KINDS = 7  # up to `definite`
_DEFINITE = [Article.DEFINITE, Article.POSSESSIVE, Article.DEMONSTRATIVE, Article.GENITIVE]
# The paper's vectors are symbolic, so word distances fall into classes.
_WORD_DISTANCES = [*range(2, 11), 12, 14, 16, 20, 25, 30, 40, 50, 70]


@register("features", "paper")
def paper_features(pairs: Pairs, vocabulary: Vocabulary) -> FeatureTable:
    """The sampling paper's features of the pairs, under its names."""
    m, anaphor, candidate = pairs.markables, pairs.anaphor, pairs.candidate
    definiteness = np.select([np.isin(m.article, _DEFINITE), m.article != Article.NONE], [1, 2], 0)
    table = FeatureTable()
    table.category("PronType", m.kind[anaphor], _KINDS)
    table.category("PronGF", m.function[anaphor], len(Function))
    table.category("NPGF", m.function[candidate], len(Function))
    table.category("NPType", m.form[candidate], len(Form))
    table.category("Definite", definiteness[candidate], 3)
    table.category("Embedding", m.container[candidate] >= 0, 2)
    table.category("Direction", candidate > anaphor, 2)
    table.category("ParaGF", m.function[anaphor] == m.function[candidate], 2)
    table.category("SentDist", pairs.sentence_distance, 5)
    words = np.digitize(np.abs(pairs.word_distance), _WORD_DISTANCES)
    table.category("WordDist", words, len(_WORD_DISTANCES) + 1)
    return table
