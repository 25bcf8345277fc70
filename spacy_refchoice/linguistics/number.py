"""Grammatical and notional number, with the three types of Zeldes (2018)."""

from enum import StrEnum

from ..document import Parse, Words
from .lexicon import QUANTITIES, get_noun_class
from .phrases import Form, Phrase
from .pronouns import INDEFINITE_PEOPLE
from .slots import Role, find_child, find_finite_verb

_QUANTIFIERS = frozenset("any each every no either neither whichever".split())


class NotionalType(StrEnum):
    COLLECTIVE = "collective"
    QUANTITY = "quantity"
    EPICENE = "epicene"


def is_singular_noun(parse: Parse, phrase: Phrase) -> bool:
    return not phrase.plural and (
        parse.tags[phrase.head] in ("NN", "NNP") or phrase.lemma in INDEFINITE_PEOPLE
    )


def get_determiner(words: Words, parse: Parse, phrase: Phrase) -> str:
    word = find_child(parse, phrase.head, ("det",))
    return "" if word is None else words.lower[word]


def is_generic(words: Words, parse: Parse, phrase: Phrase) -> bool:
    return phrase.lemma in INDEFINITE_PEOPLE or get_determiner(words, parse, phrase) in _QUANTIFIERS


def has_plural_complement(words: Words, parse: Parse, phrase: Phrase) -> bool:
    """Return whether the phrase has the structure of "a number of students"."""
    complement = find_child(parse, phrase.head, ("nmod",))
    return (
        complement is not None
        and words.lower[phrase.head + 1 : phrase.head + 2] == ["of"]
        and (
            parse.tags[complement] in ("NNS", "NNPS")
            or words.lower[complement] in ("them", "us", "those", "these", "people")
        )
    )


def get_verb_number(words: Words, parse: Parse, subject: Phrase) -> str:
    """Return the number of the subject's finite verb: "singular", "plural" or ""."""
    if subject.slot.role is not Role.SUBJECT or subject.slot.is_conjunct:
        return ""
    verb = find_finite_verb(parse, subject.slot.governor)
    word, tag = words.lower[verb], parse.tags[verb]
    if tag == "VBZ" or word == "was":
        return "singular"
    if word == "were":
        # "If the team were here" is a subjunctive, not a plural.
        mark = find_child(parse, subject.slot.governor, ("mark",))
        return "" if mark is not None and words.lower[mark] in ("if", "though", "as") else "plural"
    return "plural" if tag == "VBP" else ""


def get_notional_type(words: Words, parse: Parse, antecedent: Phrase) -> NotionalType:
    """Classify a singular noun phrase that takes a plural pronoun or verb."""
    lemma, is_person = antecedent.lemma, antecedent.mention.entity_type == "person"
    if antecedent.kind is Form.NAME:
        return NotionalType.EPICENE if is_person else NotionalType.COLLECTIVE
    has_complement = has_plural_complement(words, parse, antecedent)
    if lemma in QUANTITIES and (has_complement or lemma not in ("couple", "host", "pair")):
        return NotionalType.QUANTITY
    noun_class = get_noun_class(lemma)
    if noun_class == "group" or antecedent.mention.entity_type == "organization":
        return NotionalType.COLLECTIVE
    if has_complement and noun_class != "person":
        return NotionalType.QUANTITY
    if noun_class in ("person", "animal") or is_generic(words, parse, antecedent):
        return NotionalType.EPICENE
    return NotionalType.COLLECTIVE
