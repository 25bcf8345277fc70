"""Findings with their line numbers and surrounding text, independent of the Doc."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..editing.rules import Finding
from ..pipeline.doc_reader import get_source_text

_LINE_BREAK = re.compile(r"\r\n?|\n")
# Predicted sentence boundaries would change with the model, and invalidate baselines.
_SENTENCE_BREAK = re.compile(r"[.!?:][\"'”’)]*\s|\u2029|\n\s*\n|\r *\r")
_WORD = re.compile(r"\w+")
_CONTEXT_WORDS = 4
_CONTEXT_CHARACTERS = 500
_EXCERPT_CHARACTERS = 200


class Region(NamedTuple):
    """1-based lines and code-point columns. `end_column` is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int


class Excerpt(NamedTuple):
    """The first source line of a finding, split at the finding's boundaries."""

    before: str
    flagged: str
    after: str


@dataclass(frozen=True)
class Diagnostic:
    finding: Finding
    #: The path of a prose file, or the id of a record.
    document_id: Any
    region: Region
    #: One region for each of `finding.edits`.
    edit_regions: list[Region]
    excerpt: Excerpt
    #: The flagged words in brackets, between their neighbors in the sentence. Baselines match it.
    context: str

    @property
    def location(self) -> str:
        return f"{self.document_id}:{self.region.line}:{self.region.column}"

    @property
    def message(self) -> str:
        return f"{self.finding.message}; {self.finding.suggestion}"


def make_diagnostics(doc: Doc, findings: list[Finding]) -> list[Diagnostic]:
    if not findings:
        return []
    source, prose = get_source_text(doc), doc.text
    line_starts = [0, *(match.end() for match in _LINE_BREAK.finditer(source))]

    def get_position(offset: int) -> tuple[int, int]:
        line = bisect_right(line_starts, offset)
        return line, offset - line_starts[line - 1] + 1

    return [
        Diagnostic(
            finding,
            doc._.ref_fields["id"],
            Region(*get_position(finding.start), *get_position(finding.end)),
            [Region(*get_position(edit.start), *get_position(edit.end)) for edit in finding.edits],
            _extract_excerpt(source, finding),
            _extract_context(prose, finding),
        )
        for finding in findings
    ]


def _split_text(text: str, finding: Finding, margin: int) -> tuple[str, str, str]:
    """Return the text of `finding`, between at most `margin` characters on either side."""
    start, end = finding.start, finding.end
    return text[max(start - margin, 0) : start], text[start:end], text[end : end + margin]


def _extract_excerpt(source: str, finding: Finding) -> Excerpt:
    before, flagged, after = _split_text(source, finding, _EXCERPT_CHARACTERS)
    first_line, *other_lines = _LINE_BREAK.split(flagged)
    after = "" if other_lines else _LINE_BREAK.split(after)[0]
    return Excerpt(_LINE_BREAK.split(before)[-1], first_line, after)


def _extract_context(prose: str, finding: Finding) -> str:
    before, flagged, after = _split_text(prose, finding, _CONTEXT_CHARACTERS)
    words_before = _WORD.findall(_SENTENCE_BREAK.split(before)[-1])[-_CONTEXT_WORDS:]
    words_after = _WORD.findall(_SENTENCE_BREAK.split(after)[0])[:_CONTEXT_WORDS]
    return " ".join([*words_before, f"[{' '.join(flagged.split())}]", *words_after])
