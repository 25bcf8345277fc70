"""The student stage: distills the teacher into the small encoder, and prunes it."""

from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch

from spacy_refchoice.encoder.modules.adapter_archive import read_adapter_weights
from spacy_refchoice.encoder.modules.model import WORD_WIDTH, EncoderModel
from spacy_refchoice.encoder.network import Labels
from spacy_refchoice.model_archive import ModelArchive

from ..corpus.document_store import read_stored_documents
from .config import TrainingConfig, get_base_directory
from .export import export_model
from .labeling import get_vectors_path
from .onnx_import import load_exported_weights
from .sampling import CorpusFile, load_corpora
from .trainer import Trainer


def train_student(
    config: TrainingConfig, teacher: Path, corpus: Path, checkpoint: Path, output: Path
) -> None:
    """Continue from the archive in `output` if there is one, and replace it."""
    shards = sorted(corpus.glob("labelled/*.jsonl.gz"))
    vectors, first_rows = _load_teacher_vectors(shards, config.device)
    labeled = [CorpusFile("labelled", *pair) for pair in zip(shards, first_rows)]
    corpora = load_corpora(corpus, config, labeled)
    dev = list(read_stored_documents(corpus / "annotated" / "dev.jsonl.gz"))
    model = build_student(config, ModelArchive(teacher))
    if output.is_dir():
        load_exported_weights(model, ModelArchive(output))
        config = replace(config, pruned_fractions={})
    Trainer(model.to(config.device), config, vectors).train(corpora, dev, checkpoint)
    export_model(model.cpu(), config.window_size, dev).write(output)
    checkpoint.unlink()


def build_student(config: TrainingConfig, teacher: ModelArchive) -> EncoderModel:
    """Return the pretrained base model with the teacher's heads."""
    model = EncoderModel(
        Labels(**teacher.meta["labels"]), get_base_directory(config), config.layer_range
    )
    heads = {
        name: weight
        for name, weight in read_adapter_weights(teacher).items()
        if not name.startswith("backbone") or name.startswith("backbone.output_norm")
    }
    model.load_state_dict(heads, strict=False)
    return model


def _load_teacher_vectors(
    shards: list[Path], device: torch.device
) -> tuple[torch.Tensor, list[int]]:
    """Return one table for all shards, and the row at which each shard starts."""
    arrays = [np.load(get_vectors_path(shard), mmap_mode="c") for shard in shards]
    first_rows = list(accumulate(map(len, arrays), initial=0))
    vectors = torch.empty(first_rows[-1], WORD_WIDTH, dtype=torch.float16, device=device)
    for array, first_row in zip(arrays, first_rows):
        vectors[first_row : first_row + len(array)] = torch.from_numpy(array)
    return vectors, first_rows
