"""Builds the noun phrase, or selects the pronoun, that refers to an entity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mode

from ..linguistics.lexicon import QUANTITIES, TITLES, get_name_gender, get_noun_class
from ..linguistics.number import get_verb_number, is_generic
from ..linguistics.phrases import Form, Phrase, get_name_range
from ..linguistics.pronouns import NEOPRONOUN_PARADIGMS, PRONOUN_BY_GENDER, REFLEXIVES
from ..linguistics.referents import find_representative
from .determiners import choose_determiner
from .edits import Edit, EditContext
from .inflection import get_grammatical_case, inflect_phrase, substitute_phrase
from .noun_phrases import (
    clean_phrase_text,
    correct_phrase_start,
    find_copy_end,
    is_name_dash,
    is_well_formed,
    mask_inline_code,
    remove_role_prefix,
)

_CLAUSAL_MODIFIER_DEPS = frozenset(
    ("acl", "acl:relcl", "advcl", "parataxis", "dep", "cop", "nsubj")
)
_BOUNDARY_PUNCTUATION = frozenset(("(", "[", ",", ";", ":", "—", "–", "--"))
_TRAILING_TAGS = frozenset(("POS", "IN", "TO", "CC", "DT", ".", "``"))
_DEICTIC_ADVERBS = frozenset(("here", "there", "now", "today"))
#: A copy of a phrase that starts with one of these would introduce a new referent.
_QUANTIFIERS = frozenset(
    "all almost both certain different enough even few fewer hundreds just less lots many maybe"
    " millions more most much multiple nearly numerous one only other others perhaps quite several"
    " so some thousands too various what which".split()
)
_QUANTIFIER_BIGRAMS = frozenset(("a certain", "a few", "at least"))
#: These refer by their position in the text, or to nothing in particular.
_NON_REFERRING_HEADS = frozenset(
    "above following former latter anything everything nothing something".split()
)
#: These need their complement, as in "the only planet that has life".
_SUPERLATIVES = frozenset("only same first last best worst most least".split())
#: After a name, these start a modifier, which cannot take the name's possessive ending.
_LOCATIVE_PREPOSITIONS = frozenset("across around at from in near".split())
_MAX_WORDS = 10
_MAX_POSSESSOR_DEPTH = 2
_MAX_POSSESSOR_MENTIONS = 20
_THIRD_PERSON = ("he", "she", "it", "they")


@dataclass(frozen=True)
class Replacement:
    """A referent's name or description in its sentence-internal capitalization."""

    words: str
    plural: bool
    source: Phrase
    #: The words that take a possessive ending; None if the ending would attach to a modifier.
    possessor_words: str | None
    #: Whether the source is a plural without a definite determiner.
    is_indefinite: bool
    #: For a group, the source of each member. `source` is then the first of them.
    members: tuple[Phrase, ...] = ()


def find_replacement(
    context: EditContext, phrases: list[Phrase], *, depth: int = 0
) -> Replacement | None:
    """Return the replacement made from the best-ranked of `phrases`, or None."""
    usable = [p for p in phrases if p.kind in (Form.NAME, Form.DESCRIPTION)]
    return (
        make_replacement(context, usable[find_representative(usable)], depth=depth)
        if usable
        else None
    )


def make_replacement(
    context: EditContext, source: Phrase, anaphor: Phrase | None = None, *, depth: int = 0
) -> Replacement | None:
    """Return the noun phrase with which `anaphor` can refer back to `source`, or None."""
    source = correct_phrase_start(context, source)
    source = remove_role_prefix(context, source, find_core_phrase_end(context, source))
    words, start = context.words, source.mention.start
    end = find_core_phrase_end(context, source)
    end_char = find_copy_end(context, *words.get_char_offsets(start, end))
    if end_char is None or sum(map(str.isalnum, words.forms[start:end])) > _MAX_WORDS:
        return None
    is_indefinite = source.plural and source.subtype in ("bare_description", "a_description")
    first_word = _make_first_word(context, source, depth)
    if not _keeps_reference(context, source, end):
        return None
    if determiner := choose_determiner(context, source, end, anaphor):
        first_word = f"{determiner} {first_word}"
    text, head_text = (
        clean_phrase_text(first_word + context.text[words.ends[start] : offset])
        for offset in (end_char, words.ends[source.head])
    )
    if not is_well_formed(context, source, end, mask_inline_code(text)):
        return None
    possessor_words: str | None = text
    if source.kind is Form.NAME and _has_name_modifier(context, source, end):
        possessor_words = None
    elif source.is_coordination:
        possessor_words = text if source.kind is Form.NAME and text.count(" ") < 5 else None
    elif source.kind is Form.DESCRIPTION and "IN" in context.parse.tags[source.head : end]:
        keeps_meaning = not is_indefinite and words.lower[source.head + 1] != "of"
        keeps_meaning &= "`" not in text and _SUPERLATIVES.isdisjoint(words.lower[start:end])
        possessor_words = head_text if keeps_meaning else None
    return Replacement(text, source.plural, source, possessor_words, is_indefinite)


