"""Pronouns whose number conflicts with their antecedent's. Singular "they" is never reported."""

from collections.abc import Iterator

from ...linguistics.lexicon import get_noun_class
from ...linguistics.number import (
    NotionalType,
    get_determiner,
    get_notional_type,
    get_verb_number,
    is_singular_noun,
)
from ...linguistics.phrases import Form, Phrase
from ...linguistics.pronouns import PARADIGMS, inflect_pronoun
from ...linguistics.slots import Role
from ..edits import Edit
from ..inflection import get_grammatical_case, substitute_phrase
from .candidates import find_agreeing_phrases, get_label
from .context import Finding, RuleContext

_SWITCH_SCORE = 0.7
#: Editors often accept "the team has a plan, so ask them".
_INFORMAL_SWITCH_SCORE = 0.4
_MISMATCH_SCORE = 0.6
_MIN_LINK_CONFIDENCE = 0.6
_MIN_WEAK_LINK_CONFIDENCE = 0.5
_MIN_FIX_CONFIDENCE = 0.85
_MIN_NUMBER_SWITCH_PROBABILITY = 0.55
_SINGULAR_DETERMINERS = frozenset("a an each every".split())
_ANIMATE_CLASSES = frozenset(("person", "group", "organization"))
#: Plural in form, but often singular in use.
_INVARIANT_NOUNS = frozenset("data headquarters means media news series species".split())


def find_number_switches(context: RuleContext) -> Iterator[Finding]:
    """Report a referent that is singular and then plural, or the reverse."""
    for mention_index, pronoun, antecedent, noun in _iter_links(context):
        if pronoun.mention.confidence < _MIN_LINK_CONFIDENCE or not _is_impersonal(context, noun):
            continue
        label, score = get_label(context, noun), _SWITCH_SCORE
        if antecedent.lemma in ("it", "they") and antecedent.lemma != pronoun.lemma:
            if pronoun.lemma == "it" and (context.style == "american" or not _is_group(noun)):
                continue
            if pronoun.lemma == "it" and _follows_singular_pronoun(context, antecedent):
                continue
            previous_form = context.words.forms[antecedent.head]
            message = f'refers to "{label}", which was just "{previous_form}"'
        elif pronoun.plural and _is_singular_organization(context, antecedent, pronoun):
            message = f'is plural, but "{label}" has a singular verb'
            score = score if pronoun.slot.role is Role.S_GENITIVE else _INFORMAL_SWITCH_SCORE
        else:
            continue
        if _is_group(noun) or not _has_agreeing_rival(context, mention_index):
            yield _make_finding(context, "number-switch", mention_index, message, score)


def find_plural_collectives(context: RuleContext) -> Iterator[Finding]:
    if context.style != "american":
        return
    for mention_index, pronoun in context.pronouns.items():
        noun = context.previous_full_mentions[mention_index]
        if (
            pronoun.plural
            and pronoun.mention.confidence >= _MIN_WEAK_LINK_CONFIDENCE
            and noun is not None
            and _is_impersonal(context, noun)
            and _is_group(noun)
        ):
            message = f'refers to "{get_label(context, noun)}", which is singular in American style'
            yield _make_finding(context, "plural-collective", mention_index, message, _SWITCH_SCORE)


def find_number_mismatches(context: RuleContext) -> Iterator[Finding]:
    """Report "they" for one thing, and "it" for several, where that noun is a subject."""
    for mention_index, pronoun, antecedent, noun in _iter_links(context):
        if antecedent is not noun or noun.slot.role is not Role.SUBJECT or noun.slot.is_conjunct:
            continue
        if pronoun.plural and _is_single_thing(context, noun, mention_index):
            message = f'is plural, but seems to refer to "{get_label(context, noun)}"'
        elif not pronoun.plural and _is_several_things(context, noun, pronoun):
            message = f'is singular, but seems to refer to "{get_label(context, noun)}"'
        else:
            continue
        if not _has_agreeing_rival(context, mention_index):
            yield _make_finding(context, "number-mismatch", mention_index, message, _MISMATCH_SCORE)


def _iter_links(context: RuleContext) -> Iterator[tuple[int, Phrase, Phrase, Phrase]]:
    """Yield each "it" and "they" with its index, its nearby antecedent and its last noun."""
    for mention_index, pronoun in context.pronouns.items():
        antecedent = context.get_antecedent(mention_index)
        noun = context.previous_full_mentions[mention_index]
        if (
            pronoun.lemma in ("it", "they")
            and antecedent is not None
            and noun is not None
            and context.get_sentence_distance(antecedent, pronoun) <= 1
        ):
            yield mention_index, pronoun, antecedent, noun


def _follows_singular_pronoun(context: RuleContext, plural: Phrase) -> bool:
    """If so, `plural` is the error, and a later "it" only returns to the first number."""
    antecedent = context.get_antecedent(context.mention_index_by_head[plural.head])
    return antecedent is not None and antecedent.lemma == "it"


