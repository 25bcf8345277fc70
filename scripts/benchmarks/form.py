"""The form classifier on short passages, and its dependence on the form that was written."""

from random import Random

import numpy as np
from pandas import DataFrame

from spacy_refchoice.classifiers.classifier import Classifier
from spacy_refchoice.document import Document
from spacy_refchoice.linguistics.phrases import CHOICES, Form
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.prediction.datasets import compute_choice_scores
from spacy_refchoice.prediction.form import predict_form_probabilities

from ..training.form.datasets import (
    ParsedText,
    TrainingRow,
    compute_rows,
    compute_twin_rows,
    parse_gold_texts,
)
from ..training.form.variants import remove_predictions, split_into_passages


def build_form_tables(
    golds: list[Document], annotator: Annotator, classifier: Classifier
) -> dict[str, DataFrame]:
    texts, rng = list(parse_gold_texts(golds, annotator)), Random(0)
    rows: dict[str, list[TrainingRow]] = {"documents": [], "passages": []}
    for text in texts:
        rows["documents"] += compute_rows(text.document, text.labels).values()
        for passage in map(remove_predictions, split_into_passages(text.document, rng)):
            annotator.annotate(passage)
            rows["passages"] += compute_rows(passage, text.labels).values()
    scores = [{"input": name, **_score_rows(classifier, part)} for name, part in rows.items()]
    return {"form_lengths": DataFrame(scores), "form_swaps": _build_swap_table(texts, classifier)}


def _predict_rows(classifier: Classifier, rows: list[TrainingRow]) -> np.ndarray:
    return predict_form_probabilities(classifier, [row | {"text_genre": ""} for row, _ in rows])


def _score_rows(classifier: Classifier, rows: list[TrainingRow]) -> dict[str, float]:
    probs, labels = _predict_rows(classifier, rows), [label.value for _, label in rows]
    scores = compute_choice_scores(labels, probs)
    scores["pronoun_bias"] = probs[:, 0].mean() - labels.count(Form.PRONOUN) / len(labels)
    return {"anaphors": len(rows)} | {name: 100 * score for name, score in scores.items()}


def _build_swap_table(texts: list[ParsedText], classifier: Classifier) -> DataFrame:
    """Return the mean drop, in points, in the written form's probability when it is replaced."""
    records = []
    for text in texts:
        originals, twins = compute_rows(text.document, text.labels), compute_twin_rows(text)
        keys = sorted(originals.keys() & twins.keys())
        before, after = (
            _predict_rows(classifier, [rows[key] for key in keys]) for rows in (originals, twins)
        )
        for key, shift in zip(keys, 100 * (before - after)):
            written = text.labels[key]
            records.append({"written": written.value, "shift": shift[CHOICES.index(written)]})
    return DataFrame(records).groupby("written")["shift"].agg(["size", "mean"]).reset_index()
