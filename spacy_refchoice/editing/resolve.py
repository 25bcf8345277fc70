"""Replaces anaphors with the names or descriptions of their referents."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Literal

from spacy.tokens import Doc

from ..document import Whitespace
from ..linguistics.phrases import Phrase
from .anaphors import MIN_CONFIDENCE, ResolveOptions, is_replaceable
from .edits import EditContext, Rewrite, apply_edits
from .substitutions import Substitution, find_substitutions, select_first_substitutions

Scope = Literal["sentence", "paragraph"] | Sequence[int]


def resolve(
    doc: Doc,
    *,
    once_per: Scope | None = None,
    descriptions: bool = False,
    speakers: bool = False,
    quotations: bool = False,
    min_confidence: float = MIN_CONFIDENCE,
) -> Rewrite:
    """Replace third-person pronouns with the name or description of their referents.

    once_per: Name each entity only once in a "sentence", a "paragraph", or each of the chunks
        that start at the given character offsets.
    descriptions: Also replace short descriptions, such as "the company", with names.
    speakers: Also replace "I" and "you", where the speaker or addressee has a name.
    quotations: Also edit quotations, with each replacement in square brackets.
    min_confidence: The minimum probability that a replacement has the correct referent.
    """
    options = ResolveOptions(
        descriptions=descriptions,
        speakers=speakers,
        quotations=quotations,
        min_confidence=min_confidence,
    )
    context = EditContext(doc, requires_choices=False)
    substitutions = find_substitutions(context, options)
    if once_per is not None:
        bounds = [0, *_get_scope_starts(context, once_per), len(context.text)]
        substitutions = [
            substitution
            for start, end in pairwise(bounds)
            for substitution in select_first_substitutions(
                context, substitutions, start, end, look_ahead=True
            )
        ]
    return apply_substitutions(context.text, substitutions)


def apply_substitutions(text: str, substitutions: Iterable[Substitution]) -> Rewrite:
    return apply_edits(text, (edit for item in substitutions for edit in item.edits))


def _get_scope_starts(context: EditContext, once_per: Scope) -> list[int]:
    words = context.words
    if not isinstance(once_per, str):
        return sorted(once_per)
    if once_per == "sentence":
        return [words.starts[index] for index in context.parse.sentence_bounds[:-1]]
    if once_per == "paragraph":
        pairs = zip(words.starts, words.whitespace)
        return [start for start, whitespace in pairs if whitespace is Whitespace.PARAGRAPH]
    raise ValueError(f"once_per must be 'sentence', 'paragraph' or offsets, not {once_per!r}")


def is_free_pronoun(context: EditContext, phrase: Phrase) -> bool:
    """Return whether `phrase` is an editable third-person pronoun, not reflexive or expletive."""
    return is_replaceable(context, phrase, ResolveOptions())
