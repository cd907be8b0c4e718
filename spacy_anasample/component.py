"""The pipeline component. spaCy imports this for every pipeline, so the rest is imported on use."""

import gc
import re
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from .doc import attributes as extensions
from .errors import AnasampleError

if TYPE_CHECKING:
    from .doc.records import Records
    from .model.model import Model

# Enough tokens to spread the fixed cost of a batch, and few enough to stay in the processor's cache.
BATCH_TOKENS = 8000


@Language.factory(
    "anaphora_resolver",
    default_config={
        "model": "default",
        "threshold": None,
        "pronouns": None,
        "markables": None,
        "span_prefix": None,
    },
    requires=["token.dep", "token.head", "token.tag", "token.morph"],
    assigns=[
        "token._.antecedent",
        "token._.anaphora",
        "doc._.anaphora",
        "doc._.anaphora_chains",
        "doc._.anaphora_text",
    ],
    default_score_weights={"anaphora_f": 1.0, "anaphora_p": 0.0, "anaphora_r": 0.0},
)
def make_resolver(
    nlp: Language,
    name: str,
    model: str,
    threshold: float | None,
    pronouns: list[str] | None,
    markables: str | None,
    span_prefix: str | None,
) -> "AnaphoraResolver":
    from .grammar.parse import check_language

    check_language(nlp.lang or "xx")
    resolver = AnaphoraResolver(
        name,
        model=model,
        threshold=threshold,
        pronouns=pronouns,
        markables=markables,
        span_prefix=span_prefix,
    )
    # A saved pipeline brings its own model, and the folder that its config names may be gone.
    if not _is_being_restored():
        resolver.load()
    return resolver


def _is_being_restored() -> bool:
    """spaCy does not tell a factory whether `from_disk` or `from_bytes` may follow."""
    return any(frame.f_code.co_qualname == "Language.from_config" for frame, _ in traceback.walk_stack(None))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes many small objects that all die with it. Scanning them took a seventh of our time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


class AnaphoraResolver(Pipe):
    def __init__(
        self,
        name: str = "anaphora_resolver",
        *,
        model: str = "default",
        threshold: float | None = None,
        pronouns: Sequence[str] | None = None,
        markables: str | None = None,
        span_prefix: str | None = None,
    ) -> None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise AnasampleError(f"The threshold must lie between 0 and 1, not {threshold}.")
        extensions.register_extensions()
        self.name = name
        self.threshold = threshold
        self.pronouns = pronouns
        self.markables = markables
        self.span_prefix = span_prefix
        self._source = model
        self._model: Model | None = None

    def load(self) -> "Model":
        from .model.folder import load_model

        return self._model or self._use(load_model(self._source))

    def _use(self, model: "Model") -> "Model":
        from .model.config import check_kinds

        check_kinds(list(self.pronouns or ()), model.setup.pairs.kinds)
        if model.setup.features.name == "encoder":
            import_module(
                ".scoring.attention.network", __package__
            )  # a missing extra shows now, not at the first pronoun
        self._model = model
        return model

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            for batch in batches_by_tokens(docs):
                try:
                    self.set_annotations(batch, self.predict(batch))
                except Exception:
                    yield from self._one_by_one(batch)
                else:
                    yield from batch

    def _one_by_one(self, docs: list[Doc]) -> Iterator[Doc]:
        """Only the Doc that fails goes to the error handler, not its whole batch."""
        for doc in docs:
            try:
                self(doc)
            except Exception as error:
                self.get_error_handler()(self.name, self, [doc], error)
            else:
                yield doc

    def predict(self, docs: Sequence[Doc]) -> list["Records"]:
        """Resolve the Docs without changing them."""
        from .decoding.resolution import link
        from .doc.records import records_by_doc
        from .grammar.markables import Markables
        from .grammar.parse import check_annotation

        if not docs:
            return []
        for doc in docs:
            check_annotation(doc)
        model = self.load()
        threshold = model.setup.decoder.threshold if self.threshold is None else self.threshold
        kinds = model.setup.pairs.kinds if self.pronouns is None else self.pronouns

        def resolve() -> list["Records"]:
            markables = Markables(docs, self.markables)
            records = records_by_doc(link(model.rank(markables), threshold), kinds)
            markables.release()
            return records

        with _collector_paused():
            return resolve()

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence["Records"]) -> None:
        for doc, records in zip(docs, predictions, strict=True):
            extensions.clear(doc)
            doc.user_data.update(records)
            if self.span_prefix:
                for key in [k for k in doc.spans if re.fullmatch(rf"{re.escape(self.span_prefix)}_\d+", k)]:
                    del doc.spans[key]
                for number, chain in enumerate(extensions.get_chains(doc), 1):
                    doc.spans[f"{self.span_prefix}_{number}"] = chain

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        config: str = "default",
        seed: int | None = None,
    ) -> None:
        """Train on the examples' gold Docs. With none, as from a bare `nlp.initialize()`, the model stays."""
        from .corpora.docbin import usable
        from .corpora.gold import MARKABLES, clusters
        from .learning.fitting import train
        from .model.config import load_setup

        def parse(doc: Doc) -> Doc:
            # `spacy train` disables frozen components while it initialises, so `nlp(doc)` would skip them.
            for name, component in takewhile(lambda item: item[1] is not self, nlp.components if nlp else ()):
                doc = component(doc) if name != "senter" else doc
            return doc

        docs = [example.reference for example in get_examples()]
        labelled = [doc for doc in docs if MARKABLES in doc.spans or clusters(doc)]
        if len(docs) > 1 and not labelled:
            raise AnasampleError("The training data has no gold links. Make it with `anasample convert`.")
        if labelled:
            parser = (nlp.vocab if nlp else labelled[0].vocab, parse)
            ready = [usable(doc.copy(), str(number), lambda: parser) for number, doc in enumerate(labelled)]
            self._use(train(ready, load_setup(config).override(seed=seed)))

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        from .evaluation.examples import score_examples

        return score_examples(list(examples), self.markables)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        from .model.folder import to_files

        return bytes(srsly.msgpack_dumps(to_files(self.load())))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        from .model.folder import from_files

        self._use(from_files(srsly.msgpack_loads(data), "the serialised pipeline"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        from .model.folder import save_model

        save_model(self.load(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        from .model.folder import load_model

        self._use(load_model(Path(path)))
        return self


def batches_by_tokens(docs: Iterable[Doc]) -> Iterator[list[Doc]]:
    batch: list[Doc] = []
    size = 0
    for doc in docs:
        batch.append(doc)
        size += len(doc)
        if size >= BATCH_TOKENS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
