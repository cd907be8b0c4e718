"""Train the encoder scorer."""

from dataclasses import replace

from ...scoring.encoder.pretrained import VOCABULARY, Pretrained
from ...scoring.encoder.scorer import EncoderScorer
from ...scoring.encoder.settings import EncoderSettings
from ...scoring.encoder.windows import Subwords, WindowShape, windows
from ...support.arrays import from_npz, to_npz
from ..training_set import Trained, TrainingSet
from .tuning import fine_tune

# One part in this many is held out to calibrate on, where that gives enough anaphors.
HELD_OUT_PARTS, FEWEST_MARKABLES = 15, 15_000
# For a model that is trained further.
FURTHER_RATE, FURTHER_EPOCHS, FURTHER_BATCH = 0.0002, 2, 1024


def tuned_encoder(data: TrainingSet, settings: EncoderSettings) -> Trained:
    """Fine-tune a bare encoder, or go on from `data.start`. A new model scores what was held out."""
    pairs, m = data.pairs(), data.labels.markables
    start = data.start if isinstance(data.start, EncoderScorer) else None
    if start:
        rate = FURTHER_RATE * data.rate_share(pairs.select(m.is_pronoun[pairs.anaphor]))
        if not rate:
            return Trained(start, None, {})
        settings = replace(settings, learning_rate=rate, epochs=FURTHER_EPOCHS, batch_subwords=FURTHER_BATCH)
        pretrained, shape, weights = start.pretrained, start.shape, from_npz(start.tuned)
    else:
        pretrained = Pretrained(settings.encoder, settings.revision).with_checksums()
        shape, weights = WindowShape(settings.window_size, settings.window_overlap), None
    is_held_out = data.held_out(HELD_OUT_PARTS) & (len(m) >= FEWEST_MARKABLES) & (start is None)
    read = [
        w for w in windows(m, Subwords(pretrained.file(VOCABULARY)), shape) if not is_held_out[w.rows[-1]]
    ]
    tuned = to_npz(
        fine_tune(pretrained.load(), data.labels, read, settings, data.seed, data.checkpoint, weights)
    )
    scorer = start.with_weights(tuned) if start else EncoderScorer(pretrained, tuned, shape)
    unseen = scorer.score(pairs.select(is_held_out[pairs.anaphor])) if is_held_out.any() else None
    return Trained(scorer, unseen, {"subwords": sum(len(window.subwords) for window in read)})
