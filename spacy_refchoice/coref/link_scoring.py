"""Applies the small link classifiers: for split antecedents, bridging and the OntoNotes scheme."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from ..classifiers.classifier import Classifier
from ..classifiers.vectorizer import FactorValues
from ..model_archive import MODEL_DIRECTORY, ModelArchive

CLASSES = ("unlinked", "linked")
#: An anaphor's mention index, and the features of each candidate antecedent by mention index.
Candidates = tuple[int, dict[int, FactorValues]]
_BATCH_SIZE = 128


@cache
def load_link_classifier(name: str) -> Classifier:
    return Classifier(None, archive=ModelArchive(MODEL_DIRECTORY / name))


def score_candidates(
    classifier: Classifier, candidates: Iterable[Candidates]
) -> Iterator[tuple[int, list[tuple[int, float]]]]:
    """Yield each anaphor with its (antecedent, probability) pairs, most probable first."""
    iterator = iter(candidates)
    while batch := list(islice(iterator, _BATCH_SIZE)):
        rows = [row for _, antecedents in batch for row in antecedents.values()]
        probs = iter(classifier.predict_proba(rows, CLASSES)[:, 1].tolist())
        for anaphor, antecedents in batch:
            yield anaphor, sorted(zip(antecedents, probs), key=lambda pair: -pair[1])
