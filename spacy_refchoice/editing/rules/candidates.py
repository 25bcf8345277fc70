"""The noun phrases that a reader could take for the antecedent of a pronoun."""

from collections.abc import Iterator

from ...linguistics.binding import find_local_subject
from ...linguistics.phrases import Form, Phrase
from ...linguistics.referents import COMPATIBLE, get_agreement_class
from ...linguistics.slots import Role
from ..replacements import find_core_phrase_end
from .document_index import DocumentIndex
from .exemptions import is_in_heading

_MAX_PRECEDING_MENTIONS = 40
_MAX_LABEL_WORDS = 6
_MIN_RIVAL_PROBABILITY = 0.04
#: A phrase that starts with one of these introduces no referent, or has a wrong boundary.
_NONREFERRING_STARTS = frozenset(
    "no none nobody nothing neither how what which whose himself herself itself themselves".split()
)


def _iter_preceding_phrases(context: DocumentIndex, mention_index: int) -> Iterator[Phrase]:
    """Yield the nominal mentions before a pronoun that syntax allows it, nearest first."""
    pronoun = context.phrases[mention_index]
    local_subject = find_local_subject(context.parse, pronoun)
    for index in range(mention_index - 1, max(mention_index - _MAX_PRECEDING_MENTIONS, 0) - 1, -1):
        phrase = context.phrases[index]
        if context.get_sentence_distance(phrase, pronoun) > 1:
            return
        if (
            phrase.mention.end <= pronoun.head
            and phrase.kind is not Form.OTHER
            and phrase.person == 3
            and phrase.head != local_subject
            and phrase.slot.role is not Role.ATTRIBUTE
            and phrase.mention.entity_type != "time"
            and context.parse.deps[phrase.head] != "expl"
        ):
            yield phrase


def _agrees_with(context: DocumentIndex, pronoun: Phrase, phrase: Phrase) -> bool:
    return get_agreement_class([phrase], context.words) in COMPATIBLE[pronoun.lemma]


def find_agreeing_phrases(context: DocumentIndex, mention_index: int) -> list[Phrase]:
    """Return the last agreeing mention of each chain in this sentence and the one before."""
    pronoun, by_chain = context.phrases[mention_index], dict[int, Phrase]()
    for phrase in _iter_preceding_phrases(context, mention_index):
        if _agrees_with(context, pronoun, phrase):
            by_chain.setdefault(phrase.mention.chain, phrase)
    return list(by_chain.values())


def find_likely_referents(context: DocumentIndex, mention_index: int) -> list[Phrase]:
    """Return up to two distinct noun phrases that the resolver rates as likely, best first."""
    pronoun = context.phrases[mention_index]
    choice = context.choices.get(mention_index)
    indices = [] if choice is None else [choice.antecedent]
    indices += [index for index, prob in pronoun.mention.rivals if prob >= _MIN_RIVAL_PROBABILITY]
    referents: list[Phrase] = []
    for phrase in filter(None, (context.previous_full_mentions[index] for index in indices)):
        if (
            _is_possible_referent(context, pronoun, phrase)
            and (_agrees_with(context, pronoun, phrase) or _is_linked_agent_noun(pronoun, phrase))
            and not any(_may_corefer(context, phrase, other) for other in referents)
        ):
            referents.append(phrase)
    return referents[:2]


def _is_possible_referent(context: DocumentIndex, pronoun: Phrase, phrase: Phrase) -> bool:
    """Return whether `phrase` is a referring noun phrase that syntax allows for `pronoun`."""
    words, parse = context.words, context.parse
    return (
        phrase.kind is not Form.OTHER
        and phrase.slot.role is not Role.ATTRIBUTE
        and phrase.slot.function != "predicate"
        and phrase.mention.entity_type != "time"
        and words.lower[phrase.mention.start] not in _NONREFERRING_STARTS
        and words.lower[phrase.head] != "following"
        and phrase.head != find_local_subject(parse, pronoun)
        and not is_in_heading(words, parse, phrase.head)
    )


def _is_linked_agent_noun(pronoun: Phrase, phrase: Phrase) -> bool:
    """A noun such as "client" or "host" is typed as a person, but may be "it"."""
    return (
        pronoun.lemma == "it"
        and phrase.mention.chain == pronoun.mention.chain
        and phrase.kind is Form.DESCRIPTION
        and not (phrase.plural or phrase.gender)
    )


def _may_corefer(context: DocumentIndex, first: Phrase, second: Phrase) -> bool:
    """Return whether two phrases share a head noun, overlap, or are equated by syntax."""
    heads = context.parse.heads
    is_code = context.is_code(first.head)
    return (first.lemma == second.lemma and not is_code) or any(
        (
            one.mention.start <= other.head < one.mention.end
            and other.slot.role is not Role.S_GENITIVE
        )
        or (one.slot.function == "predicate" and heads[other.head] == one.head)
        or (one.slot.function == "appos" and heads[one.head] == other.head)
        for one, other in ((first, second), (second, first))
    )


def get_label(context: DocumentIndex, phrase: Phrase) -> str:
    """Return the source text of `phrase`, without long modifiers, for use in a message."""
    start, end = phrase.mention.start, find_core_phrase_end(context.edit_context, phrase)
    if end - start > _MAX_LABEL_WORDS and phrase.kind is Form.DESCRIPTION:
        end = end if phrase.is_coordination else phrase.head + 1
    first, last = context.words.get_char_offsets(start, end)
    return " ".join(context.edit_context.text[first:last].split())