def _is_group(noun: Phrase) -> bool:
    return noun.mention.entity_type == "organization" or get_noun_class(noun.lemma) == "group"


def _is_impersonal(context: RuleContext, noun: Phrase) -> bool:
    """Return whether `noun` is one thing or group, and not a person or a quantity."""
    is_person = get_noun_class(noun.lemma) == "person" and noun.kind is Form.DESCRIPTION
    is_person |= noun.mention.entity_type == "person" and not _is_group(noun)
    return (
        is_singular_noun(context.parse, noun)
        and noun.slot.function != "predicate"
        and not is_person
        and get_notional_type(context.words, context.parse, noun) is not NotionalType.QUANTITY
    )


def _is_singular_organization(context: RuleContext, subject: Phrase, pronoun: Phrase) -> bool:
    return (
        not subject.pronoun
        and subject.mention.entity_type == "organization"
        and context.get_sentence_distance(subject, pronoun) == 0
        and get_verb_number(context.words, context.parse, subject) == "singular"
    )


def _is_single_thing(context: RuleContext, noun: Phrase, mention_index: int) -> bool:
    words, parse, pronoun = context.words, context.parse, context.phrases[mention_index]
    is_counted = get_determiner(words, parse, noun) in _SINGULAR_DETERMINERS
    return (
        _is_impersonal(context, noun)
        and noun.kind is Form.DESCRIPTION
        and _ANIMATE_CLASSES.isdisjoint((noun.mention.entity_type, get_noun_class(noun.lemma)))
        and (is_counted or get_verb_number(words, parse, noun) == "singular")
        and pronoun.mention.confidence >= _MIN_WEAK_LINK_CONFIDENCE
        and pronoun.mention.number_switch_probability >= _MIN_NUMBER_SWITCH_PROBABILITY
        # Writers rarely pluralize a definite thing, so any plural nearby is the likelier referent.
        and (is_counted or not find_agreeing_phrases(context, mention_index))
    )


def _is_several_things(context: RuleContext, noun: Phrase, pronoun: Phrase) -> bool:
    return (
        context.parse.tags[noun.head] == "NNS"
        and context.words.lower[noun.head] not in _INVARIANT_NOUNS
        and get_verb_number(context.words, context.parse, noun) != "singular"
        and pronoun.slot.role is Role.SUBJECT
        and context.get_sentence_distance(noun, pronoun) == 0
        and pronoun.mention.confidence >= _MIN_LINK_CONFIDENCE
    )


def _has_agreeing_rival(context: RuleContext, mention_index: int) -> bool:
    """Return whether a noun that agrees with the pronoun is a likely antecedent, or is nearer."""
    pronoun, antecedent = context.phrases[mention_index], context.get_antecedent(mention_index)
    rival_chains = {context.phrases[index].mention.chain for index, _ in pronoun.mention.rivals}
    return antecedent is not None and any(
        phrase.mention.chain in rival_chains
        or (pronoun.plural and phrase.head > antecedent.head and not phrase.pronoun)
        for phrase in find_agreeing_phrases(context, mention_index)
    )


def _make_finding(
    context: RuleContext, rule: str, mention_index: int, message: str, score: float
) -> Finding:
    """Return a finding that suggests the other number.

    Only a possessive is replaced: other words may agree with a subject or an object, as in "they
    are friends" and "both of them".
    """
    edit_context, pronoun = context.edit_context, context.phrases[mention_index]
    edits: list[Edit] = []
    suggestion = f"make it {'singular' if pronoun.plural else 'plural'}, or name the referent"
    if get_grammatical_case(edit_context, pronoun) == "possessive":
        form = inflect_pronoun("it" if pronoun.plural else "they", "possessive")
        suggestion = f'write "{form}"'
        if _is_fix_safe(context, mention_index):
            edits = substitute_phrase(edit_context, pronoun, form, plural=not pronoun.plural)
    return context.make_finding(rule, pronoun.head, message, suggestion, score, edits)


def _is_fix_safe(context: RuleContext, mention_index: int) -> bool:
    """The entity type alone is not enough: it makes an organization of "the Acquisition Lead"."""
    noun, pronoun = context.previous_full_mentions[mention_index], context.phrases[mention_index]
    rest = context.words.lower[pronoun.head + 1 : context.get_sentence(pronoun.head).stop]
    return (
        noun is not None
        and noun.mention.entity_type == "organization"
        and get_noun_class(noun.lemma) in ("group", "")
        and pronoun.mention.confidence >= _MIN_FIX_CONFIDENCE
        and not _has_agreeing_rival(context, mention_index)
        # A later "they" would lose its antecedent.
        and set(PARADIGMS["they"]).isdisjoint(rest)
    )
