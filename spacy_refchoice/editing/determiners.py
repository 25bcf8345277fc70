"""Chooses the determiner for the copy of a bare noun phrase, which is generic or specific."""

from ..linguistics.lexicon import get_noun_class
from ..linguistics.phrases import Phrase
from ..linguistics.pronouns import RELATIVES
from ..linguistics.slots import Role, find_finite_verb
from .edits import EditContext

_MAX_CHAIN_MENTIONS = 20
#: These need no article, as in "man has always hunted" or "mother is late".
_BARE_PERSON_NOUNS = frozenset(
    "counsel dad daddy father grandma grandpa mama man mom mommy mother mum papa woman".split()
)


def choose_determiner(
    context: EditContext, source: Phrase, end: int, anaphor: Phrase | None
) -> str | None:
    """Return the word to put before `source`, which is truncated at word index `end`."""
    parse, lower, start = context.parse, context.words.lower, source.mention.start
    if source.subtype != "bare_description" or parse.tags[start] in ("DT", "PRP$", "PDT"):
        return None
    if lower[start] == "such" or "POS" in parse.tags[start:end]:
        return None
    lost_restriction = end < source.mention.end - 1 and lower[end] not in (",", "(")
    if source.plural:
        if parse.tags[start] == "CD":
            return "the"
        return "those" if lost_restriction else _choose_plural_determiner(context, source, anaphor)
    is_role = end - start > 1 or source.slot.function in ("appos", "predicate")
    noun_class = get_noun_class(source.lemma)
    # Speech and headlines omit the article of a count noun, as in "viewer gets a call".
    is_person = noun_class == "person" and anaphor is not None and anaphor.lemma != "it"
    if is_person and source.lemma not in _BARE_PERSON_NOUNS:
        return "the"
    is_count_noun = noun_class in ("person", "group")
    is_animate = source.mention.entity_type in ("person", "organization")
    is_restricted = lost_restriction and lower[end] in RELATIVES
    return "the" if is_restricted or (is_role and is_count_noun and is_animate) else None


def _choose_plural_determiner(
    context: EditContext, source: Phrase, anaphor: Phrase | None
) -> str | None:
    """A bare copy is the default, since "the elephants" is wrong for the kind "elephants"."""
    parse, is_subject = context.parse, source.slot.role is Role.SUBJECT
    if anaphor and parse.sentences[anaphor.head] == parse.sentences[source.head]:
        # "If clinics apply, they get a grant" is about the clinics that apply.
        is_condition = parse.deps[source.slot.governor] in ("advcl", "acl", "acl:relcl")
        return "those" if is_condition or not is_subject else None
    chain = context.chains[source.mention.chain][:_MAX_CHAIN_MENTIONS]
    is_repeated_bare = sum(phrase.subtype == "bare_description" for phrase in chain) > 1
    is_episodic = all(_is_in_past_clause(context, p) for p in (source, anaphor or source))
    return "the" if is_episodic and not (is_subject or is_repeated_bare) else None


def _is_in_past_clause(context: EditContext, phrase: Phrase) -> bool:
    parse, index = context.parse, phrase.head
    while parse.heads[index] != index:
        index = parse.heads[index]
        tag = parse.tags[find_finite_verb(parse, index)]
        if tag in ("VBD", "VBZ", "VBP", "MD"):
            return tag == "VBD"
    return False
