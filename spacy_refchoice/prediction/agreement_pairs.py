"""Selects the pairs of notional agreement: a pronoun and its singular antecedent."""

from ..document import Words
from ..linguistics.lexicon import QUANTITIES, get_noun_class, lemmatize_word
from ..linguistics.number import is_singular_noun
from ..linguistics.phrases import Form, Phrase
from .context import Context

# Chosen on GUM train and dev. Below these, most predicted plural pairs are wrong.
_MIN_CONFIDENCE = 0.4
_MIN_INANIMATE_CONFIDENCE = 0.5
_ANIMATE_OR_COLLECTIVE_TYPES = ("person", "organization", "place", "animal")
_DESCRIBING_FUNCTIONS = ("predicate", "appos")
_MAX_SKIPPED_MENTIONS = 3


def find_singular_antecedent(context: Context, anaphor: Phrase) -> Phrase | None:
    """Return the antecedent of a first or third person pronoun, if it is a singular noun phrase."""
    if anaphor.pronoun is None or anaphor.person == 2:
        return None
    phrases, is_predicted = (
        context.referents[anaphor.mention.chain].phrases,
        context.document.predicted,
    )
    antecedent = _skip_descriptions(phrases) if is_predicted else phrases[-1]
    if not is_singular_noun(context.parse, antecedent) or _is_misparsed_plural(
        context.words, antecedent
    ):
        return None
    if is_predicted and anaphor.plural and not _is_confident(context, anaphor, antecedent):
        return None
    return antecedent


def _skip_descriptions(phrases: list[Phrase]) -> Phrase:
    """Return the last mention, or the phrase that it describes as a predicate or apposition.

    In "The players are a good team. They won", the pronoun agrees with "The players".
    """
    for phrase in reversed(phrases[-1 - _MAX_SKIPPED_MENTIONS :]):
        if phrase.slot.function not in _DESCRIBING_FUNCTIONS:
            # After "It is a good team", only the predicate has a noun.
            return phrases[-1] if phrase.pronoun else phrase
    return phrases[-1]


def _is_misparsed_plural(words: Words, phrase: Phrase) -> bool:
    """Return whether the words show a plural that the tagger or parser has missed."""
    start, end, head = phrase.mention.start, phrase.mention.end, words.lower[phrase.head]
    if words.lower[start] in ("these", "those") or words.lower[start:end][-2:] == ["and", "i"]:
        return True
    is_unknown_noun = phrase.kind is Form.DESCRIPTION and not get_noun_class(head)
    return is_unknown_noun and bool(get_noun_class(lemmatize_word(head, "NNS")))


def _is_confident(context: Context, anaphor: Phrase, antecedent: Phrase) -> bool:
    mention, mentions = anaphor.mention, context.document.mentions or []
    confidence = mention.confidence
    if mention.link is not None and mentions[mention.link].start < antecedent.mention.start:
        # The pronoun links to an earlier mention, so the pair needs the antecedent's link too.
        confidence *= antecedent.mention.confidence
    may_be_notional = (
        antecedent.mention.entity_type in _ANIMATE_OR_COLLECTIVE_TYPES
        or antecedent.lemma in QUANTITIES
        or get_noun_class(antecedent.lemma) == "group"
    )
    return confidence >= (_MIN_CONFIDENCE if may_be_notional else _MIN_INANIMATE_CONFIDENCE)
