"""Bridging: a new referent that depends on an earlier one, as in "the car ... the brakes"."""

from collections.abc import Iterator
from typing import NamedTuple

from ..classifiers.classifier import Classifier
from ..document import Document
from ..linguistics.phrases import Phrase
from .bridging_features import BridgingFeatureExtractor, classify_cue, is_part_of
from .link_scoring import score_candidates

# Tuned on GUM dev and a held-out fifth of train. Training samples the negative pairs, so a score
# is higher than the probability of a link.
_MIN_SCORE = 0.4


class BridgingLink(NamedTuple):
    #: Mention indices.
    anaphor: int
    antecedent: int
    kind: str


def find_bridges(
    document: Document, phrases: list[Phrase], classifier: Classifier
) -> Iterator[BridgingLink]:
    """Yield at most one link for each chain-initial noun phrase, in text order."""
    candidates = BridgingFeatureExtractor(document, phrases).iter_candidates()
    for anaphor, ranked in score_candidates(classifier, candidates):
        antecedent, score = ranked[0]
        if score > _MIN_SCORE:
            kind = _classify_relation(document, phrases[anaphor], phrases[antecedent])
            yield BridgingLink(anaphor, antecedent, kind)


def _classify_relation(document: Document, anaphor: Phrase, antecedent: Phrase) -> str:
    cue = classify_cue(document, anaphor)
    if cue == "comparative":
        return "comparison"
    if is_part_of(anaphor.lemma, {antecedent.lemma}):
        return "part"
    is_same_type = anaphor.mention.entity_type == antecedent.mention.entity_type
    if anaphor.lemma == antecedent.lemma or (is_same_type and antecedent.plural):
        return "set"
    return "association"
