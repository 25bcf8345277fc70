"""Trains the shipped agreement classifier on GUM and on model-labelled text."""

from pathlib import Path

import spacy

from spacy_refchoice.classifiers.classifier import Classifier
from spacy_refchoice.linguistics.phrases import read_phrases
from spacy_refchoice.prediction.agreement import make_agreement_instance
from spacy_refchoice.prediction.context import Context
from spacy_refchoice.prediction.datasets import Dataset, Task, collect_dataset
from spacy_refchoice.prediction.instances import Instances
from spacy_refchoice.prediction.registry import METHODS

from .classifiers import extract_predicted_instances, set_genre
from .corpora import read_documents
from .corpus.document_store import read_stored_documents

_MIN_CONFIDENCE = 0.5
# Their pronouns were chosen by a template or a puzzle's design, not by a writer.
_CONSTRUCTED_SOURCES = ("templates", "winogrande")


def train_agreement_classifier(corpus: Path, output_directory: Path) -> None:
    classifier = fit_agreement_classifier(read_gold_pairs(corpus), read_weak_pairs(corpus))
    classifier.fitted_archive.write(output_directory)


def fit_agreement_classifier(gold_pairs: Dataset, weak_pairs: Dataset) -> Classifier:
    """The gold pairs count twice: with their genre, and without one, as most input has none."""
    dataset = gold_pairs + set_genre(gold_pairs, "") + weak_pairs
    classifier = METHODS[Task.NOTIONAL]["default"]()
    classifier.fit(dataset.rows, dataset.labels)
    return classifier


def read_gold_pairs(corpus: Path) -> Dataset:
    """Return the pairs of GUM train's chains, with factors from the encoder's parse."""
    documents = read_documents(corpus / "train.spacy")
    return collect_dataset(extract_predicted_instances(documents, spacy.blank("en")), Task.NOTIONAL)


def read_weak_pairs(corpus: Path) -> Dataset:
    """A genre of their own lets a model learn from these pairs without adopting their rates."""
    instances = Instances()
    for document in read_stored_documents(*sorted((corpus / "labelled").glob("*.jsonl.gz"))):
        if document.name in _CONSTRUCTED_SOURCES:
            continue
        context = Context(document)
        for index, anaphor in context.iter_anaphors(read_phrases(document)):
            if anaphor.mention.confidence > _MIN_CONFIDENCE and (
                pair := make_agreement_instance(context, index, anaphor)
            ):
                instances.agreement.append(pair)
    return set_genre(collect_dataset([instances], Task.NOTIONAL), "model-labelled")
