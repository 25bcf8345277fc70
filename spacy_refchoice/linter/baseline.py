"""A file of accepted findings, identified by their surrounding words instead of line numbers.

An edit shifts the encoder's windows, and so the predictions for all the text after it. A baseline
therefore also has a hash of each paragraph, and accepts any finding in an unchanged paragraph.
"""

import hashlib
import json
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..errors import InputError
from ..formats.input_records import InputRecord
from ..formats.readers import PROSE_FORMATS
from .config import get_relative_path
from .diagnostics import Diagnostic

_FORMAT_KEY = "refchoice_baseline"
_FORMAT_VERSION = 1
_PARAGRAPH = re.compile(r"(?:\S[^\r\n]*(?:\r\n?|\n)?[^\S\r\n]*)+")


@dataclass
class FileEntry:
    #: `Diagnostic.context` values.
    findings: list[str] = field(default_factory=list)
    #: Space-separated hashes. Empty for a file of records.
    paragraphs: str = ""


@dataclass(frozen=True)
class Baseline:
    path: Path
    #: The rules that were selected at the last update.
    rules: Sequence[str] = ()
    #: By file path, relative to the baseline's directory.
    entries: dict[str, FileEntry] = field(default_factory=dict)

    def select_new(
        self, input_record: InputRecord, diagnostics: list[Diagnostic]
    ) -> list[Diagnostic]:
        """Return the `diagnostics` not accepted. Each hash and context matches at most once."""
        entry = self.entries.get(self._get_key(input_record))
        if entry is None or not diagnostics:
            return diagnostics
        hashes = _hash_paragraphs(input_record)
        starts = [0, *hashes]
        is_changed = [True, *_mark_unmatched(hashes.values(), Counter(entry.paragraphs.split()))]
        contexts, candidates = Counter(entry.findings), []
        for diagnostic in diagnostics:
            finding = diagnostic.finding
            if (
                is_changed[bisect_right(starts, finding.start) - 1]
                or finding.rule not in self.rules
            ):
                candidates.append(diagnostic)
            else:
                contexts[diagnostic.context] -= 1
        is_new = _mark_unmatched((d.context for d in candidates), contexts)
        return [diagnostic for diagnostic, new in zip(candidates, is_new) if new]

    def render_update(
        self, results: Iterable[tuple[InputRecord, list[Diagnostic]]], rules: Sequence[str]
    ) -> bytes:
        """Return the file's new content. Entries of other files are kept if those files exist."""
        updated: dict[str, FileEntry] = defaultdict(FileEntry)
        for input_record, diagnostics in results:
            entry = updated[self._get_key(input_record)]
            entry.findings += [diagnostic.context for diagnostic in diagnostics]
            entry.paragraphs = " ".join(sorted(_hash_paragraphs(input_record).values()))
        kept = {key: e for key, e in self.entries.items() if (self.path.parent / key).exists()}
        files = {key: asdict(entry) for key, entry in sorted((kept | updated).items())}
        content = {_FORMAT_KEY: _FORMAT_VERSION, "rules": sorted(rules), "files": files}
        return (json.dumps(content, indent=2, ensure_ascii=False) + "\n").encode()

    def _get_key(self, input_record: InputRecord) -> str:
        return get_relative_path(input_record.path, self.path.parent)


def load_baseline(path: Path) -> Baseline:
    try:
        content = json.loads(path.read_bytes())
        if content[_FORMAT_KEY] != _FORMAT_VERSION:
            raise ValueError(f"its format is {content[_FORMAT_KEY]!r}")
        entries = {
            key: FileEntry(list(map(str, entry["findings"])), str(entry["paragraphs"]))
            for key, entry in content["files"].items()
        }
        return Baseline(path, list(content["rules"]), entries)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is not a baseline of format {_FORMAT_VERSION}: {error}"
        ) from error


def _hash_paragraphs(input_record: InputRecord) -> dict[int, str]:
    """Return a hash of each paragraph that ignores line wrapping, by start offset."""
    source = input_record.content if input_record.format in PROSE_FORMATS else ""
    return {
        match.start(): hashlib.sha256(" ".join(match[0].split()).encode()).hexdigest()[:8]
        for match in _PARAGRAPH.finditer(source)
    }


def _mark_unmatched(values: Iterable[str], remaining: Counter[str]) -> list[bool]:
    """Return whether each value is missing from `remaining`, and decrement its count there."""
    is_unmatched = []
    for value in values:
        remaining[value] -= 1
        is_unmatched.append(remaining[value] < 0)
    return is_unmatched
