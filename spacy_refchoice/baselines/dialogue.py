"""Features for abstract anaphora, after Byron (2002), and Strube and Müller (2003)."""

import math
from collections import Counter

from ..linguistics.lexicon import lemmatize_word
from ..linguistics.slots import Role
from .candidates import CandidateSet

_ABSTRACT_SUBJECT_PREDICATES = frozenset(
    "right wrong true false correct sure fine okay possible likely obvious why because how lie"
    " happen mean cause matter strike turn".split()
)
_ABSTRACT_OBJECT_PREDICATES = frozenset(
    "say think know believe do mean hope guess doubt deny admit".split()
)


def requires_abstract_antecedent(candidate_set: CandidateSet, i: int) -> bool:
    """Return whether "it", "this" or "that" fills an argument that selects a proposition."""
    phrase, parse = candidate_set.phrases[i], candidate_set.parse
    if phrase.lemma not in ("it", "this", "that"):
        return False
    governor = phrase.slot.governor
    predicate = lemmatize_word(candidate_set.words.lower[governor], parse.tags[governor])
    if phrase.slot.role is Role.SUBJECT:
        return predicate in _ABSTRACT_SUBJECT_PREDICATES
    return phrase.slot.role is Role.DIRECT_OBJECT and predicate in _ABSTRACT_OBJECT_PREDICATES


def compute_information_content(candidate_set: CandidateSet) -> list[float]:
    """Return each mention's mean word surprisal under the document's unigram distribution."""
    lower = candidate_set.words.lower
    surprisal = {word: math.log(len(lower) / count) for word, count in Counter(lower).items()}
    return [
        sum(map(surprisal.__getitem__, lower[m.start : m.end])) / (m.end - m.start)
        for m in candidate_set.mentions
    ]
