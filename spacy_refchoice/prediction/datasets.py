"""The instances of many documents as rows and labels, and a classifier's scores on them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ..classifiers.classifier import Classifier
from ..classifiers.vectorizer import FactorValues
from ..linguistics.phrases import CHOICES, Form
from .agreement import NOTIONAL, AgreementInstance, predict_notional_probabilities
from .form import FULL, FormInstance, predict_form_probabilities
from .instances import Instances


class Task(StrEnum):
    CHOICE = "choice"
    NOTIONAL = "notional"


@dataclass
class Dataset:
    rows: list[FactorValues] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    #: The index of each row's document, so that no fold splits a document.
    documents: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, other: "Dataset") -> "Dataset":
        return Dataset(
            self.rows + other.rows, self.labels + other.labels, self.documents + other.documents
        )

    def select(self, indices: Iterable[int]) -> "Dataset":
        selected = list(indices)
        rows, labels = [self.rows[i] for i in selected], [self.labels[i] for i in selected]
        return Dataset(rows, labels, [self.documents[i] for i in selected])

    def to_two_way(self) -> "Dataset":
        labels = [label if label == Form.PRONOUN else FULL for label in self.labels]
        return Dataset(self.rows, labels, self.documents)


def get_labeled_instances(
    instances: Instances, task: Task
) -> list[tuple[FormInstance | AgreementInstance, str]]:
    """Return (instance, label) pairs. Choices with `Form.OTHER` have no label."""
    if task is Task.NOTIONAL:
        return [(instance, instance.label) for instance in instances.agreement]
    return [
        (instance, instance.anaphor.form.value)
        for instance in instances.choices
        if instance.anaphor.form in CHOICES
    ]


def collect_dataset(documents: Iterable[Instances], task: Task) -> Dataset:
    dataset = Dataset()
    for doc_index, instances in enumerate(documents):
        for instance, label in get_labeled_instances(instances, task):
            dataset.rows.append(instance.factors)
            dataset.labels.append(label)
            dataset.documents.append(doc_index)
    return dataset


def score_classifiers(
    documents: list[Instances], form: Classifier, agreement: Classifier
) -> dict[str, float]:
    """Return the scores of both classifiers, for each task that has instances."""
    scores: dict[str, float] = {}
    if choices := collect_dataset(documents, Task.CHOICE):
        scores |= compute_choice_scores(
            choices.labels, predict_form_probabilities(form, choices.rows)
        )
    if pairs := collect_dataset(documents, Task.NOTIONAL):
        scores |= compute_notional_scores(
            pairs.labels, predict_notional_probabilities(agreement, pairs.rows)
        )
    return scores


def compute_choice_scores(labels: list[str], probs: np.ndarray) -> dict[str, float]:
    gold = np.array([CHOICES.index(Form(label)) for label in labels])
    is_pronoun, pronoun = gold == 0, probs[:, 0]
    return {
        "two_way": float(np.mean((pronoun > 0.5) == is_pronoun)),
        "three_way": float(np.mean(probs.argmax(axis=1) == gold)),
        "calibration_error": compute_calibration_error(is_pronoun, pronoun),
    }


def compute_notional_scores(labels: list[str], probs: np.ndarray) -> dict[str, float]:
    from sklearn.metrics import average_precision_score

    gold = np.array(labels) == NOTIONAL
    scores = {"notional_accuracy": float(np.mean((probs > 0.5) == gold))}
    if gold.any():
        scores["notional_ap"] = float(average_precision_score(gold, probs))
    return scores


def compute_calibration_error(gold: np.ndarray, probs: np.ndarray) -> float:
    """Return the expected calibration error, in ten bins."""
    bin_errors = np.bincount((probs * 10).astype(int).clip(max=9), weights=probs - gold)
    return float(np.abs(bin_errors).sum() / len(gold))
