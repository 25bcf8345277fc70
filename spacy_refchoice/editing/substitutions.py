"""Chooses a replacement, and makes the edits, for each anaphor of a document."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..linguistics.phrases import Form, Phrase
from .anaphors import ResolveOptions, is_replaceable
from .confidence import calibrate_confidence
from .edits import Edit, EditContext
from .link_tracing import Sources, trace_sources
from .participants import ScoredReplacement, make_group_replacement, make_speaker_replacement
from .quotations import bracket_edits
from .replacements import Replacement, make_replacement, make_replacement_edits
from .substitutability import is_substitutable

# Tuned on GUM dev. A better-ranked source needs this fraction of the highest confidence.
_MIN_RELATIVE_CONFIDENCE = 0.8


class Substitution(NamedTuple):
    anaphor: Phrase
    replacement: Replacement
    #: The first edit replaces the anaphor; any others reinflect its verbs.
    edits: list[Edit]


def find_substitutions(context: EditContext, options: ResolveOptions) -> list[Substitution]:
    """Return the substitutions in text order."""
    traced = trace_sources(context)
    substitutions = []
    for anaphor, sources in zip(context.phrases, traced):
        has_members = anaphor.mention.chain in context.document.groups
        if not (sources or has_members or anaphor.person < 3):
            continue
        if not is_replaceable(context, anaphor, options):
            continue
        for replacement, confidence in _iter_replacements(context, anaphor, sources, traced):
            if confidence >= options.min_confidence and (
                edits := _make_edits(context, anaphor, replacement, confidence)
            ):
                substitutions.append(Substitution(anaphor, replacement, edits))
                break
    return substitutions


def _iter_replacements(
    context: EditContext, anaphor: Phrase, sources: Sources, traced: list[Sources]
) -> Iterator[ScoredReplacement]:
    """Yield the replacements of `anaphor` and their confidences, in order of preference."""
    if anaphor.person < 3 and (speaker := make_speaker_replacement(context, anaphor)):
        yield speaker
    requires_name = anaphor.pronoun is None or anaphor.person < 3
    candidates = [
        source
        for _, source in sorted(sources.items())
        if not requires_name or context.phrases[source.mention_index].kind is Form.NAME
    ]
    cutoff = _MIN_RELATIVE_CONFIDENCE * max((s.confidence for s in candidates), default=0)
    for source in sorted(candidates, key=lambda source: source.confidence < cutoff):
        if replacement := make_replacement(context, context.phrases[source.mention_index], anaphor):
            yield replacement, calibrate_confidence(context, anaphor, source.confidence)
    if anaphor.lemma == "they" and (group := make_group_replacement(context, anaphor, traced)):
        yield group[0], calibrate_confidence(context, anaphor, group[1], is_group=True)


def _make_edits(
    context: EditContext, anaphor: Phrase, replacement: Replacement, confidence: float
) -> list[Edit]:
    if not is_substitutable(context, anaphor, replacement):
        return []
    # Verbs agree with "I" and "you" as with a plural, except "am" and "was".
    subject = anaphor if anaphor.person == 3 else replace(anaphor, plural=True)
    edits = make_replacement_edits(context, subject, replacement)
    if context.is_quoted(anaphor):
        edits = bracket_edits(context, edits)
    return [replace(edit, confidence=confidence) for edit in edits]


def select_first_substitutions(
    context: EditContext,
    substitutions: Sequence[Substitution],
    start: int,
    end: int,
    *,
    look_ahead: bool = False,
) -> list[Substitution]:
    """Return those of `substitutions` that first name a referent in a character range.

    look_ahead: Also skip an anaphor whose referent is named in a later sentence of the range.
    """
    first, last = (
        bisect_left(substitutions, offset, key=lambda item: item.anaphor.mention.start_char)
        for offset in (start, end)
    )
    sentences = context.parse.sentences
    # The sentence index of the first occurrence of each key.
    named: dict[tuple[int, str], int] = {}
    for phrase in context.get_phrases(start, end) if first < last else ():
        if not phrase.pronoun:
            named.setdefault(_get_naming_key(phrase), sentences[phrase.head])
    selected = []
    for substitution in substitutions[first:last]:
        anaphor, replacement, edits = substitution
        sentence_index = sentences[anaphor.head]
        keys = [_get_naming_key(source) for source in replacement.members or [replacement.source]]
        is_named = all(
            key in named and (look_ahead or named[key] <= sentence_index) for key in keys
        )
        # A remaining "I" or "my" would read as a second person beside the inserted name.
        is_required = anaphor.person < 3 or not is_named
        if is_required and all(start <= edit.start and edit.end <= end for edit in edits):
            selected.append(substitution)
            named |= dict.fromkeys(keys, sentence_index)
    return selected


def _get_naming_key(phrase: Phrase) -> tuple[int, str]:
    """All names of a referent share a key, and so do its descriptions with the same head."""
    return phrase.mention.chain, "" if phrase.kind is Form.NAME else phrase.lemma
