"""Zero subjects and relative pronouns, which activate a referent without being mentions."""

from typing import NamedTuple

from ..document import Parse
from .pronouns import RELATIVES
from .slots import SUBJECTS, Role, Slot, find_child, find_slot

_SUBJECTLESS = ("conj", "xcomp", "advcl")
_MAX_ANCESTOR_DEPTH = 6


class ZeroOrRelativeAnaphor(NamedTuple):
    """A zero subject, located at its verb, or a relative pronoun."""

    word: int
    form: str
    slot: Slot


def find_zero_and_relative_anaphors(
    parse: Parse, lower: list[str]
) -> dict[int, list[ZeroOrRelativeAnaphor]]:
    """Map each antecedent head to its zero and relative anaphors, in text order."""
    anaphors: dict[int, list[ZeroOrRelativeAnaphor]] = {}
    for word, dep in enumerate(parse.deps):
        if dep == "acl:relcl":
            pronoun = find_child(parse, word, ("nsubj", "nsubj:pass", "obj", "obl"))
            if pronoun is not None and lower[pronoun] in RELATIVES:
                slot = find_slot(parse, lower, pronoun, pronoun + 1)
                anaphors.setdefault(parse.heads[word], []).append(
                    ZeroOrRelativeAnaphor(pronoun, "relative", slot)
                )
        elif dep in _SUBJECTLESS and parse.tags[word].startswith("V"):
            subject = find_understood_subject(parse, word)
            if subject is not None and subject < word and parse.heads[subject] != word:
                slot = Slot(Role.SUBJECT, "nsubj", word, "", False)
                anaphors.setdefault(subject, []).append(ZeroOrRelativeAnaphor(word, "zero", slot))
    return anaphors


def find_understood_subject(parse: Parse, verb: int) -> int | None:
    """Return the subject of `verb`, or its controller if it has no overt subject."""
    for _ in range(_MAX_ANCESTOR_DEPTH):
        subject = find_child(parse, verb, SUBJECTS)
        if subject is not None or parse.deps[verb] not in _SUBJECTLESS:
            return subject
        governor = parse.heads[verb]
        if parse.deps[verb] == "xcomp":
            complement = find_child(parse, governor, ("obj", "iobj"))
            if complement is not None:
                return complement
        # In "it was cut to open it", the controller is the implicit agent.
        if (
            parse.deps[verb] == "advcl"
            and find_child(parse, governor, ("aux:pass", "cop")) is not None
        ):
            return None
        verb = governor
    return None