def _has_name_modifier(context: EditContext, name: Phrase, end: int) -> bool:
    """Return whether `name` is like "Ann Roe of Acme", as opposed to "the Duke of York"."""
    forms = context.words.forms[name.mention.start : end]
    if "of" in forms[1:] and name.mention.entity_type == "person":
        *before, noun = (form.lower() for form in forms[: forms.index("of", 1)])
        has_first_name = any(get_name_gender(word) for word in before if word not in TITLES)
        return has_first_name or not (noun in TITLES or get_noun_class(noun) == "person")
    return not _LOCATIVE_PREPOSITIONS.isdisjoint(forms)


def join_replacements(members: Sequence[Replacement]) -> Replacement:
    """Return the coordination of `members`, as in "Ann, Bob and Eve"."""
    *others, last = (member.words for member in members)
    text = f"{', '.join(others)} and {last}"
    sources = tuple(member.source for member in members)
    are_names = all(source.kind is Form.NAME for source in sources)
    return Replacement(text, True, sources[0], text if are_names else None, False, sources)


def _keeps_reference(context: EditContext, source: Phrase, end: int) -> bool:
    """Return whether a copy of `source`, cut at `end`, would have the same referent."""
    lower = context.words.lower[source.mention.start : end]
    if context.is_quoted(source) and lower[0] in ("my", "our", "your"):
        return False
    starts_with_name = context.parse.tags[source.mention.start].startswith("NNP")
    is_quantified = lower[0] in _QUANTIFIERS or " ".join(lower[:2]) in _QUANTIFIER_BIGRAMS
    if (is_quantified and not starts_with_name) or is_generic(context.words, context.parse, source):
        return False
    if source.kind is Form.NAME:
        # "He served as Lord Provost" gives an office, not a name.
        is_predicative = source.slot.function == "predicate" or source.slot.preposition == "as"
        is_office = all(word in TITLES or get_noun_class(word) == "person" for word in lower)
        has_first_name = lower[0] not in TITLES and bool(get_name_gender(lower[0]))
        return has_first_name or not (is_predicative and is_office)
    is_quantity = source.subtype == "a_description" and source.lemma in QUANTITIES
    if source.kind is not Form.DESCRIPTION or (is_quantity and {"of", "lot"} & set(lower)):
        return False
    # In "analyst Ann Roe", the noun is a title.
    is_bare_singular = source.subtype == "bare_description" and not source.plural
    precedes_name = context.parse.tags[end : end + 1] == ["NNP"]
    if is_bare_singular and precedes_name and get_noun_class(source.lemma) == "person":
        return False
    # The tagger may miss an irregular plural that the verb shows.
    is_unmarked_plural = (
        not source.plural
        and get_verb_number(context.words, context.parse, source) == "plural"
        and source.mention.entity_type not in ("organization", "person")
        and get_noun_class(source.lemma) != "group"
    )
    lost_complement = end < source.mention.end - 1 and not _SUPERLATIVES.isdisjoint(lower)
    is_positional = source.lemma in _NON_REFERRING_HEADS or lower[:2] == ["the", "following"]
    return not (is_positional or is_unmarked_plural or lost_complement)


def make_replacement_edits(
    context: EditContext, phrase: Phrase, replacement: Replacement
) -> list[Edit]:
    """Return the edits that replace `phrase` with `replacement`; none if ungrammatical."""
    case = get_grammatical_case(context, phrase)
    words = (
        replacement.possessor_words if case in ("possessive", "independent") else replacement.words
    )
    if words is None:
        return []
    words = inflect_phrase(context, words, case, plural=replacement.plural)
    return substitute_phrase(context, phrase, words, plural=replacement.plural)


