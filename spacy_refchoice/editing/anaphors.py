"""Selects the mentions that `resolve` may replace."""

from dataclasses import dataclass
from typing import TypedDict

from ..linguistics.lexicon import get_noun_class
from ..linguistics.phrases import Phrase
from ..linguistics.pronouns import REFLEXIVES
from .edits import EditContext
from .expletives import is_expletive
from .full_phrases import can_replace_phrase

# Tuned on GUM dev, where about 92% of the pronouns replaced at this threshold are correct.
MIN_CONFIDENCE = 0.7
_MAX_DESCRIPTION_WORDS = 4
#: Other nouns for people, such as "singer", are information that a name does not have.
_GENERAL_PERSON_NOUNS = frozenset("boy fellow gentleman girl guy lady man person woman".split())
_DISCOURSE_MARKERS = frozenset(
    ("thank you", "you know", "you see", "mind you", "i mean", "my god", "excuse me", "let 's")
)


class ResolveSettings(TypedDict, total=False):
    """The fields of `ResolveOptions` as keyword arguments."""

    descriptions: bool
    speakers: bool
    quotations: bool
    min_confidence: float


@dataclass(frozen=True, kw_only=True)
class ResolveOptions:
    """The options that `resolve` documents."""

    descriptions: bool = False
    speakers: bool = False
    quotations: bool = False
    min_confidence: float = MIN_CONFIDENCE

    def __post_init__(self) -> None:
        if not 0 <= self.min_confidence <= 1:
            raise ValueError(f"min_confidence must be from 0 to 1, not {self.min_confidence!r}")


def is_replaceable(context: EditContext, phrase: Phrase, options: ResolveOptions) -> bool:
    mention = phrase.mention
    if not phrase.pronoun:
        is_selected = options.descriptions and _is_short_description(context, phrase)
    elif phrase.pronoun.reflexive or mention.end - mention.start > 1:
        is_selected = False
    elif phrase.person == 3:
        is_selected = not is_expletive(context, phrase)
    else:
        is_selected = options.speakers and _is_participant_pronoun(context, phrase)
    return (
        is_selected
        and (options.quotations or not context.is_quoted(phrase))
        and context.is_prose(mention.start_char, mention.end_char)
    )


def _is_short_description(context: EditContext, phrase: Phrase) -> bool:
    """Return whether `phrase` is a definite description that adds nothing to earlier mentions."""
    start, chain = phrase.mention.start, phrase.mention.chain
    if phrase.subtype not in ("the_description", "demonstrative_description"):
        return False
    if len(context.chains[chain]) == 1 or phrase.is_coordination or phrase.head == start:
        return False
    is_long = phrase.mention.end - start > _MAX_DESCRIPTION_WORDS
    if is_long or phrase.slot.preposition == "as" or phrase.mention.entity_type == "time":
        return False
    is_person = get_noun_class(phrase.lemma) == "person"
    is_general = phrase.lemma in _GENERAL_PERSON_NOUNS or not is_person
    lower, first_uses = context.words.lower, context.first_uses[chain]
    return all(
        first_uses[lower[index]] < start
        or (index == phrase.head and is_general)
        or context.parse.tags[index] == "POS"
        for index in range(start + 1, phrase.mention.end)
    ) and can_replace_phrase(context, phrase)


def _is_participant_pronoun(context: EditContext, phrase: Phrase) -> bool:
    """Return whether `phrase` is a referring "I" or "you" that no reflexive depends on."""
    lower, index, parse = context.words.lower, phrase.head, context.parse
    bigrams = (" ".join(lower[max(index - 1, 0) : index + 1]), " ".join(lower[index : index + 2]))
    sentence_index = parse.sentences[index]
    start, end = parse.sentence_bounds[sentence_index - 1 : sentence_index + 1]
    return (
        phrase.lemma in ("i", "you")
        and _DISCOURSE_MARKERS.isdisjoint(bigrams)
        and REFLEXIVES.isdisjoint(lower[start:end])
    )
