"""Links of types that are too rare in the training data for the network to predict."""

from collections import deque

from ..document import Parse, Words
from ..linguistics.lexicon import get_noun_class
from ..linguistics.phrases import Form, Phrase
from ..linguistics.pronouns import NEOPRONOUN_PARADIGMS
from ..linguistics.referents import COMPATIBLE, get_agreement_class
from ..linguistics.slots import Role
from .chains import ChainSet

_MAX_DEPTH = 4
_HISTORY_SIZE = 32
_MAX_SENTENCE_DISTANCE = 3


class FallbackRules:
    """Rules for a mention that would otherwise start a chain."""

    def __init__(self, words: Words, parse: Parse, chains: ChainSet) -> None:
        self.words, self.parse, self.chains = words, parse, chains
        self._recent: deque[Phrase] = deque(maxlen=_HISTORY_SIZE)
        self._last_we: Phrase | None = None
        self._last_unresolved_pronoun: Phrase | None = None
        self._last_neopronouns: dict[str, Phrase] = {}

    def add_phrase(self, phrase: Phrase) -> None:
        self._recent.appendleft(phrase)
        if not phrase.pronoun:
            return
        if phrase.person == 3 and self.chains[phrase].first is phrase.mention:
            self._last_unresolved_pronoun = phrase
        if phrase.lemma == "we":
            self._last_we = phrase
        elif phrase.lemma in NEOPRONOUN_PARADIGMS:
            self._last_neopronouns[phrase.lemma] = phrase

    def find_antecedent(self, phrase: Phrase) -> Phrase | None:
        if phrase.lemma in NEOPRONOUN_PARADIGMS:
            return self._last_neopronouns.get(phrase.lemma) or self._find_ungendered_person(phrase)
        if phrase.pronoun:
            return self._find_singular_antecedent(phrase) if phrase.lemma == "they" else None
        if phrase.kind is Form.OTHER:
            return None
        return self._find_cataphor(phrase) or self._find_corporate_we(phrase)

    def _find_nearby_persons(self, pronoun: Phrase) -> list[Phrase]:
        """Return the recent third-person mentions of people, latest first."""
        sentences = self.parse.sentences
        return [
            phrase
            for phrase in self._recent
            if 0 <= sentences[pronoun.head] - sentences[phrase.head] <= _MAX_SENTENCE_DISTANCE
            and phrase.mention.entity_type == "person"
            and phrase.person == 3
            and phrase.slot.function not in ("compound", "predicate", "appos")
        ]

    def _find_ungendered_person(self, pronoun: Phrase) -> Phrase | None:
        """Return the nearest individual with no stated gender, preferring a unisex name."""
        persons = (p for p in self._find_nearby_persons(pronoun) if not p.plural)
        ungendered = (person for person in persons if not self.chains[person].gender)
        return min(ungendered, key=lambda p: bool(self.chains[p].name_gender), default=None)

    def _find_singular_antecedent(self, they: Phrase) -> Phrase | None:
        """Return the only nearby person, if it is a named subject: "Ren welds. They cook"."""
        persons = self._find_nearby_persons(they)
        if len({person.mention.chain for person in persons}) != 1:
            return None
        chain = self.chains[persons[0]]
        sentence = self.parse.sentences[they.head]
        is_subject = any(
            person.slot.role is Role.SUBJECT and self.parse.sentences[person.head] >= sentence - 1
            for person in persons
        )
        is_individual = "they" in chain.pronouns or not chain.has_plural
        is_named = any(name.is_person for name in chain.names)
        return persons[0] if is_subject and is_individual and is_named else None

    def _find_cataphor(self, subject: Phrase) -> Phrase | None:
        """Return the pronoun of "Before she left, Anna locked the door"."""
        pronoun, parse = self._last_unresolved_pronoun, self.parse
        if (
            subject.slot.role is not Role.SUBJECT
            or not pronoun
            or self.chains[pronoun].has_full_phrase
        ):
            return None
        word = pronoun.head
        for _ in range(_MAX_DEPTH):
            if parse.heads[word] == subject.slot.governor and parse.deps[word] in ("advcl", "obl"):
                agrees = get_agreement_class([subject], self.words) in COMPATIBLE[pronoun.lemma]
                return pronoun if agrees and parse.deps[pronoun.head] != "expl" else None
            word = parse.heads[word]
        return None

    def _find_corporate_we(self, name: Phrase) -> Phrase | None:
        """Return the pronoun of "we at Acme" or "our aim at Acme"."""
        we, governor = self._last_we, name.slot.governor
        if not (we and name.kind is Form.NAME and name.slot.preposition == "at"):
            return None
        possessor = we.slot.governor if we.slot.role is Role.S_GENITIVE else we.head
        # An unknown name after "at" is typed as a location, but a location has no aims.
        is_stance = get_noun_class(self.words.lower[governor]) in ("cognition", "communication")
        is_organization = is_stance or name.mention.entity_type == "organization"
        is_unresolved = not self.chains[we].has_full_phrase
        return we if governor == possessor and is_organization and is_unresolved else None
