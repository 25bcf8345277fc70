"""Splits a document into chunks that name their own referents, for search indexes."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Unpack

from spacy.tokens import Doc

from ..linguistics.names import get_chain_names
from .anaphors import ResolveOptions, ResolveSettings
from .edits import Edit, EditContext, Range, apply_edits_to_range
from .substitutions import Substitution, find_substitutions, select_first_substitutions

MAX_CHARACTERS = 1000
#: A search fails without the name, so a name that is more likely right than wrong is inserted.
CHUNK_OPTIONS = ResolveOptions(descriptions=True, min_confidence=0.5)
_PARAGRAPH_BREAK = re.compile(r"\n[ \t\r]*\n|\r\r|[\f\u2029]")
_SPACE = re.compile(r"\s")
_NON_SPACE = re.compile(r"\S")
# A paragraph end is preferred to a later sentence end if the chunk is at least this full.
_MIN_PARAGRAPH_FILL = 0.4


@dataclass(frozen=True)
class Chunk:
    """Characters `start` to `end` of the original text, rewritten as `text`."""

    text: str
    start: int
    end: int
    #: The names of the referents that the chunk mentions in any form, in order of mention.
    entities: list[str]
    #: With offsets into the original text.
    edits: list[Edit]


def split_into_chunks(
    doc: Doc,
    max_characters: int = MAX_CHARACTERS,
    *,
    offsets: Iterable[Sequence[int]] | None = None,
    **settings: Unpack[ResolveSettings],
) -> list[Chunk]:
    """Split `doc` at paragraph or sentence ends, and name each referent at its first mention.

    max_characters: The maximum length of a chunk, both before and after rewriting.
    offsets: The (start, end) of another splitter's chunks, which may overlap. If given,
        `max_characters` is not used.
    settings: As for `resolve`, but by default `descriptions=True` and `min_confidence=0.5`.
    """
    if max_characters < 1:
        raise ValueError(f"max_characters must be at least 1, not {max_characters!r}")
    options = replace(CHUNK_OPTIONS, **settings)
    context = EditContext(doc, requires_choices=False)
    substitutions = find_substitutions(context, options)
    if offsets is None:
        ranges: Iterable[Range] = _iter_ranges(context, substitutions, max_characters)
    else:
        ranges = [_parse_range(pair, len(context.text)) for pair in offsets]
    get_name = cache(partial(_get_chain_name, context))
    chunks = []
    for start, end in ranges:
        edits = _select_edits(context, substitutions, start, end)
        chains = dict.fromkeys(phrase.mention.chain for phrase in context.get_phrases(start, end))
        entities = list(dict.fromkeys(filter(None, map(get_name, chains))))
        rewrite = apply_edits_to_range(context.text, edits, start, end)
        chunks.append(Chunk(rewrite.text, start, end, entities, edits))
    return chunks


def _parse_range(pair: Sequence[int], text_length: int) -> Range:
    if not (
        isinstance(pair, Iterable) and len(pair) == 2 and 0 <= pair[0] <= pair[1] <= text_length
    ):
        raise ValueError(
            f"offsets must be (start, end) pairs from 0 to {text_length}, not {pair!r}"
        )
    return int(pair[0]), int(pair[1])


def _get_chain_name(context: EditContext, chain: int) -> str | None:
    names = get_chain_names(context.document, context.chains[chain])
    # In markup, the Doc's text has masks where the source has inline code.
    is_masked = context.is_markup and "XX" in (names.name or "")
    return None if is_masked else names.name


def _select_edits(
    context: EditContext, substitutions: Sequence[Substitution], start: int, end: int
) -> list[Edit]:
    selected = select_first_substitutions(context, substitutions, start, end)
    edits = (edit for item in selected for edit in item.edits if edit.old != edit.new)
    return sorted(edits, key=lambda edit: edit.start)


def _iter_ranges(
    context: EditContext, substitutions: Sequence[Substitution], max_characters: int
) -> Iterator[Range]:
    """Yield consecutive ranges that cover the text, except the whitespace between them."""
    text, end = context.text, 0
    paragraph_ends = [match.start() for match in _PARAGRAPH_BREAK.finditer(text)]
    sentence_ends = sorted({*paragraph_ends, *_iter_sentence_ends(context)})
    while match := _NON_SPACE.search(text, end):
        start = match.start()
        edits = _select_edits(context, substitutions, start, start + max_characters)
        limit = _find_limit(edits, start, max_characters)
        min_end = start + int(_MIN_PARAGRAPH_FILL * max_characters)
        end = (
            (None if _NON_SPACE.search(text, limit) else len(text))
            or _find_last_boundary(paragraph_ends, min_end, limit)
            or _find_last_boundary(sentence_ends, start, limit)
            or max((m.start() for m in _SPACE.finditer(text, start, limit + 1)), default=limit)
        )
        yield start, start + len(text[start:end].rstrip())


def _find_limit(edits: Iterable[Edit], start: int, max_characters: int) -> int:
    """Return the largest end offset at which the rewritten chunk still fits."""
    limit = start + max_characters
    for edit in edits:
        growth = max(len(edit.new) - len(edit.old), 0)
        if edit.end > limit - growth:
            return min(limit, max(edit.start, start + 1))
        limit -= growth
    return limit


def _iter_sentence_ends(context: EditContext) -> Iterator[int]:
    """Yield the first whitespace between each two sentences, so that markup stays attached."""
    words = context.words
    for index in context.parse.sentence_bounds[1:-1]:
        if match := _SPACE.search(context.text, words.ends[index - 1], words.starts[index]):
            yield match.start()


def _find_last_boundary(boundaries: list[int], after: int, limit: int) -> int | None:
    index = bisect_right(boundaries, limit)
    return boundaries[index - 1] if index > bisect_left(boundaries, after + 1) else None
