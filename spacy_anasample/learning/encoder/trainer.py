"""Train the encoder scorer."""

from dataclasses import replace

from ...candidates.pairs import Pairs, filtered_pairs
from ...errors import needs_extra
from ...scoring.encoder.pretrained import VOCABULARY, Pretrained
from ...scoring.encoder.scorer import EncoderScorer
from ...scoring.encoder.settings import EncoderSettings
from ...scoring.encoder.windows import Subwords, windows
from ...scoring.revising.impressions import Impressions
from ...support.arrays import Array, from_npz, to_npz
from ..lesson import Lesson, Trained
from ..revising import trained_reviser

# One part in this many is held out to calibrate on, where that gives enough anaphors.
FOLDS, FEWEST_MARKABLES = 15, 15_000
GOING_ON = 0.4  # of the learning rate, for a model that is trained further


def _tuned(
    lesson: Lesson, settings: EncoderSettings, taught: Array, start: EncoderScorer | None = None
) -> tuple[EncoderScorer, dict[str, int]]:
    """Fine-tune on the windows of the flagged markables."""
    with needs_extra("transformer", "Training the accurate model"):
        from .tuning import fine_tune
    labels, seed = lesson.labels, lesson.setup.training.seed
    pretrained = (
        start.pretrained if start else Pretrained(settings.encoder, settings.revision).with_checksums()
    )
    read = [w for w in windows(labels.markables, Subwords(pretrained.file(VOCABULARY))) if taught[w.rows[-1]]]
    weights = from_npz(start.tuned) if start else None
    tuned = fine_tune(pretrained.load(), labels, read, settings, seed, lesson.checkpoint, weights)
    return EncoderScorer(pretrained, to_npz(tuned)), {
        "subwords": sum(len(window.subwords) for window in read)
    }


def _adapted(lesson: Lesson, settings: EncoderSettings, start: EncoderScorer, pairs: Pairs) -> Trained:
    """Plays teach the reviser, which gains twice as much from them as the encoder. Other text tunes that."""
    m, scorer, summary = pairs.markables, start, dict[str, int]()
    is_revised = m.in_play & lesson.setup.make_decoder().weighs_none
    if len(others := pairs.select(~is_revised[pairs.anaphor])):
        rate = GOING_ON * lesson.trust(others.select(m.is_pronoun[others.anaphor])) * settings.learning_rate
        if rate:
            scorer, summary = _tuned(lesson, replace(settings, learning_rate=rate), ~is_revised, start)
    reviser = start.reviser
    if is_revised.any():
        every = filtered_pairs(m, lesson.setup.pairs, with_none=True)  # labelled or not, as in resolving
        impressions = Impressions(m)
        ranking = scorer.unrevised(every.select(is_revised[every.anaphor]), impressions, shows_progress=True)
        reviser = trained_reviser(lesson, ranking, impressions, reviser)
    return Trained(EncoderScorer(scorer.pretrained, scorer.tuned, reviser), None, summary)


def tuned_encoder(lesson: Lesson, settings: EncoderSettings) -> Trained:
    """Learn from the labelled Docs. A new model scores those that were held out."""
    pairs = lesson.pairs()
    if isinstance(lesson.start, EncoderScorer):
        return _adapted(lesson, settings, lesson.start, pairs)
    is_held_out = lesson.held_out(FOLDS) & (len(pairs.markables) >= FEWEST_MARKABLES)
    scorer, summary = _tuned(lesson, settings, ~is_held_out)
    unseen = scorer.score(pairs.select(is_held_out[pairs.anaphor])) if is_held_out.any() else None
    return Trained(scorer, unseen, summary)
