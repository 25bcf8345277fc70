"""An endless stream of batches, sampled from weighted corpora."""

import pickle
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from torch.utils.data import IterableDataset

from spacy_refchoice.encoder.network import Labels
from spacy_refchoice.encoder.windows import WindowSplitter

from ..corpus.document_store import read_stored_documents
from .augmentation import augment_example
from .batching import BatchBuilder
from .config import TrainingConfig
from .examples import TrainingExample
from .processes import get_worker_count, map_in_processes

_LINK_CORPORA = ("gap", "litbank", "templates", "tne", "winogrande")
_OTHER_SCHEME_CORPORA = ("litbank", "tne")


class StoredExample(NamedTuple):
    """A pickle, unlike an object graph, stays shared between forked workers."""

    pickled: bytes
    word_count: int
    source: str


class CorpusFile(NamedTuple):
    corpus: str
    path: Path
    #: The row of the file's first word in the table of teacher vectors.
    first_row: int | None = None


def load_corpora(
    directory: Path, config: TrainingConfig, labeled: Iterable[CorpusFile] = ()
) -> dict[str, list[StoredExample]]:
    """Load the annotated corpora that `config` weights, and the `labeled` shards."""
    names = [name for name in config.corpus_weights if name != "labelled"]
    files = [CorpusFile(name, directory / "annotated" / f"{name}.jsonl.gz") for name in names]
    files += labeled
    corpora: dict[str, list[StoredExample]] = defaultdict(list)
    process_count = min(len(files), get_worker_count(config.device))
    for file, examples in zip(files, map_in_processes(_load_examples, files, process_count)):
        corpora[file.corpus] += examples
    return corpora


def _load_examples(file: CorpusFile) -> list[StoredExample]:
    corpus, path, first_row = file
    examples = []
    for document in read_stored_documents(path):
        size = len(document.words)
        example = TrainingExample(
            document, corpus in _LINK_CORPORA, corpus in _OTHER_SCHEME_CORPORA
        )
        if first_row is not None:
            example.vector_rows = np.arange(first_row, first_row + size)
            first_row += size
        examples.append(StoredExample(pickle.dumps(example), size, document.name))
    return examples


class BatchStream(IterableDataset[bytes]):
    """Yields pickled arrays, which leave a worker faster than thirty shared tensors do."""

    def __init__(
        self,
        corpora: dict[str, list[StoredExample]],
        config: TrainingConfig,
        window_splitter: WindowSplitter,
        labels: Labels,
    ) -> None:
        self.config, self.window_splitter, self.labels = config, window_splitter, labels
        self.examples: list[bytes] = []
        weights: list[float] = []
        for name, examples in corpora.items():
            source_weights = [config.source_weights.get(e.source, 1.0) for e in examples]
            total = sum(e.word_count * weight for e, weight in zip(examples, source_weights))
            self.examples += [example.pickled for example in examples]
            weights += [config.corpus_weights[name] * weight / total for weight in source_weights]
        self.cumulative_weights = list(accumulate(weights))

    def __iter__(self) -> Iterator[bytes]:
        config = self.config
        while True:
            builder = BatchBuilder(self.window_splitter, self.labels, config.training_window_sizes)
            while builder.word_count < config.batch_words:
                [pickled] = random.choices(self.examples, cum_weights=self.cumulative_weights)
                for example in augment_example(pickle.loads(pickled), config.augmentation):
                    builder.add_example(example)
            yield pickle.dumps(builder.build_arrays(), protocol=pickle.HIGHEST_PROTOCOL)
