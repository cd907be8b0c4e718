"""A set-up for training, as read from a file in spaCy's config syntax."""

import json
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from thinc.api import Config

from ..errors import AnasampleError, bad_file, unknown_choice
from ..grammar.pronouns import KINDS
from ..support import registry

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it beside the package.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"


@dataclass(frozen=True)
class PairSettings:
    kinds: list[str] = field(default_factory=lambda: KINDS[:3])
    window: int = 3
    max_candidates: int = 400
    filter: str = "strict"
    labels: str = "closest"
    gold_markables: bool = False


@dataclass(frozen=True)
class DecoderSettings:
    name: str = "best"
    threshold: float = 0.5
    rerank: bool = False


@dataclass(frozen=True)
class TrainingSettings:
    seed: int = 0
    members: int = 1


@dataclass(frozen=True)
class CotrainingSettings:
    labelled: int = 0
    positives: int = 1
    negatives: int = 1
    pool: int = 10
    iterations: int = 100
    study_sizes: list[int] = field(default_factory=lambda: [20, 100, 200])
    view_1: list[str] = field(default_factory=list)
    view_2: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Choice:
    """A registered sampler, classifier or feature set with its options."""

    name: str
    options: dict[str, Any] = field(default_factory=dict)


_SECTIONS: dict[str, Any] = {
    "pairs": PairSettings,
    "decoder": DecoderSettings,
    "training": TrainingSettings,
    "cotraining": CotrainingSettings,
}
_CHOICES = ("features", "sampler", "classifier")
_ALLOWED = {
    ("pairs", "filter"): ["strict", "lenient", "cotraining"],
    ("pairs", "labels"): ["closest", "entity", "cotraining"],
    ("decoder", "name"): ["best", "closest", "entity"],
}
_RANGES = {"threshold": (0, 1), "members": (1, 100), "max_candidates": (1, 10_000), "seed": (0, 2**31)}


def check_kinds(kinds: list[str], known: list[str]) -> None:
    for kind in kinds:
        if kind not in known:
            raise unknown_choice("kind of pronoun", kind, known)


def _check_value(section: str, key: str, value: Any, example: Any) -> None:
    expected = (int, float) if isinstance(example, float) else (type(example),)
    wrong_items = isinstance(value, list) and example and ({type(v) for v in value} != {type(example[0])})
    if type(value) not in expected or wrong_items:
        raise AnasampleError(f"{section}.{key} must be a value like {json.dumps(example)}, not {value!r}.")
    if value not in _ALLOWED.get((section, key), [value]):
        raise unknown_choice(f"{section}.{key}", value, _ALLOWED[section, key])
    low, high = _RANGES.get(key, (0, 10**6))
    if isinstance(value, int | float) and not low <= value <= high:
        raise AnasampleError(f"{section}.{key} must lie between {low} and {high}, not {value}.")


def _read_section(section: str, values: dict[str, Any]) -> Any:
    if section in _CHOICES:
        if "name" not in values:
            raise AnasampleError(
                f"[{section}] needs a name. Choose from: {', '.join(registry.names(section))}."
            )
        return Choice(str(values["name"]), {key: value for key, value in values.items() if key != "name"})
    if section not in _SECTIONS:
        raise unknown_choice("section", section, [*_SECTIONS, *_CHOICES])
    defaults = asdict(_SECTIONS[section]())
    for key, value in values.items():
        if key not in defaults:
            raise unknown_choice(f"key in [{section}]:", key, defaults)
        _check_value(section, key, value, defaults[key])
    return _SECTIONS[section](**values)


@dataclass(frozen=True)
class Setup:
    pairs: PairSettings = field(default_factory=PairSettings)
    features: Choice = field(default_factory=lambda: Choice("paper"))
    sampler: Choice = field(default_factory=lambda: Choice("none"))
    classifier: Choice = field(default_factory=lambda: Choice("tree"))
    decoder: DecoderSettings = field(default_factory=DecoderSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    cotraining: CotrainingSettings = field(default_factory=CotrainingSettings)

    @classmethod
    def from_dict(cls, sections: dict[str, dict[str, Any]]) -> Self:
        setup = cls(**{name: _read_section(name, values) for name, values in sections.items()})
        check_kinds(setup.pairs.kinds, KINDS)
        if setup.decoder.rerank and (setup.decoder.name != "entity" or setup.training.members < 2):
            raise AnasampleError(
                'decoder.rerank needs decoder.name = "entity" and training.members of 2 or more.'
            )
        return setup

    def to_dict(self) -> dict[str, dict[str, Any]]:
        sections = {section.name: getattr(self, section.name) for section in fields(self)}
        return {
            name: {"name": values.name, **values.options} if isinstance(values, Choice) else asdict(values)
            for name, values in sections.items()
        }

    def check_plugins(self) -> None:
        for kind in _CHOICES:
            choice = getattr(self, kind)
            registry.check_options(kind, choice.name, choice.options)

    def override(
        self,
        *,
        sampler: str | None = None,
        ratio: float | None = None,
        classifier: str | None = None,
        seed: int | None = None,
    ) -> Self:
        """Apply command-line flags. Another sampler or classifier starts from its own defaults."""
        setup = self
        if ratio is not None and sampler is None and setup.sampler.name == "none":
            sampler = "random"
        if sampler not in (None, setup.sampler.name):
            setup = replace(setup, sampler=Choice(str(sampler)))
        if ratio is not None:
            setup = replace(
                setup, sampler=Choice(setup.sampler.name, {**setup.sampler.options, "ratio": ratio})
            )
        if classifier not in (None, setup.classifier.name):
            setup = replace(setup, classifier=Choice(str(classifier)))
        if seed is not None:
            _check_value("training", "seed", seed, 0)
            setup = replace(setup, training=replace(setup.training, seed=seed))
        setup.check_plugins()
        return setup


def load_setup(name_or_path: str | Path) -> Setup:
    named = {path.stem: path for path in sorted(CONFIGS.glob("*.cfg")) if path.stem != "spacy"}
    path = named.get(str(name_or_path), Path(name_or_path))
    if not path.is_file():
        raise unknown_choice("config", str(name_or_path), [*named, "or the path of a file"])
    try:
        sections = dict(Config().from_str(path.read_text(encoding="utf-8-sig")))
    except Exception as error:  # the parser raises errors of several libraries
        raise bad_file(path, f"not a valid config: {' '.join(str(error).split())}") from error
    if not sections:
        raise bad_file(path, "the config is empty. Start from a copy of a shipped one.")
    try:
        setup = Setup.from_dict(sections)
        setup.check_plugins()
    except AnasampleError as error:
        raise bad_file(path, str(error)) from error
    return setup
