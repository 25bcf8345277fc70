"""A referent's attributes, accumulated from earlier mentions, and its representative mention."""

from collections import Counter
from dataclasses import dataclass, field

from ..document import Words
from .lexicon import get_name_gender, get_noun_class
from .phrases import Form, Phrase
from .pronouns import NEOPRONOUN_PARADIGMS, PRONOUN_BY_GENDER

_ANIMACY = {"person": "animate", "animal": "animate", "organization": "collective"}

_KIND_RANKS = {Form.NAME: 0, Form.DESCRIPTION: 1, Form.OTHER: 2, Form.PRONOUN: 3}
Rank = tuple[int, bool, bool]


@dataclass(slots=True)
class Referent:
    phrases: list[Phrase] = field(default_factory=list)
    #: Mention counts by form, and by lemma for pronouns.
    counts: Counter[str] = field(default_factory=Counter)
    #: The latest name, description and pronoun.
    latest: dict[Form, Phrase] = field(default_factory=dict)
    entity_type: str = ""
    noun_class: str = ""
    #: The lexical gender of the latest mention that has one.
    gender: str = ""
    #: The gender inferred from a first name. Used as a feature, never to write a pronoun.
    likely_gender: str = ""
    known_pronoun: str | None = None
    plural: bool = False
    mentions_since_full: int = 0

    def add_phrase(self, phrase: Phrase, words: Words) -> None:
        is_first_full = phrase.pronoun is None and self.mentions_since_full == len(self.phrases)
        if is_first_full or not self.phrases:
            self.entity_type = phrase.mention.entity_type
        if phrase.pronoun:
            self.counts[phrase.lemma] += 1
            self.mentions_since_full += 1
        else:
            self.mentions_since_full = 0
        if phrase.kind is Form.DESCRIPTION:
            self.noun_class = get_noun_class(phrase.lemma)
        elif phrase.subtype in ("first_name", "first_and_last_name") and not self.likely_gender:
            names = words.lower[phrase.mention.start : phrase.head + 1][-3:]
            self.likely_gender = next(filter(None, map(get_name_gender, names)), "")
        self.gender = phrase.gender or self.gender
        self.plural = phrase.plural
        self.counts[phrase.form] += 1
        self.latest[phrase.kind] = phrase
        self.phrases.append(phrase)

    @property
    def animacy(self) -> str:
        return _ANIMACY.get(self.entity_type, "inanimate")

    @property
    def agreement(self) -> str:
        """The lemma of the agreeing third-person pronoun, or "person" if the gender is unknown."""
        if self.known_pronoun:
            return "person" if self.known_pronoun in NEOPRONOUN_PARADIGMS else self.known_pronoun
        if self.plural:
            return "they"
        pronoun = self.latest.get(Form.PRONOUN)
        if pronoun and pronoun.lemma in ("he", "she", "it"):
            return pronoun.lemma
        if pronoun and pronoun.lemma in NEOPRONOUN_PARADIGMS:
            return "person"
        if self.entity_type != "person":
            return "it"
        return PRONOUN_BY_GENDER.get(self.gender or self.likely_gender, "person")


#: For each agreement class, the classes that the same pronoun can refer to.
COMPATIBLE = {
    "he": ("he", "person"),
    "she": ("she", "person"),
    "person": ("he", "she", "person"),
    "it": ("it",),
    "they": ("they",),
    **dict.fromkeys(NEOPRONOUN_PARADIGMS, ("he", "she", "person")),
}


def get_agreement_class(phrases: list[Phrase], words: Words) -> str:
    referent = Referent()
    for phrase in phrases:
        referent.add_phrase(phrase, words)
    return referent.agreement


def find_representative(phrases: list[Phrase]) -> int:
    """Return the index of the first phrase with the lowest `rank_phrase` key."""
    ranks = list(map(rank_phrase, phrases))
    return ranks.index(min(ranks))


def rank_phrase(phrase: Phrase) -> Rank:
    """Return a sort key: multi-word names first, then other names, then descriptions.

    Within a kind, predicates and compound modifiers sort last.
    """
    length = phrase.mention.end - phrase.mention.start - (phrase.slot.function == "nmod:poss")
    is_attributive = phrase.slot.function in ("predicate", "compound")
    return _KIND_RANKS[phrase.kind], is_attributive, phrase.kind is Form.NAME and length <= 1
