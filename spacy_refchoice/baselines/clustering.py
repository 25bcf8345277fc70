"""Coreference as clustering, after Cardie and Wagstaff (1999)."""

import math
from collections import defaultdict

from ..document import Document, Mention
from ..encoder.inference import EncoderOutput
from ..linguistics.phrases import Form
from .candidates import CandidateSet
from .pair_features import PairFeatureExtractor

_RADIUS = 4.0
_WORDS_WEIGHT, _HEAD_WEIGHT, _POSITION_WEIGHT = 10.0, 1.0, 5.0
# The paper normalizes position by document length, which merges all mentions of a long document.
_POSITION_SCALE = 24
_MAX_CHECKED_MEMBERS = 8


def resolve_clustering(document: Document, encoder_output: EncoderOutput) -> list[Mention]:
    candidate_set = CandidateSet.from_encoder_output(document, encoder_output)
    members: dict[int, list[int]] = defaultdict(list)
    for anaphor, earlier in PairFeatureExtractor(candidate_set).iter_candidates():
        for antecedent in earlier:
            cluster = members[candidate_set.get_chain_id(antecedent)][-_MAX_CHECKED_MEMBERS:]
            distance = compute_distance(candidate_set, anaphor, antecedent)
            if distance < _RADIUS and all(
                _are_compatible(candidate_set, anaphor, member) for member in cluster
            ):
                candidate_set.link_mention(
                    anaphor, antecedent, f"distance {distance:.1f}, within the radius {_RADIUS:g}"
                )
                break
        members[candidate_set.get_chain_id(anaphor)].append(anaphor)
    return candidate_set.mentions


def compute_distance(candidate_set: CandidateSet, anaphor: int, antecedent: int) -> float:
    phrase, other = candidate_set.phrases[anaphor], candidate_set.phrases[antecedent]
    if not _are_compatible(candidate_set, anaphor, antecedent) or not candidate_set.can_bind(
        anaphor, antecedent
    ):
        return math.inf
    words, other_words = (
        set(candidate_set.content_words[anaphor]),
        set(candidate_set.content_words[antecedent]),
    )
    is_apposition = phrase.slot.function == "appos" and phrase.slot.governor == other.head
    if is_apposition or (phrase.lemma == other.lemma and words <= other_words):
        return -math.inf
    total = (
        _HEAD_WEIGHT * (phrase.lemma != other.lemma)
        + _POSITION_WEIGHT * (anaphor - antecedent) / _POSITION_SCALE
    )
    if not phrase.pronoun:
        total += _WORDS_WEIGHT * (
            1 - len(words & other_words) / max(len(words), len(other_words), 1)
        )
        total += _RADIUS * (other.pronoun is not None or phrase.form is Form.OTHER)
    return total


def _are_compatible(candidate_set: CandidateSet, first: int, second: int) -> bool:
    a, b = candidate_set.phrases[first], candidate_set.phrases[second]
    if a.kind is b.kind is Form.NAME and set(candidate_set.content_words[first]).isdisjoint(
        candidate_set.content_words[second]
    ):
        return False
    is_similar = a.lemma == b.lemma or a.mention.entity_type == b.mention.entity_type
    return is_similar and candidate_set.agrees_with(first, second)
