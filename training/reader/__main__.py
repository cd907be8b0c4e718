"""Train the reader, and write it into the package. Each step is cached, and a broken run goes on.

python -m training.reader CORPORA
"""

import sys
from pathlib import Path

from spacy_anasample.scoring.features.default import READER
from spacy_anasample.support.arrays import to_npz
from training.common import CACHE
from training.reader.batches import prepared
from training.reader.fitting import Recipe, fit

vocabularies, batches, held_out = prepared(Path(sys.argv[1]))
READER.write_bytes(to_npz(fit(vocabularies, batches, held_out, Recipe(), CACHE / "reader.checkpoint")))
