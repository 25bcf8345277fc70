"""Fits the clarity scorer of `check` on the ratings and on writers' edits."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import srsly
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.tokens import Doc

from spacy_refchoice import markdown_doc, restructuredtext_doc
from spacy_refchoice.editing.rules.document_index import DocumentIndex
from spacy_refchoice.editing.rules.features import (
    Features,
    extract_demonstrative_features,
    extract_pronoun_features,
)
from spacy_refchoice.editing.rules.scorer import INTERCEPT, Weights
from spacy_refchoice.model_archive import ModelArchive

MAX_RATING = 2
#: The regression's target for each rating. A writer's edit counts as the highest.
_TARGETS = np.array([0, 0.4, 1])
_EDIT_SAMPLE_WEIGHT = 4
_INVERSE_REGULARIZATION = 0.01
#: Limits the scaling of a rare binary feature.
_MIN_FEATURE_SCALE = 0.3
# Writers of technical documentation replace far more pronouns than editors of other prose query,
# so each register has its own threshold: the fraction of its acceptable words that score above 0.5.
_RATES_NEAR_CODE = {"pronoun": 0.046, "demonstrative": 0.09}
_RATE_ELSEWHERE = 0.002
_DOC_FACTORIES = {"markdown": markdown_doc, "rst": restructuredtext_doc}


@dataclass
class Passage:
    doc: Doc
    #: The source document. Cross-validation keeps its passages in one fold.
    file: str
    #: By character offset. In an edited passage, every other word counts as rated 0.
    ratings: dict[int, int]
    #: The kind of edit, or "" for a rated passage.
    edit_kind: str = ""


@dataclass
class Instance:
    kind: str
    features: Features
    rating: int
    passage: Passage


class MissingSourceError(Exception):
    """The sources lack a rated document or the edits. Neither has a download."""


def read_passages(nlp: Language, ratings: Path, sources: Path) -> list[Passage]:
    """Return the rated and the edited passages, annotated by `nlp`."""
    edits = sources / "edits" / "dev.jsonl"
    if not edits.is_file():
        raise MissingSourceError(f"{edits} is missing, and has no download")
    return [
        *_read_rated_passages(nlp, ratings, sources / "raw"),
        *_read_edited_passages(nlp, edits),
    ]


def _read_rated_passages(nlp: Language, path: Path, raw_directory: Path) -> Iterator[Passage]:
    passages: dict[tuple[str, str, int, int], dict[int, int]] = defaultdict(dict)
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            start, end = int(row["passage_start"]), int(row["passage_end"])
            key = row["source"], row["document_id"], start, end
            passages[key][int(row["start"]) - start] = int(row["rating"])
    source_paths = {source: raw_directory / f"{source}.jsonl.gz" for source, *_ in passages}
    texts = {
        (source, record["id"]): record["text"]
        for source, source_path in source_paths.items()
        if source_path.is_file()
        for record in srsly.read_gzip_jsonl(source_path)
    }
    if missing := {key[:2] for key in passages} - texts.keys():
        source, document_id = min(missing)
        raise MissingSourceError(
            f"the rated document {document_id!r} is not in {source_paths[source]}, "
            "which has no download"
        )
    for (source, document_id, start, end), ratings in passages.items():
        yield Passage(nlp(texts[source, document_id][start:end]), document_id, ratings)


def _read_edited_passages(nlp: Language, path: Path) -> Iterator[Passage]:
    for row in srsly.read_jsonl(path):
        make_doc = _DOC_FACTORIES.get(row["markup"], Language.make_doc)
        file = row["source"].rpartition(":")[2]
        yield Passage(
            nlp(make_doc(nlp, row["text"])), file, {row["start"]: MAX_RATING}, row["kind"]
        )


def extract_instances(passages: list[Passage]) -> Iterator[Instance]:
    for passage in passages:
        index = DocumentIndex(passage.doc)
        targets = [
            *(
                ("pronoun", p.head, extract_pronoun_features(index, i))
                for i, p in index.pronouns.items()
            ),
            *(
                ("demonstrative", w, extract_demonstrative_features(index, w))
                for w in index.demonstratives
            ),
        ]
        for kind, word, features in targets:
            offset = index.words.starts[word]
            if passage.edit_kind or offset in passage.ratings:
                yield Instance(kind, features, passage.ratings.get(offset, 0), passage)


def fit_weights(instances: list[Instance]) -> Weights:
    return {
        kind: _fit_regression([i for i in instances if i.kind == kind], rate_near_code)
        for kind, rate_near_code in _RATES_NEAR_CODE.items()
    }


def _fit_regression(instances: list[Instance], rate_near_code: float) -> dict[str, float]:
    vectorizer = DictVectorizer(sparse=False)
    matrix = vectorizer.fit_transform([instance.features for instance in instances])
    scales = np.maximum(matrix.std(axis=0), _MIN_FEATURE_SCALE)
    targets = _TARGETS[[instance.rating for instance in instances]]
    is_edited = np.array([bool(instance.passage.edit_kind) for instance in instances])
    sample_weights = np.where(is_edited, _EDIT_SAMPLE_WEIGHT, 1)
    # A fractional target is one positive and one negative row, weighted by it.
    regression = LogisticRegression(C=_INVERSE_REGULARIZATION, solver="newton-cholesky").fit(
        np.tile(matrix / scales, (2, 1)),
        np.repeat([1, 0], len(matrix)),
        sample_weight=np.concatenate([targets * sample_weights, (1 - targets) * sample_weights]),
    )
    coefficients = regression.coef_[0] / scales
    log_odds, is_acceptable = matrix @ coefficients, targets < 1
    is_near_code = matrix[:, vectorizer.vocabulary_["near_code"]] > 0
    code_threshold = np.quantile(log_odds[is_acceptable & is_near_code], 1 - rate_near_code)
    threshold = np.quantile(log_odds[is_acceptable & ~is_near_code], 1 - _RATE_ELSEWHERE)
    weights = dict(zip(vectorizer.feature_names_, coefficients)) | {INTERCEPT: -threshold}
    weights["near_code"] += threshold - code_threshold
    return {name: round(float(weight), 4) for name, weight in weights.items()}


def train_clarity_scorer(passages: list[Passage], output: Path) -> None:
    weights = fit_weights(list(extract_instances(passages)))
    ModelArchive.create({}, weights=weights).write(output / "clarity")
