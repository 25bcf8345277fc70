"""Applies the edits of findings to a text, and renders the result as a unified diff."""

import difflib
import io
import os
from collections.abc import Iterable
from typing import NamedTuple

from ..editing.edits import Edit, apply_edits
from ..editing.rules import Finding
from ..formats.input_records import InputRecord
from ..formats.readers import PROSE_FORMATS
from ..formats.text_encoding import TextEncoding
from .config import get_relative_path
from .diagnostics import Diagnostic

_NO_FINAL_NEWLINE = b"\n\\ No newline at end of file\n"


class FixedText(NamedTuple):
    text: str
    fix_count: int


def is_fixable(input_record: InputRecord, diagnostic: Diagnostic) -> bool:
    """Return whether a finding has edits, and offsets that index the whole file."""
    return bool(diagnostic.finding.edits) and input_record.format in PROSE_FORMATS


def apply_fixes(text: str, findings: Iterable[Finding]) -> FixedText:
    """Apply all edits of a finding, or none if they overlap those of an earlier finding."""
    edits: list[Edit] = []
    edited_offsets: set[int] = set()
    fix_count = 0
    for finding in findings:
        offsets = {i for edit in finding.edits for i in range(edit.start, edit.end)}
        if finding.edits and edited_offsets.isdisjoint(offsets):
            edits += finding.edits
            edited_offsets |= offsets
            fix_count += 1
    return FixedText(apply_edits(text, edits).text, fix_count)


def get_diff_encoding(encoding: TextEncoding) -> TextEncoding:
    """Return `encoding`, so that the diff applies to the file, or UTF-8 for UTF-16 and UTF-32."""
    return encoding if "\n".encode(encoding.codec) == b"\n" else TextEncoding()


def render_diff(input_record: InputRecord, fixed_text: str) -> bytes:
    """Return a patch for `git apply`, with a path relative to the working directory."""
    encoding = get_diff_encoding(input_record.encoding)
    old_lines, new_lines = (
        io.BytesIO(encoding.encode(text)).readlines() for text in (input_record.content, fixed_text)
    )
    path = os.fsencode(get_relative_path(input_record.path))
    # A tab terminates a path that contains spaces.
    path += b"\t" * (b" " in path)
    lines = difflib.diff_bytes(
        difflib.unified_diff, old_lines, new_lines, b"a/" + path, b"b/" + path
    )
    return b"".join(line if line.endswith(b"\n") else line + _NO_FINAL_NEWLINE for line in lines)
