"""The pipeline component `anaphora_resolver`, which resolves, trains and saves as spaCy expects."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch

from .attributes import register_extensions
from .corpora.docbin import usable
from .corpora.gold import MARKABLES, clusters
from .doc import store
from .doc.entities import get_chains
from .doc.reading import cleaned, is_untidy, split_off_marks
from .doc.records import records_by_doc
from .doc.store import Records
from .errors import AnasampleError
from .evaluation.examples import score_examples
from .grammar.known import Known
from .grammar.parse import batches_of, check_annotation, check_language
from .learning.adapting import adapt
from .learning.fitting import train
from .model.config import load_setup
from .model.folder import from_files, load_model, names_lost_folder, save_model, to_files
from .model.model import Model, Request
from .rewriting.replacements import stored_plans

_MERGING_FACTORIES = ("merge_entities", "merge_noun_chunks", "merge_subtokens", "token_splitter")


def _may_be_restored(nlp: Language, model: str) -> bool:
    """Whether `from_disk` or `from_bytes` may follow, which bring the model whose folder may be gone.

    spaCy builds all components of a saved pipeline first, and gives the pipeline its path after loading them.
    """
    return nlp.path is None and (bool(nlp.component_names) or names_lost_folder(model))


class AnaphoraResolver(Pipe):
    """Links the anaphors of parsed German Docs. `docs/api.md` explains the settings."""

    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        model: str,
        threshold: float | None,
        rewrite_threshold: float,
        pronouns: Sequence[str] | None,
        markables: str | None,
        span_prefix: str | None,
        mentions: str,
        known: Sequence[Any] | None,
    ) -> None:
        check_language(nlp.lang or "xx")
        for setting, value in (("threshold", threshold), ("rewrite_threshold", rewrite_threshold)):
            if value is not None and not 0 <= value <= 1:
                raise AnasampleError(f"The {setting} must lie between 0 and 1, not {value}.")
        if conflict := register_extensions():
            raise AnasampleError(conflict)
        self.name, self._nlp = name, nlp
        self.request = Request(threshold, pronouns, markables, mentions, Known(known) if known else None)
        self.rewrite_threshold, self.span_prefix = rewrite_threshold, span_prefix
        self._source, self._is_fitted_here = model, False
        self._model: Model | None = None
        if not _may_be_restored(nlp, model):
            self.load()

    def load(self) -> Model:
        """The model, read from its folder unless a saved pipeline has brought it."""
        return self._model or self._use(load_model(self._source))

    def _use(self, model: Model) -> Model:
        model.kinds_for(self.request)
        self._model = model
        return model

    def __call__(self, doc: Doc) -> Doc:
        self._resolve([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Resolve Docs in batches, which gives the same links as one by one."""
        for docs in minibatch(stream, batch_size):
            for batch in batches_of(docs):
                try:
                    resolved: Iterable[Doc] = self._resolve(batch)
                except Exception as error:
                    resolved = self._resolve_around_bad_docs(batch, error)
                yield from resolved

    def _resolve(self, docs: list[Doc]) -> list[Doc]:
        for doc in filter(self._may_clean, docs):
            split_off_marks(doc)
        self.set_annotations(docs, self.predict(docs))
        return docs

    def _resolve_around_bad_docs(self, docs: list[Doc], batch_error: Exception) -> Iterator[Doc]:
        """Give the error handler each Doc that fails alone, and resolve those between them as batches.

        A batch that fails although each of its Docs works is our fault, so that error is raised.
        """
        good: list[Doc] = []
        for doc in docs:
            try:
                self(doc)
            except Exception as error:
                yield from self._resolve(good)
                good = []
                self.get_error_handler()(self.name, self, [doc], error)
            else:
                good.append(doc)
        if len(good) == len(docs):
            raise batch_error
        yield from self._resolve(good)

    def predict(self, docs: Sequence[Doc]) -> list[Records]:
        """Resolve the Docs without changing them."""
        if not docs:
            return []
        for doc in docs:
            check_annotation(doc)
        untidy = {
            number: cleaned(doc, self._parse)
            for number, doc in enumerate(docs)
            if is_untidy(doc) and self._may_clean(doc)
        }
        tidy_docs = [untidy[number].copy if number in untidy else doc for number, doc in enumerate(docs)]
        resolution = self.load().run(tidy_docs, self.request).resolution
        locators = {number: cleaning.locate for number, cleaning in untidy.items()}
        found = records_by_doc(resolution, locators, self.rewrite_threshold)
        # Rewriting needs the good parse, which only the cleaned copy has.
        of_copies = records_by_doc(resolution, {}, self.rewrite_threshold) if untidy else []
        for number, cleaning in untidy.items():
            store.write(cleaning.copy, of_copies[number])
            found[number] |= stored_plans(cleaning)
        return found

    def _neighbours(self) -> tuple[list[str], list[str]]:
        """The names of the active components before this one, and after it."""
        names = self._nlp.pipe_names
        place = names.index(self.name) if self.name in names else 0
        return names[:place], names[place + 1 :]

    def _may_clean(self, doc: Doc) -> bool:
        """Given markables and gold syntax belong to the Doc's own tokens."""
        earlier, _ = self._neighbours()
        can_parse = any("token.dep" in self._nlp.get_pipe_meta(name).assigns for name in earlier)
        return can_parse and self.request.span_key is None and MARKABLES not in doc.spans

    def _parse(self, text: str) -> Doc:
        _, later = self._neighbours()
        return self._nlp(text, disable=[self.name, *later])

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Records]) -> None:
        """Put the results of `predict` on the Docs, in place of any earlier ones."""
        for doc, records in zip(docs, predictions, strict=True):
            store.write(doc, records)
            if self.span_prefix:
                self._write_span_groups(doc, self.span_prefix)

    def _write_span_groups(self, doc: Doc, prefix: str) -> None:
        _, later = self._neighbours()
        if merging := [name for name in later if self._nlp.get_pipe_meta(name).factory in _MERGING_FACTORIES]:
            raise AnasampleError(
                f"{merging[0]} would shift the span groups of span_prefix. Put it before {self.name}."
            )
        for key in [key for key in doc.spans if re.fullmatch(rf"{re.escape(prefix)}_\d+", key)]:
            del doc.spans[key]
        for number, chain in enumerate(get_chains(doc), 1):
            doc.spans[f"{prefix}_{number}"] = chain

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        config: str = "default",
        seed: int | None = None,
        from_model: str | None = None,
    ) -> None:
        """Train on the examples' gold Docs. With none, as from a bare `nlp.initialize()`, the model stays.

        With `from_model`, training goes on from that model in its own set-up.
        """

        def parse(doc: Doc) -> Doc:
            # `spacy train` disables frozen components while it initialises, so `nlp(doc)` would skip them.
            for name, component in takewhile(lambda item: item[1] is not self, nlp.components if nlp else ()):
                doc = component(doc) if name != "senter" else doc
            return doc

        docs = [example.reference for example in get_examples()]
        labelled = [doc for doc in docs if MARKABLES in doc.spans or clusters(doc)]
        if len(docs) > 1 and not labelled:
            raise AnasampleError("The training data has no gold links. Make it with `anasample convert`.")
        if labelled and nlp and nlp.config["training"].get("max_epochs") == -1:
            raise AnasampleError(
                "With max_epochs = -1, spaCy shows the resolver only 100 documents. Set it to 1."
            )
        if labelled:
            parser = (nlp.vocab if nlp else labelled[0].vocab, parse)
            ready = [usable(doc.copy(), str(number), lambda: parser) for number, doc in enumerate(labelled)]
            if from_model:
                self._use(adapt(load_model(from_model), ready, seed))
            else:
                self._use(train(ready, load_setup(config).override(seed=seed)))
            self._is_fitted_here = True

    def update(
        self, examples: Iterable[Example], *, losses: dict[str, float] | None = None, **kwargs: Any
    ) -> dict[str, float]:
        """Refuse to pass over gold links in silence. The model learns in `initialize`, and not here."""
        if not self._is_fitted_here and any(clusters(example.reference) for example in examples):
            raise AnasampleError(
                f"{self.name} is trained when it is initialised, which a sourced component never is. Give it "
                f'factory = "anaphora_resolver", and set from_model in [initialize.components.{self.name}]. '
                "Or list it in frozen_components."
            )
        return losses or {}

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Precision, recall and F-score of the links on the predicted Docs."""
        return score_examples(list(examples), self.request.span_key)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """The model's files in one string."""
        return bytes(srsly.msgpack_dumps(to_files(self.load())))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        """Take the model from the result of `to_bytes`."""
        self._use(from_files(srsly.msgpack_loads(data).__getitem__, "the serialised pipeline"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Write the model's folder."""
        save_model(self.load(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        """Take the model from a folder."""
        self._use(load_model(Path(path)))
        return self
