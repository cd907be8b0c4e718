"""Train the encoder scorer."""

from dataclasses import replace

from ...scoring.encoder.pretrained import VOCABULARY, Pretrained
from ...scoring.encoder.scorer import EncoderScorer
from ...scoring.encoder.settings import EncoderSettings
from ...scoring.encoder.windows import Subwords, windows
from ...support.arrays import from_npz, to_npz
from ..lesson import Lesson, Trained
from .tuning import fine_tune

# One part in this many is held out to calibrate on, where that gives enough anaphors.
FOLDS, FEWEST_MARKABLES = 15, 15_000
GOING_ON = 0.4  # of the learning rate, for a model that is trained further


def tuned_encoder(lesson: Lesson, settings: EncoderSettings) -> Trained:
    """Fine-tune on windows of the labelled Docs, and score those that were held out."""
    labels, pairs = lesson.labels, lesson.pairs()
    m = labels.markables
    start = lesson.start if isinstance(lesson.start, EncoderScorer) else None
    pretrained = (
        start.pretrained if start else Pretrained(settings.encoder, settings.revision).with_checksums()
    )
    if start:
        trust = lesson.trust(pairs.select(m.is_pronoun[pairs.anaphor]))
        settings = replace(settings, learning_rate=GOING_ON * trust * settings.learning_rate)
    is_held_out = lesson.held_out(FOLDS) & (len(m) >= FEWEST_MARKABLES and not start)
    taught = [w for w in windows(m, Subwords(pretrained.file(VOCABULARY))) if not is_held_out[w.rows[-1]]]
    tuned = fine_tune(
        pretrained.load(),
        labels,
        taught,
        settings,
        lesson.setup.training.seed,
        lesson.checkpoint,
        from_npz(start.tuned) if start else None,
    )
    scorer = EncoderScorer(pretrained, to_npz(tuned))
    unseen = scorer.score(pairs.select(is_held_out[pairs.anaphor])) if is_held_out.any() else None
    return Trained(scorer, unseen, {"subwords": sum(len(window.subwords) for window in taught)})
