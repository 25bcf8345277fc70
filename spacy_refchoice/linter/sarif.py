"""SARIF 2.1.0, the OASIS format for static analysis results."""

import json
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..formats.input_records import InputRecord
from ..formats.readers import PROSE_FORMATS
from .config import get_relative_path
from .diagnostics import Diagnostic, Region
from .fixes import is_fixable

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_REGION_KEYS = ("startLine", "startColumn", "endLine", "endColumn")


def render_sarif(results: list[dict[str, Any]], rules: Sequence[str], errors: Sequence[str]) -> str:
    """Return a log of one run. `results` come from `build_result`; `errors` are read errors."""
    driver = {
        "name": "refchoice",
        "version": version("spacy_refchoice"),
        "rules": list(map(_build_rule, rules)),
    }
    notifications = [{"level": "error", "message": _build_message(error)} for error in errors]
    run = {
        "tool": {"driver": driver},
        "invocations": [
            {"executionSuccessful": not errors, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def build_result(input_record: InputRecord, diagnostic: Diagnostic) -> dict[str, Any]:
    finding, artifact = diagnostic.finding, {"uri": _get_uri(input_record.path)}
    region, message = _build_region(diagnostic.region), diagnostic.message
    if input_record.format not in PROSE_FORMATS:
        region, message = {"startLine": input_record.line}, f"{diagnostic.location}: {message}"
    result = {
        "ruleId": finding.rule,
        "level": "warning",
        "rank": round(100 * finding.score, 1),
        "message": _build_message(message),
        "locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}],
    }
    if is_fixable(input_record, diagnostic):
        replacements = [
            {"deletedRegion": _build_region(edit_region), "insertedContent": {"text": edit.new}}
            for edit, edit_region in zip(finding.edits, diagnostic.edit_regions)
        ]
        change = {"artifactLocation": artifact, "replacements": replacements}
        result["fixes"] = [
            {"description": _build_message(finding.suggestion), "artifactChanges": [change]}
        ]
    return result


def _build_rule(rule: str) -> dict[str, Any]:
    title = rule.replace("-", " ").capitalize()
    help_text = f"Reword the reference, or suppress it with the comment refchoice: ignore[{rule}]."
    return {
        "id": rule,
        "name": title.title().replace(" ", ""),
        "shortDescription": {"text": f"{title}."},
        "fullDescription": {"text": f"{title}: a reference that readers may misread."},
        "help": {"text": help_text},
    }


def _build_region(region: Region) -> dict[str, int]:
    return dict(zip(_REGION_KEYS, region))


def _build_message(text: str) -> dict[str, str]:
    """Escape placeholders (section 3.11.5) and embedded links (section 3.11.6)."""
    escaped = re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text
    return {"text": escaped.replace("{", "{{").replace("}", "}}")}


def _get_uri(path: str) -> str:
    """Return a reference relative to the working directory, or a file URI outside it."""
    relative_path = get_relative_path(path)
    return (
        Path(path).resolve().as_uri() if relative_path.startswith("../") else quote(relative_path)
    )
