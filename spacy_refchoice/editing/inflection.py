"""Inflects a substituted phrase: case, capitalization, contractions and verb agreement."""

import re

from ..document import Whitespace
from ..linguistics.phrases import Phrase
from ..linguistics.slots import Role, find_finite_verb
from ..linguistics.verb_inflection import reinflect_verbs
from .edits import Edit, EditContext

_INDEPENDENT = frozenset(("his", "hers", "theirs"))
_LIST_MARKER = re.compile(r"(?:\d+|[A-Za-z])[.)] ")
_CASE_CONTEXT_WORDS = 6


def get_grammatical_case(context: EditContext, phrase: Phrase) -> str:
    """Return one of `CASES`, except "reflexive"."""
    last = phrase.mention.end - 1
    word, tag = context.words.lower[last], context.parse.tags[last]
    if phrase.slot.role is Role.S_GENITIVE or tag == "PRP$" or word in ("its", "their"):
        return "possessive"
    if tag == "POS" or (phrase.pronoun and word in _INDEPENDENT):
        return "independent"
    return (
        "subject"
        if phrase.slot.role is Role.SUBJECT and not _is_raised(context, phrase)
        else "object"
    )


def _is_raised(context: EditContext, phrase: Phrase) -> bool:
    """Return whether `phrase` is the subject of a non-finite verb, as in "for Ann to go"."""
    dependents = (
        context.words.lower[word] for word in context.parse.children[phrase.slot.governor]
    )
    verb = find_finite_verb(context.parse, phrase.slot.governor)
    return context.parse.tags[verb] in ("VB", "TO") or (
        context.parse.tags[verb] == "VBG" and "with" in dependents
    )


def inflect_phrase(context: EditContext, words: str, case: str, *, plural: bool) -> str:
    """Return `words` with the possessive ending, if `case` requires one."""
    if case not in ("possessive", "independent"):
        return words
    return words + context.apostrophe + ("" if plural and words.endswith("s") else "s")


def substitute_phrase(
    context: EditContext, phrase: Phrase, words: str, *, plural: bool
) -> list[Edit]:
    """Return the edits that replace `phrase` with `words` and reinflect its verbs.

    Return no edits if one of them would change or create markup.
    """
    start, end = phrase.mention.start, phrase.mention.end
    if context.words.lower[end : end + 1] in (["'s"], ["'"]) and context.parse.tags[end] == "POS":
        end += 1
    if is_uppercase_context(context, phrase.head) and context.words.forms[start].isupper():
        words = words.upper()
    elif _needs_capital(context, phrase):
        words = words[:1].upper() + words[1:]
    if context.words.forms[end : end + 1] == ["."]:
        words = words.removesuffix(".")
    edits = [context.make_edit(start, end, words, phrase)]
    for verb, new in reinflect_verbs(context.words, context.parse, phrase, plural=plural).items():
        is_contracted = verb == end and context.words.whitespace[verb] is Whitespace.NONE
        edits.append(context.make_edit(verb, verb + 1, " " * is_contracted + new, phrase))
    starts_list = context.words.whitespace[start] is Whitespace.PARAGRAPH and _LIST_MARKER.match(
        words
    )
    if context.is_markup and (
        starts_list or not all(context.is_prose(e.start, e.end) for e in edits)
    ):
        return []
    return edits


def is_uppercase_context(context: EditContext, word_index: int) -> bool:
    """Return whether the word and its neighbors in the sentence are all in capitals."""
    sentences = context.parse.sentences
    start = max(word_index - _CASE_CONTEXT_WORDS, 0)
    end = min(word_index + _CASE_CONTEXT_WORDS + 1, len(sentences))
    forms = [
        context.words.forms[i] for i in range(start, end) if sentences[i] == sentences[word_index]
    ]
    return sum(map(str.isupper, forms)) > 1 and "".join(forms).isupper()


def _needs_capital(context: EditContext, phrase: Phrase) -> bool:
    start = phrase.mention.start
    if phrase.pronoun and context.words.forms[start] != "I":
        return context.words.forms[start][0].isupper()
    while (
        start
        and not context.parse.sentence_starts[start]
        and context.words.forms[start - 1] in "(\"'"
    ):
        start -= 1
    return context.parse.sentence_starts[start]
