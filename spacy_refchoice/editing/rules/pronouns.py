"""Pronouns whose referent is unclear. The scorer selects them, and each rule names a cause."""

from collections.abc import Iterator

from ...linguistics.phrases import Form, Phrase
from ...linguistics.slots import Role
from .candidates import find_agreeing_phrases, find_likely_referents, get_label
from .context import Finding, RuleContext

_GENERIC_SUGGESTION = "say who or what is meant"
_MIN_DISTANT_SENTENCES = 2
_PATTERN_SCORE = 0.5
_MAX_CLOSE_LINK_CONFIDENCE = 0.72
#: In a longer sentence, the other words usually decide between two candidates.
_MAX_WORDS_FOR_SUBJECT = 17
_MAX_WORDS_FOR_OTHER = 10
_MIN_CONFIDENCE_TO_NAME = 0.6
_MIN_UNCLEAR_PROBABILITY = 0.1
_MIN_CLOSE_RIVAL_PROBABILITY = 0.25
_ARGUMENT_ROLES = (Role.SUBJECT, Role.DIRECT_OBJECT, Role.INDIRECT_OBJECT, Role.OBLIQUE)
#: A longer chain of pronouns alone is a character who is unnamed by design.
_MAX_UNNAMED_MENTIONS = 2


def find_ambiguous_pronouns(context: RuleContext) -> Iterator[Finding]:
    for mention_index, pronoun in context.pronouns.items():
        score = context.unclear_pronouns.get(mention_index)
        if _has_two_close_antecedents(context, mention_index):
            score = max(score or 0, _PATTERN_SCORE)
        if score is None or mention_index not in context.choices:
            continue
        referents = find_likely_referents(context, mention_index)
        distances = [context.get_sentence_distance(phrase, pronoun) for phrase in referents]
        if _are_confusable(referents) and max(distances) < _MIN_DISTANT_SENTENCES:
            first, second = (get_label(context, phrase) for phrase in referents)
            message = f'could mean "{first}" or "{second}"'
            yield context.make_finding(
                "ambiguous-pronoun", pronoun.head, message, "name the one that is meant", score
            )


def _are_confusable(referents: list[Phrase]) -> bool:
    """Return whether there are two phrases, and they share a form subtype or an entity type."""
    if len(referents) != 2:
        return False
    first, second = referents
    return (
        first.subtype == second.subtype or first.mention.entity_type == second.mention.entity_type
    )


def _has_two_close_antecedents(context: RuleContext, mention_index: int) -> bool:
    """Return whether the link is split between two arguments of the clause before the pronoun."""
    pronoun = context.phrases[mention_index]
    mention = pronoun.mention
    if not mention.rivals or mention.confidence > _MAX_CLOSE_LINK_CONFIDENCE:
        return False
    referents = find_likely_referents(context, mention_index)
    verbs = {_get_governing_verb(context, phrase) for phrase in referents}
    if not _are_confusable(referents) or len(verbs) > 1 or None in verbs:
        return False
    earliest, paragraphs = min(referents, key=lambda p: p.head), context.words.paragraphs
    distance = context.get_sentence_distance(earliest, pronoun)
    if distance > 1 or paragraphs[earliest.head] != paragraphs[pronoun.head]:
        return False
    is_subject = pronoun.slot.role is Role.SUBJECT
    is_close = mention.rivals[0][1] >= _MIN_CLOSE_RIVAL_PROBABILITY
    are_names = all(phrase.kind is Form.NAME for phrase in referents)
    predicate = pronoun.slot.governor
    is_reported = (
        context.parse.deps[predicate] == "ccomp" and context.parse.heads[predicate] in verbs
    )
    if pronoun.gender and is_subject and is_close and are_names and is_reported:
        return True
    word_count = len(context.get_sentence(pronoun.head, preceding=distance))
    return word_count <= (_MAX_WORDS_FOR_SUBJECT if is_subject else _MAX_WORDS_FOR_OTHER) and (
        is_close
        or mention.unclear_probability >= _MIN_UNCLEAR_PROBABILITY
        or (is_subject and distance == 0 and mention.entity_type == "person")
    )


def _get_governing_verb(context: RuleContext, phrase: Phrase) -> int | None:
    """Return the verb of which `phrase` is an argument, or None."""
    slot = phrase.slot
    # In "sends the request to the proxy", the parser may attach the last phrase to the object.
    if slot.function == "nmod" and slot.preposition != "of":
        return context.parse.heads[slot.governor]
    return slot.governor if slot.role in _ARGUMENT_ROLES and not slot.is_conjunct else None


def find_distant_pronouns(context: RuleContext) -> Iterator[Finding]:
    for mention_index, score in context.unclear_pronouns.items():
        pronoun, antecedent = context.phrases[mention_index], context.get_antecedent(mention_index)
        distance = context.get_sentence_distance(antecedent, pronoun) if antecedent else 0
        if (
            distance >= _MIN_DISTANT_SENTENCES
            and pronoun.mention.confidence >= _MIN_CONFIDENCE_TO_NAME
        ):
            message = f"is {distance} sentences from its antecedent"
            message += _format_referent(context, mention_index)
            yield context.make_finding(
                "distant-pronoun", pronoun.head, message, _GENERIC_SUGGESTION, score
            )


def find_missing_antecedents(context: RuleContext) -> Iterator[Finding]:
    edit_context = context.edit_context
    people = (p for p in context.phrases if not p.pronoun and p.mention.entity_type == "person")
    first_person = min((phrase.head for phrase in people), default=len(context.words))
    for mention_index, pronoun in context.pronouns.items():
        chain = pronoun.mention.chain
        if mention_index in context.choices or chain in edit_context.document.groups:
            continue
        mentions, sentence = edit_context.chains[chain], context.get_sentence(pronoun.head)
        score = context.unclear_pronouns.get(mention_index)
        if (
            pronoun.gender
            and first_person >= sentence.stop
            and len(mentions) <= _MAX_UNNAMED_MENTIONS
        ):
            score = max(score or 0, _PATTERN_SCORE)
        if score is not None and not find_agreeing_phrases(context, mention_index):
            yield context.make_finding(
                "missing-antecedent", pronoun.head, "has no antecedent", _GENERIC_SUGGESTION, score
            )


def find_vague_pronouns(context: RuleContext) -> Iterator[Finding]:
    for mention_index, score in context.unclear_pronouns.items():
        message = "has no clear antecedent" + _format_referent(context, mention_index)
        word = context.phrases[mention_index].head
        yield context.make_finding("vague-pronoun", word, message, _GENERIC_SUGGESTION, score)


def _format_referent(context: RuleContext, mention_index: int) -> str:
    """Return a parenthesis that names the referent, or "" if its link is unreliable."""
    mention = context.phrases[mention_index].mention
    for phrase in find_likely_referents(context, mention_index):
        if phrase.mention.chain == mention.chain and mention.confidence >= _MIN_CONFIDENCE_TO_NAME:
            return f' (probably "{get_label(context, phrase)}")'
    return ""
