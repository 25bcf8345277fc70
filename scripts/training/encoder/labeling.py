"""The label stage: the teacher annotates raw text. The results are model-labelled."""

import logging
import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
from torch import Tensor

from spacy_refchoice.coref.neural_resolver import NeuralResolver
from spacy_refchoice.encoder.discourse_parser import predict_discourse
from spacy_refchoice.encoder.inference import encode_documents
from spacy_refchoice.encoder.modules.torch_network import TorchNetwork
from spacy_refchoice.encoder.windows import Window
from spacy_refchoice.model_archive import ModelArchive

from ..corpus.document_store import read_stored_documents, write_documents
from .config import TrainingConfig, get_base_directory
from .processes import get_worker_count, map_in_processes

logger = logging.getLogger(__name__)
#: The student also learns the probabilities of unlikely antecedents.
_RESOLVER = NeuralResolver(min_probability=0.003)


class _RecordingNetwork(TorchNetwork):
    recorded_vectors: list[np.ndarray]

    def compute_vectors(self, windows: list[Window]) -> Tensor:
        vectors = super().compute_vectors(windows)
        self.recorded_vectors.append(vectors.half().numpy())
        return vectors


def label_raw_text(config: TrainingConfig, teacher: Path, corpus: Path) -> None:
    """Label the shards of `corpus`/raw that `corpus`/labelled lacks, for about `config.seconds`."""
    output = corpus / "labelled"
    output.mkdir(exist_ok=True)
    paths = [p for p in sorted(corpus.glob("raw/*.jsonl.gz")) if not (output / p.name).exists()]
    count = get_worker_count(config.device)
    label = partial(_label_shards, config, teacher, output, time.time() + config.seconds)
    done = sum(map_in_processes(label, [paths[index::count] for index in range(count)], count))
    logger.info("labelled %d of the %d remaining shards", done, len(paths))


def get_vectors_path(shard: Path) -> Path:
    return shard.with_name(shard.name.replace(".jsonl.gz", ".npy"))


def _label_shards(
    config: TrainingConfig, teacher: Path, output: Path, deadline: float, paths: Iterable[Path]
) -> int:
    base_directory, device = get_base_directory(config), config.device.type
    network = _RecordingNetwork.from_archive(ModelArchive(teacher), base_directory, device)
    shard_count = 0
    for path in paths:
        documents, network.recorded_vectors = list(read_stored_documents(path)), []
        for document, encoder_output in zip(documents, encode_documents(documents, network)):
            document.parse, document.predicted = encoder_output.parse, True
            document.mentions = _RESOLVER(document, encoder_output)
            document.discourse = predict_discourse(document, encoder_output)
        np.save(get_vectors_path(output / path.name), np.concatenate(network.recorded_vectors))
        write_documents(documents, output / path.name)
        shard_count += 1
        if time.time() > deadline:
            break
    return shard_count
