"""A set-up for training, as read from a file in spaCy's config syntax."""

from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic
from pydantic import Field, NonNegativeInt
from thinc.api import Config

from ..candidates.settings import PairSettings, check_kinds
from ..decoding.decoder import Decoder, DecoderSettings
from ..errors import AnasampleError, bad_file, unknown_choice
from ..grammar.pronouns import KINDS
from ..support import registry
from ..support.registry import Choice
from ..support.settings import STRICT, read_section

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the folder inside the package; a checkout has it beside the package.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"
# The sections that a scorer has beside `[scorer]`. A plug-in may use those of the feature scorer.
CLASSIFYING = ("features", "sampler", "classifier")
SECTIONS_OF_SCORERS = {"features": CLASSIFYING, "encoder": ()}


@pydantic.dataclasses.dataclass(frozen=True, config=STRICT)
class TrainingSettings:
    """The `[training]` section."""

    seed: Annotated[int, Field(ge=0, le=2**31)] = 0
    members: Annotated[int, Field(ge=1, le=100)] = 1


@pydantic.dataclasses.dataclass(frozen=True, config=STRICT)
class CotrainingSettings:
    """The `[cotraining]` section."""

    labelled: NonNegativeInt = 0
    positives: NonNegativeInt = 1
    negatives: NonNegativeInt = 1
    pool: NonNegativeInt = 10
    iterations: Annotated[int, Field(ge=0, le=10**6)] = 100
    study_sizes: list[int] = field(default_factory=lambda: [20, 100, 200])
    view_1: list[str] = field(default_factory=list)
    view_2: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Setup:
    """All the choices that make a model, with one field for each section of a config."""

    pairs: PairSettings = field(default_factory=PairSettings)
    scorer: Choice = field(default_factory=lambda: Choice("features"))
    features: Choice = field(default_factory=lambda: Choice("paper"))
    sampler: Choice = field(default_factory=lambda: Choice("none"))
    classifier: Choice = field(default_factory=lambda: Choice("tree"))
    decoder: DecoderSettings = field(default_factory=DecoderSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    cotraining: CotrainingSettings = field(default_factory=CotrainingSettings)

    @classmethod
    def from_dict(cls, sections: dict[str, dict[str, Any]]) -> Self:
        """Check the sections of a config. Those left out have their defaults."""
        setup = cls(**{name: _read_section(name, values) for name, values in sections.items()})
        check_kinds(setup.pairs.kinds, KINDS)
        registry.lookup("filter", setup.pairs.filter)
        setup.make_decoder()
        return setup

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """The sections that this set-up's scorer uses, as `from_dict` takes them."""
        of_scorer = SECTIONS_OF_SCORERS.get(self.scorer.name, CLASSIFYING)
        names = ["pairs", "scorer", *of_scorer, "decoder", "training"]
        if self.cotraining != CotrainingSettings():
            names.append("cotraining")
        sections = {name: getattr(self, name) for name in names}
        return {
            name: {"name": values.name, **values.options} if isinstance(values, Choice) else asdict(values)
            for name, values in sections.items()
        }

    def make_decoder(self) -> Decoder:
        """The decoder that `[decoder]` names."""
        decoder: Decoder = registry.lookup("decoder", self.decoder.name)(self.decoder, self.pairs)
        return decoder

    def check_plugins(self) -> None:
        """Refuse unknown names and options. Only training needs them all to be installed."""
        for name in (self.features.name, self.pairs.filter, self.decoder.name):
            if name.startswith(registry.LEGACY):
                raise AnasampleError(f"{name} only runs stored models. Start from a shipped config.")
        registry.lookup("scorer", self.scorer.name)
        registry.completed("trainer", self.scorer)
        for kind in CLASSIFYING:
            registry.completed(kind, getattr(self, kind))

    def with_seed(self, seed: int) -> Self:
        """The same set-up with another seed."""
        values = asdict(self.training) | {"seed": seed}
        return replace(self, training=read_section("training", TrainingSettings, values))

    def override(
        self,
        *,
        sampler: str | None = None,
        ratio: float | None = None,
        classifier: str | None = None,
        seed: int | None = None,
    ) -> Self:
        """Apply command-line flags. Another sampler or classifier starts from its own defaults."""
        if self.scorer.name == "encoder" and (sampler or classifier or ratio is not None):
            raise AnasampleError(
                "The encoder is trained on all pairs, with no --sampler, --ratio or --classifier."
            )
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
            setup = setup.with_seed(seed)
        setup.check_plugins()
        return setup


def _read_section(section: str, values: dict[str, Any]) -> Any:
    types: dict[str, Any] = {field.name: field.type for field in fields(Setup)}
    if section not in types:
        raise unknown_choice("section", section, types)
    if types[section] is not Choice:
        return read_section(section, types[section], values)
    if "name" not in values:
        raise AnasampleError(f"[{section}] needs a name. Choose from: {', '.join(registry.names(section))}.")
    return Choice(str(values["name"]), {key: value for key, value in values.items() if key != "name"})


def load_setup(name_or_path: str | Path) -> Setup:
    """A shipped set-up, or the one in a file."""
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
