"""Names that are repeated where syntax requires a pronoun, or the form classifier predicts one."""

from collections.abc import Iterator

from ...linguistics.binding import find_local_subject
from ...linguistics.phrases import Form, Phrase
from ...linguistics.pronouns import inflect_pronoun
from ...linguistics.slots import SUBJECTS, Role, find_child
from ...linguistics.zero_anaphora import find_understood_subject
from ..edits import Edit
from ..full_phrases import can_pronominalize, has_no_modifiers
from ..inflection import substitute_phrase
from ..replacements import find_known_pronoun, normalize_name
from .context import Finding, RuleContext

_BOUND_SCORE = 0.6
_EXPECTED_SCORE = 0.3
_MIN_PRONOUN_PROBABILITY = 0.9
_MAX_ANCESTOR_DEPTH = 6
_MAX_CHAIN_MENTIONS = 20


def find_repeated_names(context: RuleContext) -> Iterator[Finding]:
    for mention_index, name in enumerate(context.phrases):
        if name.kind not in (Form.NAME, Form.DESCRIPTION):
            continue
        word = _find_clause_subject(context, name)
        subject_index = None if word is None else context.mention_index_by_head.get(word)
        subject = None if subject_index is None else context.phrases[subject_index]
        if subject and _repeats_subject(context, name, subject):
            yield _make_finding(context, name, _make_edits(context, name, subject), _BOUND_SCORE)
        elif name.kind is Form.NAME and _is_pronoun_expected(context, mention_index):
            yield _make_finding(context, name, [], _EXPECTED_SCORE)


def _find_clause_subject(context: RuleContext, phrase: Phrase) -> int | None:
    """Return the subject of the clause in which `phrase` is an object or a possessor."""
    parse, word = context.parse, phrase.slot.governor
    if phrase.slot.role is not Role.S_GENITIVE:
        return None if phrase.slot.is_conjunct else find_local_subject(parse, phrase)
    for _ in range(_MAX_ANCESTOR_DEPTH):
        if parse.tags[word].startswith("V") or find_child(parse, word, SUBJECTS) is not None:
            break
        word = parse.heads[word]
    return find_understood_subject(parse, word)


def _repeats_subject(context: RuleContext, name: Phrase, subject: Phrase) -> bool:
    """Compare words, not chains: in "He saw Tom", a link from "He" to Tom is a resolver error."""
    edit_context = context.edit_context
    is_possessor = name.slot.role is Role.S_GENITIVE
    return (
        subject.mention.end <= name.mention.start
        and not (subject.pronoun or subject.slot.is_conjunct)
        and (name.kind is Form.NAME or is_possessor)
        and normalize_name(edit_context, name) == normalize_name(edit_context, subject)
        and edit_context.is_editable(name)
        and (is_possessor or has_no_modifiers(edit_context, name))
        # Across a comma, the parser may have missed the subject of another clause.
        and (is_possessor or "," not in context.words.forms[subject.mention.end : name.head])
    )


def _is_pronoun_expected(context: RuleContext, mention_index: int) -> bool:
    """A name that follows a sentence of pronouns is exempt: it reactivates the referent."""
    choice = context.choices.get(mention_index)
    if choice is None or choice.probs[0] <= _MIN_PRONOUN_PROBABILITY:
        return False
    name, previous = context.phrases[mention_index], context.phrases[choice.antecedent]
    return (
        (previous.kind is Form.NAME or context.get_sentence_distance(previous, name) == 0)
        and choice.competitor is None
        and can_pronominalize(context.edit_context, name, previous)
    )


def _make_edits(context: RuleContext, name: Phrase, subject: Phrase) -> list[Edit]:
    """Return the edits that replace `name` with a possessive or reflexive, if that is known."""
    edit_context = context.edit_context
    mentions = edit_context.chains[subject.mention.chain][:_MAX_CHAIN_MENTIONS]
    lemma = find_known_pronoun(edit_context, mentions, {})
    # A notional "they" elsewhere in the chain may disagree with the verb here.
    if lemma is None or (lemma == "they") != subject.plural:
        return []
    case = "possessive" if name.slot.role is Role.S_GENITIVE else "reflexive"
    form = inflect_pronoun(lemma, case)
    return substitute_phrase(edit_context, name, form, plural=lemma == "they")


def _make_finding(context: RuleContext, name: Phrase, edits: list[Edit], score: float) -> Finding:
    text = context.edit_context.get_phrase_text(name)
    message = f'"{text}" is repeated where readers expect a pronoun'
    suggestion = f'write "{edits[0].new}"' if edits else "use a pronoun"
    start, end = name.mention.start_char, name.mention.end_char
    return Finding("repeated-name", start, end, message, suggestion, tuple(edits), score)
