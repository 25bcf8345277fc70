"""Co-training of the mention-pair model (Blum and Mitchell 1998), and its learning curve."""

from typing import Any

import numpy as np
from pandas import DataFrame
from sklearn.metrics import average_precision_score, f1_score

from spacy_refchoice.baselines.mention_pair import CLASSES
from spacy_refchoice.classifiers.estimators import build_logistic_regression
from spacy_refchoice.classifiers.vectorizer import FactorVectorizer
from spacy_refchoice.prediction.datasets import Dataset

_SIZES = (100, 300, 1000, 3000)
_POOL_SIZE = 8000
_ITERATION_COUNT, _PAIRS_PER_ITERATION = 10, 200
_TYPES = {
    "pronouns": ("pronoun", "it"),
    "names": ("name",),
    "definite phrases": ("the_description",),
}


def compute_learning_curve(train: Dataset, test: Dataset) -> DataFrame:
    """F1 on pairs, trained apart for each type of anaphor, with and without unlabelled pairs."""
    rows, rng = [], np.random.default_rng(0)
    for name, kinds in _TYPES.items():
        labeled, held_out = (
            d.select(i for i, row in enumerate(d.rows) if str(row["kinds"]).split()[0] in kinds)
            for d in (train, test)
        )
        labeled = labeled.select(rng.permutation(len(labeled))[: max(_SIZES) + _POOL_SIZE].tolist())
        vectorizer = FactorVectorizer.fit(labeled.rows, list(labeled.rows[0]), min_count=20)
        (x, y), (test_x, test_y) = (
            (vectorizer.transform(d.rows), np.array(d.labels) == CLASSES[1])
            for d in (labeled, held_out)
        )
        for size in (size for size in _SIZES if 0 < y[:size].sum() < min(size, len(y))):
            views = split_views(x[:size], y[:size], vectorizer)
            models = (
                _fit_model(x[:size], y[:size]),
                _fit_model(*run_cotraining(x[:size], y[:size], x[max(_SIZES) :], views)),
            )
            rows.append(
                (name, size, *(100 * f1_score(test_y, model.predict(test_x)) for model in models))
            )
    return DataFrame(rows, columns=["anaphors", "labelled pairs", "supervised F1", "co-trained F1"])


def _fit_model(x: np.ndarray, y: np.ndarray) -> Any:
    return build_logistic_regression().fit(x, y)


def split_views(x: np.ndarray, y: np.ndarray, vectorizer: FactorVectorizer) -> list[np.ndarray]:
    """Two sets of columns: features are ranked by how each does alone, and dealt in turn."""
    factors = np.array([factor for factor, _ in vectorizer.labels])

    def score_factor(factor: str) -> float:
        factor_columns = x[:, factors == factor]
        return average_precision_score(
            y, _fit_model(factor_columns, y).predict_proba(factor_columns)[:, 1]
        )

    ranked = sorted(dict.fromkeys(factors), key=score_factor, reverse=True)
    return [np.isin(factors, ranked[first::2]) for first in (0, 1)]


def run_cotraining(
    x: np.ndarray, y: np.ndarray, pool: np.ndarray, views: list[np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    """The labelled pairs, and those from the pool on which both views agree most firmly."""
    positive_count = max(1, round(_PAIRS_PER_ITERATION * y.mean()))
    for _ in range(min(_ITERATION_COUNT, len(pool) // _PAIRS_PER_ITERATION)):
        probs = np.array(
            [_fit_model(x[:, view], y).predict_proba(pool[:, view])[:, 1] for view in views]
        )
        same = np.argsort(-probs.min(axis=0))[:positive_count]
        different = np.setdiff1d(
            np.argsort(probs.max(axis=0))[: _PAIRS_PER_ITERATION - positive_count], same
        )
        x = np.concatenate([x, pool[same], pool[different]])
        y = np.concatenate([y, np.ones(len(same), bool), np.zeros(len(different), bool)])
        pool = np.delete(pool, np.concatenate([same, different]), axis=0)
    return x, y
