"""The chains under construction, with the attributes that constrain later links."""

from dataclasses import dataclass, field
from operator import attrgetter

from ..document import Mention
from ..linguistics.phrases import Form, Phrase
from .name_matching import Name

# Bounds the name comparisons per link.
_MAX_NAMES = 12


@dataclass(slots=True)
class ChainAttributes:
    first: Mention
    mentions: list[Mention] = field(default_factory=list)
    heads: set[int] = field(default_factory=set)
    names: list[Name] = field(default_factory=list)
    #: The lemmas of the chain's pronouns.
    pronouns: frozenset[str] = frozenset()
    #: The gender of a pronoun, title or noun.
    gender: str = ""
    has_plural: bool = False
    has_full_phrase: bool = False
    #: The id of the speaker who is this referent, or 0.
    speaker: int = 0

    @property
    def longest_name(self) -> Name:
        return max(self.names, key=lambda name: len(name.parts))

    @property
    def name_gender(self) -> str:
        return self.longest_name.gender if self.names else ""


def get_stated_gender(phrase: Phrase) -> str:
    """Return the lexical gender of a singular phrase. Alone, "King" may be a surname."""
    is_single_name = phrase.kind is Form.NAME and phrase.mention.end - phrase.mention.start == 1
    return "" if phrase.plural or is_single_name else phrase.gender


class ChainSet:
    """Chain attributes by chain id. The methods keep `mention.chain` up to date."""

    def __init__(self) -> None:
        self._chains: dict[int, ChainAttributes] = {}

    def __getitem__(self, phrase: Phrase) -> ChainAttributes:
        return self._chains[phrase.mention.chain]

    def add_phrase(self, phrase: Phrase, name: Name | None) -> None:
        """Add `phrase` to the chain `phrase.mention.chain`."""
        mention = phrase.mention
        if (chain := self._chains.get(mention.chain)) is None:
            chain = self._chains[mention.chain] = ChainAttributes(mention)
        chain.mentions.append(mention)
        chain.has_plural |= phrase.plural
        if not phrase.is_coordination:
            chain.heads.add(phrase.head)
        chain.gender = chain.gender or get_stated_gender(phrase)
        if phrase.pronoun:
            chain.pronouns |= {phrase.lemma}
        else:
            chain.has_full_phrase = True
        if name and name not in chain.names and len(chain.names) < _MAX_NAMES:
            chain.names.append(name)

    def merge_chains(self, one: Phrase, other: Phrase, confidence: float) -> None:
        """Merge the chains of two phrases. The later first mention gets `confidence`."""
        if one.mention.chain == other.mention.chain:
            return
        if len(self[one].mentions) < len(self[other].mentions):
            one, other = other, one
        target, source = self[one], self._chains.pop(other.mention.chain)
        target.first, second = sorted((target.first, source.first), key=attrgetter("sort_key"))
        second.confidence, second.rivals = confidence, ()
        for mention in source.mentions:
            mention.chain = one.mention.chain
        target.mentions += source.mentions
        target.heads |= source.heads
        target.names = list(dict.fromkeys(target.names + source.names))[:_MAX_NAMES]
        target.pronouns |= source.pronouns
        target.gender, target.speaker = (
            target.gender or source.gender,
            target.speaker or source.speaker,
        )
        target.has_plural |= source.has_plural
        target.has_full_phrase |= source.has_full_phrase
