"""The referential form of a mention, and its overt agreement features."""

import re
from dataclasses import dataclass
from enum import StrEnum

from ..document import Document, Mention, Parse, Words
from . import lexicon
from .heads import expand_head, find_phrase_head
from .lexicon import lemmatize_word
from .neopronouns import find_neopronoun
from .pronouns import DEMONSTRATIVES, GENDER_BY_PRONOUN, PRONOUNS, Pronoun
from .slots import Slot, find_slot


class Form(StrEnum):
    PRONOUN = "pronoun"
    NAME = "name"
    DESCRIPTION = "description"
    OTHER = "other"


#: The forms between which a speaker chooses, in the order of the classifier's columns.
CHOICES = (Form.PRONOUN, Form.NAME, Form.DESCRIPTION)
_DEFINITE = frozenset(("the_description", "demonstrative_description", "possessive_description"))
_INITIALS = re.compile(r"(?:[A-Z]\.)+|[A-Z]")
_PLURAL_WORDS = lexicon.UNMARKED_PLURALS | set(
    "these those both many few several two three".split()
)


@dataclass(slots=True)
class Phrase:
    """A mention with its syntactic analysis."""

    mention: Mention
    head: int
    lemma: str
    slot: Slot
    #: Every personal pronoun is a pronoun here, and every common noun heads a description.
    kind: Form
    #: The fine-grained form, after Table 4 of Kibrik et al. (2016).
    subtype: str
    plural: bool
    pronoun: Pronoun | None = None
    #: The lexical gender of a pronoun, title or noun; never inferred from a first name.
    gender: str = ""
    is_coordination: bool = False

    @property
    def form(self) -> Form:
        """The form as Kibrik et al. define it: a description that is not definite is `OTHER`."""
        if self.kind is Form.DESCRIPTION and self.subtype not in _DEFINITE:
            return Form.OTHER
        return self.kind

    @property
    def is_reflexive(self) -> bool:
        return self.pronoun is not None and self.pronoun.reflexive

    @property
    def person(self) -> int:
        return self.pronoun.person if self.pronoun else 3


def read_phrases(document: Document) -> list[Phrase]:
    assert document.parse is not None and document.mentions is not None
    # Some tools mark only each mention's head, but the form depends on the whole phrase.
    if not document.predicted and all(m.end - m.start == 1 for m in document.mentions):
        for mention in document.mentions:
            mention.start, mention.end = expand_head(document.parse, mention.start)
    return [read_phrase(document.words, document.parse, m) for m in document.mentions]


def read_phrase(words: Words, parse: Parse, mention: Mention) -> Phrase:
    start, end, lower = mention.start, mention.end, words.lower
    head = find_phrase_head(parse, start, end)
    word, tag = lower[head], parse.tags[head]
    slot = find_slot(parse, lower, head, end)
    dependents = [child for child in parse.children[head] if start <= child < end]
    is_coordination = any(
        parse.deps[child] == "conj" and not parse.tags[child].startswith(("V", "J"))
        for child in dependents
    )
    pronoun = (
        None
        if is_coordination
        else _find_pronoun(words, parse, head, is_single_word=end - start == 1)
    )
    if pronoun:
        subtype = "possessive" if slot.function == "nmod:poss" else "personal"
        gender = GENDER_BY_PRONOUN.get(pronoun.lemma, "")
        return Phrase(
            mention,
            head,
            pronoun.lemma,
            slot,
            Form.PRONOUN,
            subtype,
            pronoun.plural,
            pronoun,
            gender,
        )
    gender = lexicon.get_noun_gender(word)
    if tag.startswith("NNP"):
        name = get_name_range(parse, head, start, end)
        kind, subtype = Form.NAME, _get_name_subtype(words, name, mention.entity_type)
        gender = lexicon.get_noun_gender(lower[name[0]]) if mention.entity_type == "person" else ""
    elif tag.startswith("NN"):
        kind, subtype = Form.DESCRIPTION, _get_description_subtype(lower, parse, dependents)
    elif word in DEMONSTRATIVES:
        kind, subtype = Form.OTHER, "demonstrative"
    else:
        kind = Form.OTHER
        subtype = {"C": "numeral", "J": "attributive", "W": "relative", "V": "clause"}.get(
            tag[:1], "other"
        )
    plural = is_coordination or tag in ("NNS", "NNPS") or word in _PLURAL_WORDS
    return Phrase(
        mention,
        head,
        lemmatize_word(word, tag),
        slot,
        kind,
        subtype,
        plural,
        None,
        gender,
        is_coordination,
    )


def _find_pronoun(words: Words, parse: Parse, head: int, *, is_single_word: bool) -> Pronoun | None:
    word = words.lower[head]
    if word == "'s" and head and words.lower[head - 1] == "let":
        return PRONOUNS["us"]
    if neopronoun := find_neopronoun(words, head):
        return neopronoun
    # These forms are also nouns or names, so they require a pronoun tag.
    is_ambiguous = word in ("mine", "em", "u", "ye", "ya") or words.forms[head] in ("US", "IT")
    if parse.tags[head].startswith("PRP") or (is_single_word and not is_ambiguous):
        return PRONOUNS.get(word)
    return None


def get_name_range(parse: Parse, head: int, start: int, end: int) -> range:
    """Return the contiguous proper nouns around `head`, including titles."""
    first = last = head
    while first > start and parse.tags[first - 1].startswith("NNP"):
        first -= 1
    while last + 1 < end and parse.tags[last + 1].startswith("NNP"):
        last += 1
    return range(first, last + 1)


def _get_name_subtype(words: Words, name: range, entity_type: str) -> str:
    forms = [words.forms[i] for i in name if words.lower[i].rstrip(".") not in lexicon.TITLES]
    if len(forms) == 1 and forms[0].isupper():
        return "acronym"
    if entity_type != "person" or not forms:
        return "non_person_name"
    if len(forms) > 1:
        return "initials_and_last_name" if _INITIALS.fullmatch(forms[0]) else "first_and_last_name"
    return (
        "first_name"
        if len(name) == 1 and lexicon.get_name_gender(forms[0].lower())
        else "last_name"
    )


def _get_description_subtype(lower: list[str], parse: Parse, dependents: list[int]) -> str:
    for word in dependents:
        if parse.deps[word] == "nmod:poss":
            return "possessive_description"
        if parse.deps[word] == "det":
            if lower[word] == "the":
                return "the_description"
            return "demonstrative_description" if lower[word] in DEMONSTRATIVES else "a_description"
    return "bare_description"
