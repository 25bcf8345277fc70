"""Fits the form networks on gold and model-labelled rows, with a penalty on twins that differ."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
import spacy
import torch
from torch import Tensor
from tqdm import trange

from spacy_refchoice.classifiers.vectorizer import (
    FactorValues,
    IndexVectorizer,
    compute_baseline_row,
)
from spacy_refchoice.linguistics.phrases import CHOICES
from spacy_refchoice.model_archive import ModelArchive
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.pipeline.factories import make_encoder

from ..corpora import read_documents
from ..corpus.document_store import read_stored_documents
from .datasets import (
    GoldRows,
    TrainingRow,
    collect_gold_rows,
    iter_corpus_rows,
    parse_gold_texts,
    reparse_document,
)
from .network import FactorNetwork, average_models

#: The number of model-labelled rows that, with the gold rows, determine the vocabulary.
_VOCABULARY_ROW_COUNT = 200_000
_MIN_VALUE_COUNT = 20
_ENCODING_BATCH_SIZE = 10_000
_MEMBER_COUNT = 3


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """Chosen on GUM dev."""

    #: Passes over the model-labelled rows.
    epochs: float = 3.0
    labeled_batch_size: int = 192
    gum_batch_size: int = 40
    litbank_batch_size: int = 8
    twin_batch_size: int = 8
    #: The weight of the squared difference between the probabilities of twins.
    twin_penalty: float = 1.0
    learning_rate: float = 6e-3
    embedding_learning_rate: float = 3e-2
    #: Adam's epsilon. So large a value keeps the updates of rare words small.
    embedding_epsilon: float = 1e-3
    weight_decay: float = 0.2
    #: The probability that a gold row's genre is hidden, as it is by default in use.
    genre_dropout: float = 0.7


class EncodedRows(NamedTuple):
    matrix: Tensor
    labels: Tensor


class TrainingData(NamedTuple):
    vectorizer: IndexVectorizer
    baseline_row: FactorValues
    labeled: EncodedRows
    gum: EncodedRows
    litbank: EncodedRows
    originals: EncodedRows
    twins: EncodedRows


def train_form_classifier(corpus: Path, parser: str, output_directory: Path) -> None:
    golds = read_documents(corpus / "train.spacy")
    texts = list(parse_gold_texts(golds, Annotator(make_encoder())))
    nlp = spacy.load(parser, exclude=["ner", "lemmatizer"])
    gum = collect_gold_rows(texts, (reparse_document(text.document, nlp) for text in texts))
    data = encode_training_data(gum, corpus)
    networks = (fit_network(data, Hyperparameters(), seed) for seed in range(_MEMBER_COUNT))
    create_archive([network.export_onnx() for network in networks], data).write(output_directory)


def encode_training_data(gum: GoldRows, corpus: Path) -> TrainingData:
    litbank = iter_corpus_rows(read_stored_documents(corpus / "annotated/litbank.jsonl.gz"), "")
    # A genre of their own lets the network learn from these rows without adopting their rates.
    shards = sorted(corpus.glob("labelled/*.jsonl.gz"))
    labeled = iter_corpus_rows(read_stored_documents(*shards), "model-labelled")
    sample = list(islice(labeled, _VOCABULARY_ROW_COUNT))
    factors = [row for row, _ in gum.rows + sample]
    vectorizer = IndexVectorizer.fit(factors, list(factors[0]), min_count=_MIN_VALUE_COUNT)
    baseline_row = compute_baseline_row(factors[: len(gum.rows)], vectorizer) | {"text_genre": ""}
    parts = chain(sample, labeled), gum.rows, litbank, gum.originals, gum.twins
    return TrainingData(vectorizer, baseline_row, *(encode_rows(p, vectorizer) for p in parts))


def encode_rows(rows: Iterable[TrainingRow], vectorizer: IndexVectorizer) -> EncodedRows:
    matrices, labels, remaining = [], list[int](), iter(rows)
    while batch := list(islice(remaining, _ENCODING_BATCH_SIZE)):
        matrices.append(vectorizer.transform([factors for factors, _ in batch]))
        labels += (CHOICES.index(label) for _, label in batch)
    return EncodedRows(torch.from_numpy(np.concatenate(matrices)), torch.tensor(labels))


def fit_network(data: TrainingData, settings: Hyperparameters, seed: int) -> FactorNetwork:
    torch.manual_seed(seed)
    network = FactorNetwork(data.vectorizer, data.gum.matrix, len(CHOICES))
    groups: list[dict] = [
        {"params": network.layers.parameters()},
        {"params": [network.embeddings], "eps": settings.embedding_epsilon},
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)
    step_count = int(settings.epochs * len(data.labeled.labels) / settings.labeled_batch_size)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        [settings.learning_rate, settings.embedding_learning_rate],
        step_count,
        pct_start=0.1,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    pair_count = settings.twin_batch_size
    batches = _iter_batches(data, settings, network.factor_dropout)
    for _, (matrix, labels) in zip(trange(step_count, disable=None, leave=False), batches):
        logits = network(matrix)
        originals, twins = logits[-2 * pair_count :].softmax(dim=1).chunk(2)
        loss = torch.nn.functional.cross_entropy(logits[:-pair_count], labels[:-pair_count])
        loss += settings.twin_penalty * (originals - twins).square().sum(dim=1).mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    return network.eval()


def _iter_batches(
    data: TrainingData, settings: Hyperparameters, factor_dropout: Tensor
) -> Iterator[EncodedRows]:
    """Yield random batches that end with originals and then their twins."""
    numeric_count, pair_count = len(data.vectorizer.numeric), settings.twin_batch_size
    genre_column = data.vectorizer.names.index("text_genre")
    labeled_count = settings.labeled_batch_size
    sources = data.labeled, data.gum, data.litbank, data.originals, data.twins
    sizes = labeled_count, settings.gum_batch_size, settings.litbank_batch_size, pair_count
    while True:
        indices = [torch.randint(len(rows.labels), (size,)) for rows, size in zip(sources, sizes)]
        parts = list(zip(sources, [*indices, indices[-1]]))
        matrix = torch.cat([rows.matrix[index] for rows, index in parts])
        is_dropped = torch.rand(len(matrix), len(factor_dropout)) < factor_dropout
        hides_genre = torch.rand(len(matrix)) < settings.genre_dropout
        hides_genre[:labeled_count] = False
        is_dropped[:, genre_column - numeric_count] = hides_genre
        is_dropped[-pair_count:] = is_dropped[-2 * pair_count : -pair_count].clone()
        matrix[:, numeric_count:].masked_fill_(is_dropped, -1)
        yield EncodedRows(matrix, torch.cat([rows.labels[index] for rows, index in parts]))


def create_archive(members: list[onnx.ModelProto], data: TrainingData) -> ModelArchive:
    return ModelArchive.create(
        {"model.onnx": average_models(members).SerializeToString()},
        classes=list(CHOICES),
        columns=asdict(data.vectorizer),
        embedded=True,
        typical=data.baseline_row,
    )
