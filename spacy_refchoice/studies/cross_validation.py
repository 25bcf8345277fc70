"""Cross-validation of classifiers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
from joblib import Parallel, delayed
from sklearn import config_context
from sklearn.model_selection import GroupKFold, KFold
from tqdm import tqdm

from ..classifiers.classifier import Classifier
from ..prediction.datasets import Dataset

Key = TypeVar("Key")


class Run(NamedTuple):
    """One classifier to cross-validate on one dataset."""

    classifier: Classifier
    dataset: Dataset
    #: The classes to predict, in column order.
    classes: Sequence[str]
    #: Rows that are added to the training side of every fold.
    extra: Dataset | None = None


@dataclass(frozen=True)
class Folds:
    """by_document: Keep each document in one fold, so that no chain is in training and test."""

    fold_count: int = 10
    by_document: bool = True
    n_process: int = 1

    def assign_folds(self, dataset: Dataset) -> np.ndarray:
        """Return the index of the fold in which each row is tested."""
        group_count = len(set(dataset.documents)) if self.by_document else len(dataset)
        if group_count < 2:
            raise ValueError(
                "folds by document need cases in two documents: disable by-document folds"
            )
        fold_count, folds = min(self.fold_count, group_count), np.zeros(len(dataset), dtype=int)
        if self.by_document:
            splits = GroupKFold(fold_count).split(folds, groups=dataset.documents)
        else:
            splits = KFold(fold_count, shuffle=True, random_state=0).split(folds)
        for fold, (_, test) in enumerate(splits):
            folds[test] = fold
        return folds

    def predict(self, runs: Mapping[Key, Run]) -> dict[Key, np.ndarray]:
        """Return each run's out-of-fold probabilities, showing one progress bar for all fits."""
        folds = {key: self.assign_folds(run.dataset) for key, run in runs.items()}
        tests = [(key, fold) for key in runs for fold in range(folds[key].max() + 1)]
        jobs = (job for key, run in runs.items() for job in _make_jobs(run, folds[key]))
        results = Parallel(self.n_process, return_as="generator")(jobs)
        probs = {key: np.zeros((len(run.dataset), len(run.classes))) for key, run in runs.items()}
        progress = tqdm(results, "cross-validation", len(tests), disable=None, leave=False)
        for result, (key, fold) in zip(progress, tests):
            probs[key][folds[key] == fold] = result
        return probs


def _make_jobs(run: Run, folds: np.ndarray) -> list[Callable]:
    dataset = run.dataset + run.extra if run.extra else run.dataset
    vectorizer = run.classifier.fit_vectorizer(dataset.rows, dataset.labels)
    matrix, labels = vectorizer.transform(dataset.rows), np.array(dataset.labels)
    folds = np.pad(folds, (0, len(dataset) - len(folds)), constant_values=-1)
    make_estimator = run.classifier.make_estimator
    return [
        delayed(_predict_fold)(make_estimator, matrix, labels, folds == fold, list(run.classes))
        for fold in range(folds.max() + 1)
    ]


def _predict_fold(
    make_estimator: Callable,
    matrix: np.ndarray,
    labels: np.ndarray,
    is_test: np.ndarray,
    classes: list[str],
) -> np.ndarray:
    # Ensembles sort and compare the labels for each member, which is slow for strings.
    training_classes, targets = np.unique(labels[~is_test], return_inverse=True)
    class_indices = [classes.index(label) for label in training_classes]
    probs = np.zeros((is_test.sum(), len(classes)))
    if len(training_classes) == 1:
        probs[:, class_indices] = 1
        return probs
    with config_context(assume_finite=True, skip_parameter_validation=True):
        estimator = make_estimator().fit(matrix[~is_test], targets)
        probs[:, class_indices] = estimator.predict_proba(matrix[is_test])
    return probs
