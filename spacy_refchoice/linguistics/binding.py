"""Binding relations between a phrase and an earlier phrase in the same sentence."""

from collections.abc import Container
from enum import StrEnum

from ..document import Parse
from .phrases import Phrase
from .slots import Role, Slot
from .zero_anaphora import find_understood_subject

_MAX_DEPTH = 8
_CLAUSES = frozenset(("advcl", "acl", "acl:relcl", "ccomp", "csubj", "parataxis", "conj", "ROOT"))


class Binding(StrEnum):
    #: The earlier phrase is the subject of the verb whose object the later one is.
    COARGUMENT = "coargument"
    #: The later phrase is a possessor within the clause of that subject.
    POSSESSOR = "possessor"
    #: It is anywhere else within that subject's clause.
    CLAUSE = "clause"
    #: It is in a clause below that subject's.
    SUBORDINATE = "subordinate"
    #: It is a predicate of the earlier phrase, or in apposition to it.
    EQUATED = "equated"
    FREE = "free"


#: The relations that require a pronoun.
BOUND = (Binding.COARGUMENT, Binding.POSSESSOR)


def get_binding(parse: Parse, earlier_head: int, earlier: Slot, later: Slot) -> Binding:
    if later.function == "appos" and later.governor == earlier_head:
        return Binding.EQUATED
    if earlier.role is not Role.SUBJECT or earlier.is_conjunct:
        return Binding.FREE
    if later.function == "predicate" and parse.heads[later.governor] == earlier.governor:
        return Binding.EQUATED
    if is_subject_of_governor(earlier, later) and later.function in ("obj", "iobj"):
        return Binding.COARGUMENT
    word, crossed = later.governor, False
    for _ in range(_MAX_DEPTH):
        if word == earlier.governor:
            if crossed:
                return Binding.SUBORDINATE
            return Binding.POSSESSOR if later.role is Role.S_GENITIVE else Binding.CLAUSE
        crossed |= parse.deps[word] in _CLAUSES
        word = parse.heads[word]
    return Binding.FREE


def is_subject_of_governor(subject: Slot, dependent: Slot) -> bool:
    """Return whether `subject` is the subject, and `dependent` a non-subject, of one governor."""
    return (
        subject.role is Role.SUBJECT
        and dependent.role is not Role.SUBJECT
        and subject.governor == dependent.governor
    )


def violates_binding(phrase: Phrase, subject: int | None, heads: Container[int]) -> bool:
    """Return whether `phrase` is not reflexive, yet would corefer with its local `subject`.

    heads: The head words of the referent's mentions.
    """
    return not phrase.is_reflexive and subject in heads


def find_local_subject(parse: Parse, phrase: Phrase) -> int | None:
    """Return the subject that an object `phrase` can corefer with only as a reflexive."""
    if phrase.slot.role not in (Role.DIRECT_OBJECT, Role.INDIRECT_OBJECT) or phrase.person != 3:
        return None
    return find_understood_subject(parse, phrase.slot.governor)