def find_core_phrase_end(context: EditContext, phrase: Phrase) -> int:
    """Return the end index of `phrase` without parentheticals, clauses or possessive ending."""
    parse, forms = context.parse, context.words.forms
    head, end = phrase.head, phrase.mention.end
    # A name is never truncated, whatever its parse.
    after = get_name_range(parse, head, head, end).stop if phrase.kind is Form.NAME else head + 1
    for word in range(after, end):
        parent = parse.heads[word]
        starts_clausal_modifier = (
            word < parent and parse.deps[parent] in _CLAUSAL_MODIFIER_DEPS and parent != head
        )
        is_list_comma = (
            forms[word] == "," and phrase.is_coordination and "CC" not in parse.tags[head:word]
        )
        is_boundary = forms[word] in _BOUNDARY_PUNCTUATION and not is_list_comma
        is_boundary &= not is_name_dash(context, word)
        is_boundary |= context.words.lower[word] in REFLEXIVES
        if (
            is_boundary
            or starts_clausal_modifier
            or parse.deps[word] in _CLAUSAL_MODIFIER_DEPS
            or parse.tags[word][:1] == "W"
        ):
            end = word
            break
    if end - phrase.mention.start > _MAX_WORDS and phrase.kind is Form.DESCRIPTION:
        end = end if phrase.is_coordination else head + 1
    while end > head + 1 and (
        parse.tags[end - 1] in _TRAILING_TAGS or forms[end - 1] in _DEICTIC_ADVERBS
    ):
        end -= 1
    return end


def normalize_name(context: EditContext, phrase: Phrase) -> str:
    """Return the core of `phrase` in lowercase, with whitespace collapsed."""
    start, end = context.words.get_char_offsets(
        phrase.mention.start, find_core_phrase_end(context, phrase)
    )
    return " ".join(context.words.text[start:end].lower().split())


def _make_first_word(context: EditContext, source: Phrase, depth: int) -> str:
    """Return the replacement's first word: definite, uncapitalized, and not a pronoun."""
    start = source.mention.start
    form = context.text[context.words.starts[start] : context.words.ends[start]]
    word = context.words.lower[start]
    if word in ("a", "an"):
        is_title = source.kind is Form.NAME and form.istitle()
        return form if is_title and not context.parse.sentence_starts[start] else "the"
    if word == "another":
        return "the other"
    if word in ("his", "her", "its", "their"):
        return _make_possessor(context, start, depth) or word
    tag = context.parse.tags[start]
    if not form.istitle() or form == "I" or tag.startswith("NNP"):
        return form
    # The tagger takes the first word of "Black Sorter" for an adjective.
    starts_name = start + 1 < source.mention.end and context.words.forms[start + 1].istitle()
    is_common = tag in ("DT", "PRP$", "CD") or (
        context.parse.sentence_starts[start] and not starts_name
    )
    return word if is_common else form


def _make_possessor(context: EditContext, word_index: int, depth: int) -> str | None:
    """Return the determiner that replaces a possessive pronoun; None if it is unresolved."""
    phrases = context.get_phrases(*context.words.get_char_offsets(word_index, word_index + 1))
    if depth >= _MAX_POSSESSOR_DEPTH or not phrases or phrases[-1].head != word_index:
        return None
    chain = context.chains[phrases[-1].mention.chain][:_MAX_POSSESSOR_MENTIONS]
    possessor = find_replacement(context, chain, depth=depth + 1)
    if possessor is None:
        return None
    if possessor.is_indefinite or possessor.possessor_words is None:
        return "the"
    return inflect_phrase(context, possessor.possessor_words, "possessive", plural=possessor.plural)


def find_known_pronoun(
    context: EditContext, phrases: list[Phrase], supplied: Mapping[str, str]
) -> str | None:
    """Return a chain's supplied, used or implied pronoun. First names are not evidence."""
    for phrase in phrases if supplied else ():
        if lemma := supplied.get(normalize_name(context, phrase)):
            return lemma
    used = [p.lemma for p in phrases if p.pronoun and p.person == 3]
    if used:
        return mode(used)
    if all(phrase.plural for phrase in phrases):
        return "they"
    genders = {phrase.gender for phrase in phrases} - {""}
    if len(genders) == 1:
        return PRONOUN_BY_GENDER[genders.pop()]
    return None if any(p.mention.entity_type == "person" for p in phrases) else "it"


def parse_pronouns(pronouns: Mapping[str, str] | None) -> dict[str, str]:
    """Validate a mapping such as {"Ada Obi": "she/her"}, and return lemmas by name."""
    lemmas = {}
    for name, value in (pronouns or {}).items():
        forms = str(value).lower().replace(" ", "").split("/")
        lemma = forms[0] if forms[0] in _THIRD_PERSON else "/".join(forms[:2])
        if lemma not in (*_THIRD_PERSON, *NEOPRONOUN_PARADIGMS):
            raise ValueError(
                f"the pronoun of {name} must be he, she, it or they, or one of"
                f" {', '.join(NEOPRONOUN_PARADIGMS)}, not {value!r}"
            )
        lemmas[" ".join(name.lower().split())] = lemma
    return lemmas
