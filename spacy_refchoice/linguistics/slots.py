"""The syntactic position of a phrase in its clause, independent of the phrase's words."""

from enum import StrEnum
from typing import NamedTuple

from ..document import Parse


class Role(StrEnum):
    """The grammatical roles of Kibrik et al. (2016)."""

    SUBJECT = "subject"
    DIRECT_OBJECT = "direct_object"
    INDIRECT_OBJECT = "indirect_object"
    OBLIQUE = "oblique"
    ATTRIBUTE = "attribute"
    S_GENITIVE = "s_genitive"
    OF_GENITIVE = "of_genitive"
    POSTPOSITIVE = "postpositive"
    OTHER = "other"


SUBJECTS = frozenset(("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass", "expl"))
_ROLES = {
    **dict.fromkeys(SUBJECTS, Role.SUBJECT),
    **dict.fromkeys(("obl", "obl:agent"), Role.OBLIQUE),
    **dict.fromkeys(("compound", "amod", "nmod:desc"), Role.ATTRIBUTE),
    **dict.fromkeys(("nmod", "appos", "nmod:unmarked"), Role.POSTPOSITIVE),
    "obj": Role.DIRECT_OBJECT,
    "iobj": Role.INDIRECT_OBJECT,
    "nmod:poss": Role.S_GENITIVE,
}
_MAX_ANCESTOR_DEPTH = 8


class Slot(NamedTuple):
    role: Role
    #: The UD relation; "predicate" after a copula.
    function: str
    governor: int
    preposition: str
    #: Whether the phrase is one member of a coordination.
    is_conjunct: bool


def find_slot(parse: Parse, lower: list[str], head: int, end: int) -> Slot:
    """Return the slot of the phrase that is headed by `head` and ends before word `end`."""
    deps, heads, children = parse.deps, parse.heads, parse.children
    is_conjunct, word = deps[head] == "conj", head
    for _ in range(_MAX_ANCESTOR_DEPTH):
        if deps[word] not in ("conj", "flat"):
            break
        word = heads[word]
    function, governor, preposition = deps[word], heads[word], ""
    for child in children[word]:
        dep = deps[child]
        if dep == "case" and child < word:
            preposition = lower[child]
        elif dep == "cop":
            function, governor = "predicate", child
        elif dep == "conj" and child >= end:
            is_conjunct = True
    if function != "nmod:poss" and parse.tags[end - 1] in ("POS", "PRP$") and not is_conjunct:
        # For a long possessor, the tag is more accurate than the dependency label.
        nouns = (i for i in range(end, min(end + 4, len(deps))) if parse.tags[i].startswith("NN"))
        if (noun := next(nouns, None)) is not None:
            function, governor, preposition = "nmod:poss", noun, ""
    if function == "expl":
        # Only pronouns are labelled as expletives, so the label would leak the form.
        function = "nsubj"
    role = _ROLES.get(function, Role.OTHER)
    if function == "nmod" and preposition == "of":
        role = Role.OF_GENITIVE
    return Slot(role, function, governor, preposition, is_conjunct)


def find_child(parse: Parse, word: int, deps: frozenset[str] | tuple[str, ...]) -> int | None:
    """Return the first dependent of `word` whose relation is in `deps`."""
    for child in parse.children[word]:
        if parse.deps[child] in deps:
            return child
    return None


def find_finite_verb(parse: Parse, predicate: int) -> int:
    """Return the first auxiliary or copula of `predicate`, or else `predicate` itself."""
    auxiliary = find_child(parse, predicate, ("aux", "aux:pass", "cop"))
    return predicate if auxiliary is None else auxiliary
