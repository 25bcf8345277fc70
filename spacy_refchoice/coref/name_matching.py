"""Normalized proper names, and the relation between two of them."""

from collections.abc import Collection
from enum import IntEnum
from typing import NamedTuple

from ..document import Parse, Words
from ..linguistics.lexicon import TITLES, get_name_gender, get_noun_class, get_noun_gender
from ..linguistics.names import find_name_span, strip_titles
from ..linguistics.nicknames import get_formal_names
from ..linguistics.phrases import Form, Phrase

_IGNORED_WORDS = frozenset("the of for and & - , 's ' inc ltd corp co llc plc".split())
# "Southern Greece" is a part of Greece, and "ancient Athens" is a stage of Athens.
_RESTRICTIVE_MODIFIERS = frozenset(
    "north south east west northern southern eastern western northeastern northwestern"
    " southeastern southwestern central mainland downtown upper lower rural urban ancient medieval"
    " early late mid".split()
)
_SUFFIXES = frozenset("jr sr ii iii iv".split())
_MIN_MISSPELLING_LENGTH = 6


class Name(NamedTuple):
    #: In lower case, without titles and function words.
    parts: tuple[str, ...]
    #: The title in lower case; of several, one that has a gender.
    title: str = ""
    is_acronym: bool = False
    is_coordination: bool = False
    #: Whether it is one person's own name, as opposed to an office such as "the Speaker".
    is_person: bool = False
    #: The restrictive modifiers, which distinguish referents with the same name.
    qualifiers: frozenset[str] = frozenset()

    @property
    def gender(self) -> str:
        """The gender of the title, or else the likely gender of the first name."""
        has_first_name = self.is_person and (len(self.parts) > 1 or not self.title)
        return get_noun_gender(self.title) or (
            get_name_gender(self.parts[0]) if has_first_name else ""
        )

    @property
    def acronyms(self) -> list[str]:
        """The initials, also without the first word, as in "US Federal Trade Commission"."""
        initials = "".join(part[0] for part in self.parts)
        return [initials] * (len(initials) > 1) + [initials[1:]] * (len(initials) > 3)


class NameRelation(IntEnum):
    """Ordered from the strongest evidence against coreference to the strongest for it."""

    #: "Simon R. Hale" and "Simon K. Hale", or "Mr. Hale" and "Mrs. Hale".
    CONFLICTING = 0
    UNRELATED = 1
    #: "Bill" and "William Hale", or "Harrow" and "Harrow School".
    VARIANT = 2
    #: "Hale" and "Simon Hale", or "WHO" and "World Health Organization".
    SHORTENED = 3
    IDENTICAL = 4


def read_name(words: Words, parse: Parse, phrase: Phrase) -> Name | None:
    """Return the normalized name of `phrase`, or None if it is not a definite name."""
    mention = phrase.mention
    span = range(mention.start, mention.end)
    if len(span) == 1:
        # The tagger may read an acronym such as "WHO" as a function word.
        is_name = phrase.kind is Form.NAME or (
            phrase.subtype == "relative" and words.forms[span.start].isupper()
        )
    else:
        is_name = phrase.kind is Form.NAME and words.lower[span.start] not in ("a", "an")
    if not is_name:
        return None
    if phrase.is_coordination:
        parts = tuple(sorted(_normalize_words(words, span)))
        return Name(parts, is_coordination=True) if parts else None
    span = core = find_name_span(words, parse, phrase)
    if is_individual := mention.entity_type == "person" and not phrase.plural:
        core = strip_titles(words, span)
    if not (parts := _normalize_words(words, core)):
        return None
    titles, premodifiers = (
        words.lower[span.start : core.start],
        words.lower[mention.start : span.start + 1],
    )
    return Name(
        parts,
        is_person=is_individual and not _is_office(parts, premodifiers[0]),
        is_acronym=len(parts) == 1 and words.forms[core.start].isupper(),
        title=max(titles, key=get_noun_gender, default="").rstrip("."),
        qualifiers=frozenset()
        if is_individual
        else _RESTRICTIVE_MODIFIERS.intersection(premodifiers),
    )


def _normalize_words(words: Words, span: range) -> tuple[str, ...]:
    tokens = (words.lower[i].replace(".", "").lstrip("@") for i in span)
    return tuple(token for token in tokens if token and token not in _IGNORED_WORDS)


def _is_office(parts: tuple[str, ...], first_word: str) -> bool:
    """Return whether a capitalized phrase such as "the Speaker" denotes an office."""
    if get_noun_class(parts[-1]) != "person" or any(map(get_name_gender, parts)):
        return False
    return first_word == "the" or parts[-1] in TITLES


