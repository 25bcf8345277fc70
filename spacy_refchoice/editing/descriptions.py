"""Entities for generation, and the noun phrases that distinguish them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..linguistics.lexicon import load_table
from .replacements import parse_pronouns


@dataclass(frozen=True, kw_only=True)
class Entity:
    """A referent of a template. Requires `name` or `description`."""

    name: str | None = None
    #: A noun without an article, such as "engineer".
    description: str | None = None
    #: Premodifiers in order of preference, such as {"color": "red"}.
    attributes: Mapping[str, str] = field(default_factory=dict)
    #: "he", "she", "it" or "they". If None, no pronoun is generated.
    pronouns: str | None = None
    plural: bool = False

    def __post_init__(self) -> None:
        texts = (self.name, self.description, self.pronouns)
        values = self.attributes.values() if isinstance(self.attributes, Mapping) else [None]
        if not all(isinstance(text, str) for text in (*filter(None, texts), *values)):
            raise ValueError("name, description, pronouns and attribute values must be text")
        if not (self.name or self.description or "").strip():
            raise ValueError("an entity needs a name or a description")
        _ = self.pronoun

    @property
    def pronoun(self) -> str | None:
        pronoun_by_name = (
            {self.name or self.description or "": self.pronouns} if self.pronouns else {}
        )
        return next(iter(parse_pronouns(pronoun_by_name).values()), None)

    @property
    def is_person(self) -> bool:
        return self.pronoun in ("he", "she", "they") and not self.plural


def build_description(entity: Entity, others: Sequence[Entity]) -> str:
    """Return the noun and its distinguishing attributes, by Dale and Reiter's algorithm."""
    distractors = [other for other in others if other.description == entity.description]
    chosen: list[str] = []
    for attribute, value in entity.attributes.items():
        remaining = [
            distractor
            for distractor in distractors
            if distractor.attributes.get(attribute) == value
        ]
        if len(remaining) < len(distractors):
            chosen.insert(0, value)
            distractors = remaining
    return " ".join([*chosen, entity.description or ""])


def choose_name_variant(entity: Entity, others: Sequence[Entity], previous: str) -> tuple[str, str]:
    """Return the most frequent variant in GUM after the variant `previous`, and its text.

    A short name that an entity in `others` shares is excluded.
    """
    full = entity.name or ""
    parts = full.split()
    variants = {"first_and_last_name": full}
    if entity.is_person and len(parts) > 1:
        shared_names = {part for other in others for part in (other.name or "").split()}
        particles = [i for i, part in enumerate(parts) if i and part.islower()]
        last = " ".join(parts[min(particles, default=-1) :])
        short = {"first_name": parts[0], "last_name": last}
        variants |= {
            kind: words for kind, words in short.items() if words.split()[-1] not in shared_names
        }
    counts = load_table("name_variants").get(previous, {})
    best = max(variants, key=lambda variant: counts.get(variant, 0))
    return best, variants[best]
