"""The base component, which `ref_coref`, `ref_discourse` and `ref_parser` use directly."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..document import Document, Scheme
from ..encoder.inference import DiscourseParser, Resolver
from ..encoder.network import ArchivedNetwork
from ..linguistics.phrases import Phrase
from ..model_archive import ModelArchive
from .annotator import Annotator
from .doc_reader import read_document
from .doc_writer import write_parse, write_stored_data
from .scoring import score_predicted_chains
from .storage import StoredData, dump_document, get_stored_data, validate_doc

# Bounds memory: spaCy's default `batch_size` is 1,000 Docs, whatever their length.
_MAX_BATCH_TOKENS = 10_000


class Prediction(NamedTuple):
    """What `predict` returns for one Doc, and `set_annotations` writes to it."""

    document: Document
    phrases: list[Phrase]
    data: StoredData


class AnnotationComponent(Pipe):
    """Predicts the annotations that a Doc lacks. See `Annotator`.

    scheme: The guidelines that predicted chains follow. Given chains are not converted.
    overwrite: Predict chains even if the Doc has some.
    set_parse: Set the tags, lemmas and dependencies that the tokens lack.
    """

    model_names: tuple[str, ...] = ("encoder",)

    def __init__(
        self,
        name: str,
        network: ArchivedNetwork,
        *,
        resolver: Resolver | None = None,
        discourse_parser: DiscourseParser | None = None,
        scheme: Scheme = "gum",
        overwrite: bool = False,
        set_parse: bool = False,
    ) -> None:
        self.name = name
        self.network = network
        self.annotator = Annotator(network, resolver, discourse_parser, scheme)
        self.overwrite = overwrite
        self.set_parse = set_parse

    def __call__(self, doc: Doc) -> Doc:
        validate_doc(doc)
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Annotate a stream in batches. The error handler gets each failing Doc on its own."""
        for docs in _iter_batches(stream, batch_size):
            yield from self._process_batch(docs)

    def _process_batch(self, docs: list[Doc]) -> Iterable[Doc]:
        try:
            self.set_annotations(docs, self.predict(docs))
        except Exception as error:
            if len(docs) > 1:
                return chain.from_iterable(self._process_batch([doc]) for doc in docs)
            self.get_error_handler()(self.name, self, docs, error)
            return ()
        return docs

    def predict(self, docs: Sequence[Doc]) -> list[Prediction]:
        """Return the annotations for `docs`, which are not modified."""
        documents = list(map(self.read_document, docs))
        predictions = [
            Prediction(document, phrases, dump_document(document, phrases))
            for document, phrases in zip(documents, self.annotator.annotate_batch(documents))
        ]
        self._add_classifier_results(docs, predictions)
        return predictions

    def set_annotations(self, docs: Sequence[Doc], predictions: Sequence[Prediction]) -> None:
        """Write the result of `predict(docs)` to `docs`."""
        for doc, prediction in zip(docs, predictions, strict=True):
            write_stored_data(doc, prediction.data)
            if self.set_parse:
                write_parse(doc, prediction.document)

    def read_document(self, doc: Doc) -> Document:
        return read_document(doc, with_chains=not self.overwrite)

    def analyze_doc(self, doc: Doc) -> tuple[Document, list[Phrase]]:
        """Return the annotations of `doc`, with the missing ones predicted. It is not modified."""
        document = self.read_document(doc)
        return document, self.annotator.annotate(document)

    def _add_classifier_results(self, docs: Sequence[Doc], predictions: list[Prediction]) -> None:
        """Copy an earlier component's results, for the Docs whose mentions are unchanged."""
        for doc, (_, _, data) in zip(docs, predictions):
            previous = get_stored_data(doc)
            if previous and all(
                list(previous.mentions.get_column(name)) == data.mentions.get_column(name)
                for name in ("start", "end", "chain")
            ):
                data.choices, data.agreement = previous.choices, previous.agreement
                data.verbs, data.genre = previous.verbs, previous.genre

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Score the predicted chains, on the examples whose reference has chains."""
        if self.annotator.resolver is None:
            return {}
        references = self._annotate_references(examples)
        return score_predicted_chains([(gold, eg.predicted) for eg, gold, _ in references])

    def _annotate_references(
        self, examples: Iterable[Example]
    ) -> Iterator[tuple[Example, Document, list[Phrase]]]:
        for example in examples:
            if (gold := read_document(example.reference)).mentions is not None:
                yield example, gold, self.annotator.annotate(gold)

    def get_archive(self, name: str) -> ModelArchive:
        """Return one of the models in `model_names`."""
        return self.network.archive

    def load_archive(self, name: str, archive: ModelArchive) -> None:
        self.network = self.annotator.network = self.network.copy_with_archive(archive)

    def _select_models(self, exclude: Iterable[str]) -> list[str]:
        excluded = set(exclude)
        return [name for name in self.model_names if name not in excluded]

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        names = self._select_models(exclude)
        return srsly.msgpack_dumps({name: self.get_archive(name).files for name in names})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        models = srsly.msgpack_loads(data)
        for name in self._select_models(exclude):
            if name in models:
                self.load_archive(name, ModelArchive.load(models[name]))
        return self

    def to_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> None:
        for name in self._select_models(exclude):
            self.get_archive(name).write(Path(path, name))

    def from_disk(self, path: Path | str, *, exclude: Iterable[str] = ()) -> Self:
        for name in self._select_models(exclude):
            self.load_archive(name, ModelArchive.load(Path(path, name)))
        return self


def _iter_batches(docs: Iterable[Doc], batch_size: int) -> Iterator[list[Doc]]:
    # `spacy.util.minibatch_by_words` would reorder the Docs.
    batch, token_count = [], 0
    for doc in docs:
        batch.append(doc)
        token_count += len(doc)
        if len(batch) >= batch_size or token_count >= _MAX_BATCH_TOKENS:
            yield batch
            batch, token_count = [], 0
    if batch:
        yield batch
