"""Grammatical and lexical constraints, as weights on the network's link probabilities."""

from collections import defaultdict

from ..document import Parse, Words
from ..linguistics.binding import Binding, find_local_subject, get_binding, violates_binding
from ..linguistics.lexicon import get_name_gender
from ..linguistics.phrases import Form, Phrase
from ..linguistics.pronouns import NEOPRONOUN_PARADIGMS
from ..linguistics.slots import Role
from .chains import ChainAttributes, get_stated_gender
from .name_links import get_name_factor
from .name_matching import Name

_PLURAL_QUANTIFIERS = frozenset(("both", "all", "each"))
_PARTICIPANT_DEPS = frozenset(("nsubj", "nsubj:pass", "obj", "iobj"))
_GENDERED_PRONOUNS = frozenset(("he", "she", *NEOPRONOUN_PARADIGMS))
_ANIMATE_PRONOUNS = _GENDERED_PRONOUNS | {"i", "you"}
_CONTRASTS = (
    "first second third fourth fifth",
    "north south east west",
    "northern southern eastern western",
    "left right",
    "upper lower",
    "former latter",
    "older younger",
    "old new",
    "male female",
    "black white red green blue yellow brown grey",
)
_CONTRAST_SETS = {word: words for words in _CONTRASTS for word in words.split()}
# A first name is evidence of gender, but a pronoun or title in the text overrides it.
_NAME_GENDER_WEIGHT = 0.08
# A single word such as "Brown" may be a surname that is also given as a first name.
_SINGLE_NAME_GENDER_WEIGHT = 0.5
# The network favors an established referent over a new subject of the pronoun's own sentence.
_INDEFINITE_SUBJECT_WEIGHT = 3.0


class Constraints:
    def __init__(self, words: Words, parse: Parse) -> None:
        self.words, self.parse = words, parse

    def compute_weight(
        self, anaphor: Phrase, name: Name | None, antecedent: Phrase, chain: ChainAttributes
    ) -> float:
        """Return the factor for linking `anaphor` to the chain of `antecedent`."""
        if violates_binding(anaphor, find_local_subject(self.parse, anaphor), chain.heads):
            return 0.0
        if anaphor.gender and are_different_genders(get_stated_gender(anaphor), chain.gender):
            return 0.0
        if anaphor.pronoun:
            if anaphor.lemma == "they" and self._is_one_of_two_people(antecedent, chain):
                return 0.0
            weight = self._compute_pronoun_weight(anaphor, chain)
            is_bound = self._is_indefinite_binder(antecedent, anaphor)
            return weight * _INDEFINITE_SUBJECT_WEIGHT if is_bound else weight
        if self._are_contrasted(anaphor, antecedent):
            return 0.0
        if name is None:
            return 1.0
        binding = get_binding(self.parse, antecedent.head, antecedent.slot, anaphor.slot)
        # An apposition or a predicate can give a named referent any other name.
        if binding is Binding.EQUATED and not (antecedent.pronoun and name.is_person):
            return 1.0
        if chain.names:
            return get_name_factor(name, chain.names)
        return _compute_gender_weight(name, chain.gender)

    def _compute_pronoun_weight(self, pronoun: Phrase, chain: ChainAttributes) -> float:
        if pronoun.lemma in _GENDERED_PRONOUNS and pronoun.lemma not in chain.pronouns:
            if chain.pronouns & _GENDERED_PRONOUNS:
                return 0.0
            if chain.names and not chain.gender:
                return _compute_gender_weight(chain.longest_name, pronoun.gender)
        elif pronoun.lemma == "it" and "it" not in chain.pronouns:
            return float(not (chain.speaker or chain.pronouns & _ANIMATE_PRONOUNS))
        elif pronoun.plural and not chain.has_plural:
            following = self.words.lower[pronoun.head + 1 : pronoun.head + 2]
            is_quantified = not _PLURAL_QUANTIFIERS.isdisjoint(following)
            is_named_person = any(name.is_person for name in chain.names)
            return float(not (chain.gender or (is_named_person and is_quantified)))
        return 1.0

    def _is_indefinite_binder(self, subject: Phrase, pronoun: Phrase) -> bool:
        """Return whether `subject` is an indefinite subject in the sentence of `pronoun`."""
        return (
            subject.subtype == "a_description"
            and subject.slot.role is Role.SUBJECT
            and pronoun.lemma not in ("i", "we", "you", "it")
            and self.parse.sentences[subject.head] == self.parse.sentences[pronoun.head]
        )

    def _is_one_of_two_people(self, antecedent: Phrase, chain: ChainAttributes) -> bool:
        """After "Ines met Pavel", "they" is both, unless the text has used it for one of them."""
        if chain.has_plural or not any(name.is_person for name in chain.names):
            return False
        parse, lower = self.parse, self.words.lower
        return any(
            index != antecedent.head
            and parse.deps[index] in _PARTICIPANT_DEPS
            and parse.tags[index] == "NNP"
            and get_name_gender(lower[index])
            for index in parse.children[antecedent.slot.governor]
        )

    def _are_contrasted(self, one: Phrase, other: Phrase) -> bool:
        """Return whether two phrases differ as "the north wing" and "the south wing" do."""
        if one.lemma != other.lemma or one.is_coordination or other.is_coordination:
            return False
        modifiers, others = map(self._get_contrastive_modifiers, (one, other))
        return any(modifiers[key].isdisjoint(others[key]) for key in modifiers.keys() & others)

    def _get_contrastive_modifiers(self, phrase: Phrase) -> dict[str, set[str]]:
        """Return the modifiers that distinguish referents with the same noun, by contrast set."""
        modifiers: dict[str, set[str]] = defaultdict(set)
        for i in range(phrase.mention.start, min(phrase.head + 2, phrase.mention.end)):
            word = self.words.lower[i]
            if i == phrase.head:
                continue
            if word in _CONTRAST_SETS:
                modifiers[_CONTRAST_SETS[word]].add(word)
            elif word.isdigit():
                modifiers["number"].add(word)
            elif (
                phrase.kind is not Form.NAME
                and self.parse.tags[i] == "NNP"
                and self.words.forms[i] != word
            ):
                modifiers["name"].add(word[0])
        return modifiers


def _compute_gender_weight(name: Name, gender: str) -> float:
    if not are_different_genders(name.gender, gender):
        return 1.0
    return _NAME_GENDER_WEIGHT if name.title or name.parts[1:] else _SINGLE_NAME_GENDER_WEIGHT


def are_different_genders(one: str, other: str) -> bool:
    return bool(one and other) and one != other


def can_merge_chains(one: ChainAttributes, other: ChainAttributes) -> bool:
    """Return whether `other` has no name, and a gender and speaker that agree with `one`."""
    if are_different_genders(one.gender or one.name_gender, other.gender or other.name_gender):
        return False
    return not other.names and not (one.speaker and other.speaker)
