"""Decides whether a name or description can be replaced without loss."""

from ..linguistics.phrases import Form, Phrase
from ..linguistics.slots import Role
from .edits import EditContext
from .noun_phrases import correct_phrase_start, is_well_formed
from .replacements import find_core_phrase_end

_MIN_CONFIDENCE = 0.5
_NON_PRONOMINAL_FUNCTIONS = frozenset(
    ("appos", "predicate", "vocative", "ROOT", "xcomp", "obl:unmarked")
)


def can_pronominalize(context: EditContext, phrase: Phrase, previous: Phrase) -> bool:
    """Return whether a pronoun for `phrase` is grammatical and loses no information."""
    return (
        # A name without new words is a repetition, whatever the link's confidence.
        (phrase.kind is Form.NAME or phrase.mention.confidence >= _MIN_CONFIDENCE)
        and previous.mention.end <= phrase.mention.start
        and context.is_editable(phrase)
        and can_replace_phrase(context, phrase)
        and _has_no_new_content_words(context, phrase)
    )


def can_replace_phrase(context: EditContext, phrase: Phrase) -> bool:
    """Return whether the full phrase is a complete, referring argument."""
    return (
        phrase.slot.role is not Role.ATTRIBUTE
        and phrase.slot.function not in _NON_PRONOMINAL_FUNCTIONS
        and context.parse.deps[phrase.head] != "flat"
        and has_no_modifiers(context, phrase)
    )


def has_no_modifiers(context: EditContext, phrase: Phrase) -> bool:
    """Return whether `phrase` has no outer determiner, apposition or relative clause."""
    parse, mention = context.parse, phrase.mention
    if find_core_phrase_end(context, phrase) < mention.end - (parse.tags[mention.end - 1] == "POS"):
        return False
    text = context.get_phrase_text(phrase)
    if correct_phrase_start(context, phrase) is not phrase or not is_well_formed(
        context, phrase, mention.end, text
    ):
        return False
    outside = (w for w in parse.children[phrase.head] if not mention.start <= w < mention.end)
    return all(parse.deps[word] in ("case", "cc", "conj", "punct", "advmod") for word in outside)


def _has_no_new_content_words(context: EditContext, phrase: Phrase) -> bool:
    """Return whether each content word of `phrase` occurs in an earlier mention of its chain."""
    lower, tags, start = context.words.lower, context.parse.tags, phrase.mention.start
    content = (
        w for w in range(start, phrase.mention.end) if tags[w][:1] in "NJVC" and tags[w] != "CC"
    )
    first_uses = context.first_uses[phrase.mention.chain]
    return all(first_uses[lower[word]] < start for word in content)