def compare_name_to_chain(name: Name, chain_names: Collection[Name]) -> NameRelation:
    """Return the relation of `name` to the referent that has `chain_names`."""
    if len(name.parts) > 1 and any(len(other.parts) > 1 for other in chain_names):
        # "Tom Hale" is not the "Tom" who is also called "Tom Reed".
        chain_names = [other for other in chain_names if len(other.parts) > 1 or other.is_acronym]
    relations = {other: compare_names(name, other) for other in chain_names}
    # The chain may contain an earlier error, so a name that it already includes is not excluded.
    is_included = name in relations or any(
        relation >= NameRelation.SHORTENED and 1 < len(name.parts) <= len(other.parts)
        for other, relation in relations.items()
    )
    if name.is_person and not is_included and NameRelation.CONFLICTING in relations.values():
        return NameRelation.CONFLICTING
    return max(relations.values())


def compare_names(one: Name, other: Name) -> NameRelation:
    short, long = (one, other) if len(one.parts) <= len(other.parts) else (other, one)
    if one.is_coordination or other.is_coordination:
        return NameRelation.IDENTICAL if one.parts == other.parts else NameRelation.UNRELATED
    if one.is_person and other.is_person and _have_conflicting_titles(short, long):
        return NameRelation.CONFLICTING
    if one.qualifiers != other.qualifiers or _have_conflicting_numbers(one, other):
        return NameRelation.CONFLICTING
    if "".join(one.parts) == "".join(other.parts):
        # Where "Mrs. Hale" is the usual form, a bare "Hale" is often her husband.
        is_bare_surname = len(one.parts) == 1 and {one.title, other.title} in (
            {"", "mrs"},
            {"", "miss"},
        )
        return NameRelation.VARIANT if is_bare_surname else NameRelation.IDENTICAL
    if short.is_acronym and short.parts[0] in long.acronyms:
        return NameRelation.SHORTENED
    if one.is_person and other.is_person:
        return _compare_personal_names(short, long)
    if len(short.parts) == 1:
        is_variant = any(
            short.parts[0] == part or _is_misspelling(short.parts[0], part) for part in long.parts
        )
    else:
        is_variant = _is_subsequence(short.parts, long.parts)
    if is_variant:
        return NameRelation.VARIANT
    # "The Industrial Revolution" and "the Information Revolution"
    is_contrast = len(short.parts) == len(long.parts) and short.parts[-1] == long.parts[-1]
    return NameRelation.CONFLICTING if is_contrast else NameRelation.UNRELATED


def _have_conflicting_numbers(one: Name, other: Name) -> bool:
    numbers, others = ({part for part in name.parts if part.isdigit()} for name in (one, other))
    return bool(numbers and others) and numbers.isdisjoint(others)


def _have_conflicting_titles(short: Name, long: Name) -> bool:
    if {short.title, long.title} == {"mrs", "miss"}:
        return True
    # A single word without a title may be a surname, so its usual gender is no evidence.
    genders = {name.gender for name in (short, long) if name.title or len(name.parts) > 1}
    return len(genders - {""}) > 1 and any(get_noun_gender(name.title) for name in (short, long))


def _compare_personal_names(short: Name, long: Name) -> NameRelation:
    suffixes = [name.parts[-1] for name in (short, long) if name.parts[-1] in _SUFFIXES]
    if len(set(suffixes)) > 1:
        return NameRelation.CONFLICTING
    if len(short.parts) == 1 and short.parts[0] in long.parts:
        return NameRelation.SHORTENED
    if _is_subsequence(short.parts, long.parts):
        return NameRelation.SHORTENED if len(short.parts) > 1 else NameRelation.VARIANT
    is_contrast = len(short.parts) > 1 and not set(short.parts).isdisjoint(long.parts)
    return NameRelation.CONFLICTING if is_contrast else NameRelation.UNRELATED


def _is_subsequence(short: tuple[str, ...], long: tuple[str, ...]) -> bool:
    remaining = iter(long)
    return all(any(_are_variants(part, other) for other in remaining) for part in short)


def _are_variants(one: str, other: str) -> bool:
    """Return whether two words are equal but for abbreviation, a nickname or one typing error."""
    short, long = (one, other) if len(one) <= len(other) else (other, one)
    if short == long or long in get_formal_names(short) or short in get_formal_names(long):
        return True
    if short[0] != long[0] or short.isdigit():
        return False
    if long.startswith(short) and (len(short) == 1 or 2 < len(short) < len(long) - 2):
        return {get_name_gender(short), get_name_gender(long)} != {"masculine", "feminine"}
    return _is_misspelling(short, long)


def _is_misspelling(one: str, other: str) -> bool:
    """Return whether two long words differ in one letter, and at most one is in the lexicon."""
    short, long = sorted((one, other), key=len)
    if len(short) < _MIN_MISSPELLING_LENGTH or len(long) - len(short) > 1 or short[0] != long[0]:
        return False
    if not short.isalpha() or all(get_noun_class(w) or get_name_gender(w) for w in (short, long)):
        return False
    return any(
        long[:i] + long[i + 1 :] in (short, short[:i] + short[i + 1 :]) for i in range(len(long))
    )
