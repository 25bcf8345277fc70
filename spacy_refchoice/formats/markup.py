"""Masks the markup in a source file, so that offsets into its prose also index the file."""

import re
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
# A pipe is aligned separately, because Markdown tables drop the backslash that escapes it.
_ALIGNMENT_UNIT = re.compile(r"[^\s|]+|\|")
_PARAGRAPH_BREAK = "\u2029"
_CODE_MASK = "X"
_DIRECTIVE_OPENER = re.compile(r"(?:<!--\s*|\.\. +)(?=refchoice:)", re.I)


class TextType(Enum):
    #: Analyzed and editable.
    PROSE = auto()
    #: Analyzed but never edited: link text and quotations.
    READ_ONLY = auto()
    #: Analyzed as one opaque name: inline code and math.
    CODE = auto()
    #: Replaced by spaces.
    MARKUP = auto()


class TextBlock(NamedTuple):
    """A paragraph, heading or table cell, without the indentation and markers of its lines."""

    line_index: int
    content: str
    #: One type for each character of `content`.
    text_types: list[TextType]


def protect_prose(text_types: list[TextType]) -> list[TextType]:
    """Return `text_types` with `PROSE` replaced by `READ_ONLY`."""
    return [TextType.READ_ONLY if value is TextType.PROSE else value for value in text_types]


def find_directive_offsets(source: str, iter_comments: Callable[[str], Iterable[str]]) -> list[int]:
    """Return the offset of each `refchoice:` comment, but not of examples of one in code."""
    # Parsers report no offsets, so each candidate is tagged with its own before parsing.
    tagged, count = _DIRECTIVE_OPENER.subn(lambda match: f"{match[0]}@{match.start()}@", source)
    comments = "\n".join(iter_comments(tagged)) if count else ""
    return list(map(int, re.findall(r"(?i)@(\d+)@refchoice:", comments)))


def make_masked_doc(
    nlp: Language, source: str, blocks: Iterable[TextBlock], directive_offsets: list[int]
) -> Doc:
    """Return a Doc as long as `source`, in which everything outside `blocks` is whitespace."""
    characters = list(re.sub(r"[^\r\n]", " ", source))
    protected = bytearray(len(source))
    line_ranges = [list(line.span()) for line in _LINE.finditer(source)]
    for block in reversed(list(blocks)):
        offsets = _align_block(source, line_ranges, block)
        for index, offset in offsets.items():
            text_type = block.text_types[index]
            protected[offset] = text_type is not TextType.PROSE
            if text_type is TextType.CODE:
                characters[offset] = _CODE_MASK
                # Code that contains spaces is still one token.
                if source[offset + 1 : offset + 2] == " " and _continues_code(block, index):
                    characters[offset + 1] = _CODE_MASK
            elif text_type is not TextType.MARKUP:
                characters[offset] = source[offset]
        if offsets and (end := max(offsets.values()) + 1) < len(source):
            characters[end] = _PARAGRAPH_BREAK
    doc = nlp.make_doc("".join(characters))
    ranges = [match.span() for match in re.finditer(b"\x01+", protected)]
    doc._.ref_markup = {"source": source, "protected": ranges, "directives": directive_offsets}
    return doc


def _continues_code(block: TextBlock, index: int) -> bool:
    return block.text_types[index + 1 : index + 2] == [TextType.CODE]


def _align_block(source: str, line_ranges: list[list[int]], block: TextBlock) -> dict[int, int]:
    """Map each non-space index of `block.content` to a source offset; empty if any has none.

    Parsers report only line numbers, and strip prefixes, so each line is matched from its end.
    The matched part is removed from `line_ranges`, since table cells share a line.
    """
    offsets, line_start = {}, 0
    lines = block.content.split("\n")
    if not 0 <= block.line_index <= len(line_ranges) - len(lines):
        return {}
    for line_index, line in enumerate(lines, block.line_index):
        line_range = line_ranges[line_index]
        for unit in reversed(list(_ALIGNMENT_UNIT.finditer(line))):
            offset = source.rfind(unit[0], *line_range)
            if offset < 0:
                return {}
            line_range[1] = offset
            for index in range(len(unit[0])):
                offsets[line_start + unit.start() + index] = offset + index
        line_start += len(line) + 1
    return offsets
