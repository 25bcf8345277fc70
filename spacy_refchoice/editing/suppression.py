"""Comments that suppress findings: `refchoice: ignore`, `refchoice: off` and `refchoice: on`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from spacy.tokens import Doc

from ..errors import InputError
from ..pipeline.doc_reader import get_source_text

_COMMENT = re.compile(
    r"<!--\s*refchoice:(?P<html>.{0,500}?)-->|\.\. +refchoice:(?P<rst>[^\n]*)", re.I | re.S
)
# Any text after the rules is the author's reason.
_DIRECTIVE = re.compile(r"\s*(ignore|off|on)(?: *\[([^\[\]]+)\]|(?=\s|$)(?! *\[))", re.I)
_PARAGRAPH = re.compile(r"\s*(?:[^\S\n]*\S.*\n?)*")


class _Directive(NamedTuple):
    action: str
    rules: Collection[str]
    start: int
    end: int


def find_suppressed_ranges(doc: Doc, rules: Collection[str]) -> dict[str, list[range]]:
    """Return, for each of the known `rules`, the character ranges in which it is suppressed."""
    # Every line ends in "\n" here, and the offsets are unchanged.
    source = get_source_text(doc).replace("\r\n", " \n").replace("\r", "\n")
    ranges: dict[str, list[range]] = {rule: [] for rule in rules}
    off_offsets: dict[str, int] = {}
    for directive in _iter_directives(doc, source, rules):
        for rule in directive.rules:
            if directive.action == "ignore":
                ranges[rule].append(_get_ignored_range(source, directive))
            elif directive.action == "off":
                off_offsets.setdefault(rule, directive.start)
            elif rule in off_offsets:
                ranges[rule].append(range(off_offsets.pop(rule), directive.start))
    for rule, offset in off_offsets.items():
        ranges[rule].append(range(offset, len(source)))
    return ranges


def _iter_directives(doc: Doc, source: str, rules: Collection[str]) -> Iterator[_Directive]:
    # In markup, only the parser can tell a comment from an example of one in a code block.
    comment_offsets = set(doc._.ref_markup.get("directives", ())) if doc._.ref_markup else None
    for comment in _COMMENT.finditer(source):
        if comment_offsets is not None and comment.start() not in comment_offsets:
            continue
        try:
            action, names = _parse_directive(comment["html"] or comment["rst"] or "", rules)
        except ValueError as error:
            line = source.count("\n", 0, comment.start()) + 1
            raise InputError(
                f"the refchoice comment at line {line} has {error}; expected ignore, off or on,"
                f" then optionally [RULE, ...] from {', '.join(rules)}"
            ) from error
        yield _Directive(action, names, *comment.span())


def _parse_directive(text: str, rules: Collection[str]) -> tuple[str, Collection[str]]:
    match = _DIRECTIVE.match(text)
    if match is None:
        raise ValueError("no valid directive")
    if match[2] is None and any(rule in text for rule in rules):
        raise ValueError("a rule outside brackets")
    names = re.findall(r"[^\s,]+", match[2]) if match[2] else rules
    if unknown := [name for name in names if name not in rules]:
        raise ValueError(f"unknown rule {unknown[0]!r}")
    return match[1].lower(), names


def _get_ignored_range(source: str, directive: _Directive) -> range:
    """Return the comment's line if that has other words, and otherwise the next paragraph."""
    line_start = source.rfind("\n", 0, directive.start) + 1
    line_end = source.find("\n", directive.end)
    line_end = len(source) if line_end < 0 else line_end
    if re.search(r"\w", source[line_start : directive.start] + source[directive.end : line_end]):
        return range(line_start, line_end)
    paragraph = _PARAGRAPH.match(source, line_end)
    assert paragraph is not None
    return range(directive.start, paragraph.end())
