"""Link weights from name matching, at any distance in the text."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..linguistics.nicknames import get_formal_names
from ..linguistics.phrases import Phrase
from .candidates import Link
from .name_matching import Name, NameRelation, compare_name_to_chain, compare_names

# Bounds the comparisons per word, so that the cost is linear in the number of names.
_MAX_NAMES_PER_KEY = 8


class _Weight(NamedTuple):
    """A link between two names has the weight `factor * (probability + offset)`."""

    factor: float
    offset: float = 0.0


# Tuned on the development sets of GUM, TNE, LitBank and GAP.
_PERSON_WEIGHTS = {
    NameRelation.CONFLICTING: _Weight(0.0),
    NameRelation.UNRELATED: _Weight(0.2),
    NameRelation.VARIANT: _Weight(4.0, 0.2),
    NameRelation.SHORTENED: _Weight(4.0, 0.25),
    NameRelation.IDENTICAL: _Weight(2.0, 0.6),
}
_ENTITY_WEIGHTS = {
    NameRelation.CONFLICTING: _Weight(0.0),
    NameRelation.UNRELATED: _Weight(0.3),
    NameRelation.VARIANT: _Weight(8.0),
    NameRelation.SHORTENED: _Weight(4.0, 0.2),
    NameRelation.IDENTICAL: _Weight(2.0, 0.36),
}


def get_name_factor(name: Name, chain_names: list[Name]) -> float:
    """Return the factor for linking `name` to the chain that has `chain_names`."""
    is_person = name.is_person and any(other.is_person for other in chain_names)
    weights = _PERSON_WEIGHTS if is_person else _ENTITY_WEIGHTS
    return weights[compare_name_to_chain(name, chain_names)].factor


class NameIndex:
    """The latest mention of each name, retrieved by any word of the name or by its initials."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self._phrases = phrases
        self._mentions: dict[str, dict[Name, int]] = defaultdict(dict)

    def add_name(self, name: Name, index: int) -> None:
        for key in _iter_keys(name):
            mentions = self._mentions[key]
            mentions.pop(name, None)
            mentions[name] = index
            if len(mentions) > _MAX_NAMES_PER_KEY:
                del mentions[next(iter(mentions))]

    def propose_links(self, name: Name, index: int) -> list[Link]:
        """Return a link to the best matching name of each chain, best and latest first."""
        mention, matches = self._phrases[index].mention, dict[Name, int]()
        for key in _iter_keys(name):
            matches |= self._mentions.get(key, {})
        best: dict[int, tuple[float, int]] = {}
        for other, antecedent in matches.items():
            earlier = self._phrases[antecedent].mention
            is_nested = earlier.start < mention.end and mention.start < earlier.end
            weights = _PERSON_WEIGHTS if name.is_person and other.is_person else _ENTITY_WEIGHTS
            if not is_nested and (offset := weights[compare_names(name, other)].offset):
                best[earlier.chain] = max(best.get(earlier.chain, (0.0, 0)), (offset, antecedent))
        return [(antecedent, offset) for offset, antecedent in sorted(best.values(), reverse=True)]


def _iter_keys(name: Name) -> Iterator[str]:
    yield "".join(name.parts)
    if len(name.parts) > 1 and not name.is_coordination:
        yield from name.acronyms
        yield from (part for part in name.parts if len(part) > 1)
    if name.is_person:
        yield from get_formal_names(name.parts[0])
