"""A classifier over named factors, fitted in scikit-learn and stored and run as ONNX."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np

from ..model_archive import ModelArchive
from .vectorizer import FactorValues, FactorVectorizer, IndexVectorizer, compute_baseline_row

_BATCH_SIZE = 1024


class Classifier:
    """Predicts from its `archive`, which is either loaded or made by `fit`.

    make_estimator: Returns an unfitted estimator with `predict_proba` that skl2onnx converts.
        It is called only by `fit`, so prediction never imports scikit-learn.
    factors: The factors to use; by default, all but `excluded_factors`.
    min_count: A categorical value needs this many training rows to get a column.
    """

    def __init__(
        self,
        make_estimator: Callable[[], Any] | None,
        *,
        factors: Sequence[str] | None = None,
        excluded_factors: Collection[str] = (),
        min_count: int = 20,
        archive: ModelArchive | None = None,
    ) -> None:
        self.make_estimator = make_estimator
        self.factors = factors
        self.excluded_factors = excluded_factors
        self.min_count = min_count
        self.archive = archive

    @property
    def fitted_archive(self) -> ModelArchive:
        if self.archive is None:
            raise ValueError(
                "the classifier has not been fitted: train it with `refchoice train` or"
                " `spacy train`, or use the default one"
            )
        return self.archive

    @property
    def classes(self) -> list[str]:
        return self.fitted_archive.meta["classes"]

    @cached_property
    def vectorizer(self) -> FactorVectorizer:
        meta = self.fitted_archive.meta
        return (IndexVectorizer if meta.get("embedded") else FactorVectorizer)(**meta["columns"])

    def load_archive(self, archive: ModelArchive) -> None:
        self.archive = archive
        vars(self).pop("vectorizer", None)

    def predict_proba(self, rows: Sequence[FactorValues], classes: Sequence[str]) -> np.ndarray:
        """Return one column per name in `classes`; a class absent from training gets zero."""
        if not set(self.classes) <= set(classes):
            raise ValueError(
                f"the classifier was fitted for another task: its classes are {self.classes},"
                f" not {list(map(str, classes))}"
            )
        probs = np.zeros((len(rows), len(classes)))
        class_indices = [classes.index(name) for name in self.classes]
        for start in range(0, len(rows), _BATCH_SIZE):
            batch = slice(start, start + _BATCH_SIZE)
            probs[batch, class_indices] = self.predict_matrix(
                self.vectorizer.transform(rows[batch])
            )
        return probs

    def predict_matrix(self, matrix: np.ndarray) -> np.ndarray:
        """Return the probabilities of `self.classes` for the vectorizer's output."""
        session = self.fitted_archive.get_session("model")
        return session.run(["probabilities"], {"factors": matrix})[0]

    def fit_vectorizer(
        self, rows: Sequence[FactorValues], labels: Sequence[str]
    ) -> FactorVectorizer:
        if len(set(labels)) < 2:
            found = f"only {len(labels)} of class '{labels[0]}'" if labels else "none"
            raise ValueError(
                f"fitting needs usable anaphors of two classes; the corpus has {found}"
            )
        if unknown := sorted(set(self.factors or ()) - rows[0].keys()):
            raise ValueError(f"this task has no factor '{unknown[0]}'")
        # A small corpus would otherwise lose every category.
        min_count = min(self.min_count, 1 + len(rows) // 50)
        names = self.factors or [name for name in rows[0] if name not in self.excluded_factors]
        return FactorVectorizer.fit(rows, names, min_count=min_count)

    def fit_estimator(
        self, rows: Sequence[FactorValues], labels: Sequence[str]
    ) -> tuple[Any, FactorVectorizer]:
        """Fit without exporting to ONNX, so that the caller can inspect the estimator."""
        if self.make_estimator is None:
            raise ValueError("a classifier loaded from a directory cannot be refitted")
        vectorizer = self.fit_vectorizer(rows, labels)
        matrix = vectorizer.transform(rows)
        return self.make_estimator().fit(matrix, np.array(labels, dtype=str)), vectorizer

    def fit(self, rows: Sequence[FactorValues], labels: Sequence[str]) -> None:
        from .onnx_export import export_estimator

        estimator, vectorizer = self.fit_estimator(rows, labels)
        matrix = vectorizer.transform(rows[:: 1 + len(rows) // _BATCH_SIZE])
        self.load_archive(
            ModelArchive.create(
                {"model.onnx": export_estimator(estimator, matrix)},
                classes=estimator.classes_.tolist(),
                columns=asdict(vectorizer),
                typical=compute_baseline_row(rows, vectorizer),
            )
        )
