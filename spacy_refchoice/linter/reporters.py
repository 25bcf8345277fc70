"""The line-oriented output formats: full, concise, json and github."""

import json
import re
from collections.abc import Callable
from dataclasses import asdict

from rich.cells import cell_len
from typer import style

from ..formats.input_records import InputRecord
from ..formats.readers import PROSE_FORMATS
from ..formats.terminal import format_single_line, strip_control_characters
from .config import OutputFormat, get_relative_path
from .diagnostics import Diagnostic
from .fixes import is_fixable

_EXCERPT_WIDTH = 90
_MIN_MARGIN_WIDTH = 15
_ELLIPSIS = "..."
# The output has no chains for `Edit.chain` to index, and a finding has its own score.
_EDIT_KEYS = ("start", "end", "old", "new")
# Bidirectional overrides would reorder the line, and misalign the carets.
_BIDI_CONTROL = re.compile("[\u202a-\u202e\u2066-\u2069]")


def render_concise(input_record: InputRecord, diagnostic: Diagnostic) -> str:
    location = style(_sanitize_text(diagnostic.location), bold=True)
    rule = style(diagnostic.finding.rule, fg="red")
    return f"{location}: {rule}: {_sanitize_text(diagnostic.message)}"


def render_full(input_record: InputRecord, diagnostic: Diagnostic) -> str:
    """Return the concise line, then the source line with carets under the finding."""
    before, flagged, after = map(_sanitize_text, diagnostic.excerpt)
    before, after = before.lstrip(), after.rstrip()
    margin = max(_EXCERPT_WIDTH - len(flagged), 2 * _MIN_MARGIN_WIDTH)
    before_width = max(margin * 2 // 3, margin - len(after))
    if len(before) > before_width:
        before = _ELLIPSIS + before[-before_width:].split(" ", 1)[-1]
    if len(after) > (after_width := margin - min(len(before), before_width)):
        after = after[:after_width].rsplit(" ", 1)[0] + _ELLIPSIS
    line_number = f"{diagnostic.region.line:4}"
    carets = style("^" * cell_len(flagged), fg="red", bold=True)
    fix_note = " fixable" if is_fixable(input_record, diagnostic) else ""
    return (
        f"{render_concise(input_record, diagnostic)}\n"
        f"{line_number} | {before}{flagged}{after}\n"
        f"{' ' * len(line_number)} | {' ' * cell_len(before)}{carets}{fix_note}\n"
    )


def render_json(input_record: InputRecord, diagnostic: Diagnostic) -> str:
    location = {"file": diagnostic.document_id, **diagnostic.region._asdict()}
    finding = asdict(diagnostic.finding)
    finding["edits"] = [{key: edit[key] for key in _EDIT_KEYS} for edit in finding["edits"]]
    return json.dumps(location | finding)


def render_github(input_record: InputRecord, diagnostic: Diagnostic) -> str:
    """Return a GitHub Actions workflow command."""
    line, column, end_line, end_column = diagnostic.region
    properties: dict[str, object] = {
        "title": f"refchoice ({diagnostic.finding.rule})",
        "file": get_relative_path(input_record.path),
    }
    if input_record.format not in PROSE_FORMATS:
        properties["line"] = input_record.line
    elif line == end_line:
        properties |= {"line": line, "col": column, "endColumn": end_column}
    else:
        # GitHub allows columns only in an annotation of one line.
        properties |= {"line": line, "endLine": end_line}
    joined = ",".join(f"{key}={_escape_property(str(value))}" for key, value in properties.items())
    # The job's log shows only the message, so it repeats the location.
    message = f"{diagnostic.location}: {diagnostic.finding.rule}: {diagnostic.message}"
    return f"::warning {joined}::{_escape_data(message)}"


def _sanitize_text(text: str) -> str:
    return _BIDI_CONTROL.sub("", format_single_line(text.replace("\t", " ")))


def _escape_data(text: str) -> str:
    escaped = text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    return strip_control_characters(escaped)


def _escape_property(text: str) -> str:
    return _escape_data(text).replace(":", "%3A").replace(",", "%2C")


LINE_RENDERERS: dict[OutputFormat, Callable[[InputRecord, Diagnostic], str]] = {
    OutputFormat.FULL: render_full,
    OutputFormat.CONCISE: render_concise,
    OutputFormat.JSON: render_json,
    OutputFormat.GITHUB: render_github,
}
