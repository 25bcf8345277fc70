"""The scores that `nlp.evaluate` and `spacy evaluate --spans-key ref` report."""

from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..classifiers.classifier import Classifier
from ..coref.scorer import METRICS, compute_chain_scores
from ..document import Document, Mention
from ..prediction.agreement import NOTIONAL, STRICT, predict_notional_probabilities
from ..prediction.datasets import Task, collect_dataset
from ..prediction.form import predict_form_probabilities
from ..prediction.instances import Instances
from .doc_reader import read_document
from .tables import FORMS

# `spacy evaluate` prints only spaCy's own keys. Of those, only the span keys take a custom name.
_SPANS_PREFIX = "spans_ref"
PER_TYPE_KEY = f"{_SPANS_PREFIX}_per_type"


def score_predicted_chains(pairs: list[tuple[Document, Doc]]) -> dict[str, Any]:
    """Score (parsed gold document, annotated Doc) pairs. Docs with given chains are skipped."""
    documents = ((gold, read_document(doc)) for gold, doc in pairs)
    aligned = [(gold, _align_mentions(d, gold.words.text)) for gold, d in documents if d.predicted]
    if not aligned:
        return {}
    per_type = dict(zip(METRICS, map(_make_prf, compute_chain_scores(aligned).tolist())))
    return {
        **{f"ref_{metric}_f1": scores["f"] for metric, scores in per_type.items()},
        **{f"{_SPANS_PREFIX}_{name}": value for name, value in per_type["conll"].items()},
        PER_TYPE_KEY: per_type,
    }


def _align_mentions(predicted: Document, gold_text: str) -> list[Mention]:
    """Return the mentions with offsets into `gold_text`, which may differ in whitespace."""
    mentions, text = predicted.mentions or [], predicted.words.text
    if text == gold_text:
        return mentions
    source, target = ([i for i, c in enumerate(t) if not c.isspace()] for t in (text, gold_text))
    if len(source) != len(target):
        raise ValueError("example.predicted and example.reference have different texts")
    offsets = dict(zip(source, target))
    return [
        replace(m, start_char=offsets[m.start_char], end_char=offsets[m.end_char - 1] + 1)
        for m in mentions
    ]


def score_classes(
    instances: list[Instances], form: Classifier, agreement: Classifier
) -> dict[str, dict[str, float]]:
    """Return the precision, recall and F1 of each form and each kind of agreement."""
    scores: dict[str, dict[str, float]] = {}
    if choices := collect_dataset(instances, Task.CHOICE):
        indices = predict_form_probabilities(form, choices.rows).argmax(axis=1)
        scores |= _score_labels(choices.labels, indices, FORMS)
    if pairs := collect_dataset(instances, Task.NOTIONAL):
        is_notional = predict_notional_probabilities(agreement, pairs.rows) > 0.5
        scores |= _score_labels(pairs.labels, is_notional.astype(int), [STRICT, NOTIONAL])
    return scores


def _score_labels(
    gold: list[str], predicted_indices: np.ndarray, classes: list[str]
) -> dict[str, dict[str, float]]:
    from sklearn.metrics import precision_recall_fscore_support

    predicted = np.take(classes, predicted_indices)
    scores = precision_recall_fscore_support(gold, predicted, labels=classes, zero_division=0)
    return dict(zip(classes, map(_make_prf, np.transpose(scores[:3]).tolist())))


def _make_prf(values: list[float]) -> dict[str, float]:
    return dict(zip("prf", values))
