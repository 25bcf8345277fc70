"""Runs `refchoice check` over files: printing findings, fixing them or recording a baseline."""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer
from spacy.tokens import Doc
from tqdm import tqdm

from ..editing.rules import check
from ..errors import InputError
from ..formats.input_records import InputRecord
from ..formats.readers import PROSE_FORMATS, STANDARD_INPUT, get_format, strip_compression_suffix
from ..formats.terminal import strip_control_characters
from ..linter.baseline import Baseline, load_baseline
from ..linter.config import Config, OutputFormat
from ..linter.diagnostics import Diagnostic, make_diagnostics
from ..linter.fixes import apply_fixes, get_diff_encoding, is_fixable, render_diff
from ..linter.reporters import LINE_RENDERERS
from ..linter.sarif import build_result, render_sarif
from ..pipeline.components import RefChoice
from .options import ERROR_EXIT_CODE
from .output_files import write_atomically
from .pipeline_loader import Settings
from .runner import process_inputs
from .workers import Job, process_batch

_FINDINGS_EXIT_CODE = 1
_WRITE_PERMISSIONS = 0o222


class CheckRunner:
    def __init__(
        self, settings: Settings, config: Config, files: list[Path], process_count: int
    ) -> None:
        self.settings, self.config, self.process_count = settings, config, process_count
        self.files = [f for f in files if f == STANDARD_INPUT or not config.is_excluded(f)]
        self.processor = partial(_check_doc, config.rules, config.style, config.min_score)
        self.errors: list[str] = []
        self.counts = Counter(excluded=len(files) - len(self.files))

    @property
    def exit_code(self) -> int:
        return ERROR_EXIT_CODE if self.errors else _FINDINGS_EXIT_CODE * (self.counts["found"] > 0)

    def print_findings(self, *, fix: bool) -> None:
        """Print the new findings. With `fix`, print those that remain after the safe fixes."""
        if fix:
            self._require_prose_files("--fix", in_place=True)
        baseline, output_format = self._load_baseline(), self.config.output_format
        sarif_results = []
        for input_record, diagnostics in self._check_files():
            if fix:
                input_record, diagnostics = self._fix_file(input_record, diagnostics, baseline)
            new_diagnostics = _select_new(baseline, input_record, diagnostics)
            self.counts.update(
                found=len(new_diagnostics),
                baselined=len(diagnostics) - len(new_diagnostics),
                fixable=sum(is_fixable(input_record, d) for d in new_diagnostics),
            )
            if output_format is OutputFormat.SARIF:
                sarif_results += [build_result(input_record, d) for d in new_diagnostics]
            elif new_diagnostics:
                render = LINE_RENDERERS[output_format]
                _print_output("".join(f"{render(input_record, d)}\n" for d in new_diagnostics))
        if output_format is OutputFormat.SARIF:
            typer.echo(render_sarif(sarif_results, self.config.rules, self.errors))
        if fix or output_format is OutputFormat.FULL:
            self._print_summary()

    def print_diffs(self) -> None:
        self._require_prose_files("--diff", in_place=False)
        baseline = self._load_baseline()
        for input_record, diagnostics in self._check_files():
            findings = [d.finding for d in _select_new(baseline, input_record, diagnostics)]
            fixed_text, fix_count = apply_fixes(input_record.content, findings)
            self.counts["found"] += fix_count
            diff = render_diff(input_record, fixed_text)
            if sys.stdout.isatty():
                codec = get_diff_encoding(input_record.encoding).codec
                _print_output(strip_control_characters(diff.decode(codec, "replace")))
            else:
                _print_output(diff)

    def update_baseline(self) -> None:
        """Replace the entries of the checked files, unless any file has an error."""
        path = self.config.baseline
        if path is None:
            raise ValueError("--update-baseline needs --baseline, or baseline in [tool.refchoice]")
        baseline = load_baseline(path) if path.exists() else Baseline(path)
        results = list(self._check_files())
        if self.errors:
            raise InputError(f"{path} was not updated, because of the errors above")
        write_atomically(path, baseline.render_update(results, self.config.rules))
        finding_count = sum(len(diagnostics) for _, diagnostics in results)
        _print_message(f"Recorded {_format_count(finding_count, 'finding')} in {path}.")

    def _load_baseline(self) -> Baseline | None:
        path = self.config.baseline
        if path and not path.exists():
            raise InputError(
                f"the baseline {path} does not exist: create it with --update-baseline"
            )
        return load_baseline(path) if path else None

    def _require_prose_files(self, option: str, *, in_place: bool) -> None:
        for file in self.files:
            if get_format(file, self.settings.read_options) not in PROSE_FORMATS:
                raise ValueError(f"{option} needs text, Markdown or reStructuredText, not {file}")
            is_regular_file = file != STANDARD_INPUT and file.is_file()
            if in_place and not (is_regular_file and strip_compression_suffix(file) == file):
                raise ValueError(f"{option} cannot write to a stream or compressed file: {file}")

    def _check_files(self) -> Iterator[tuple[InputRecord, list[Diagnostic]]]:
        for input_record, (diagnostics, error) in process_inputs(
            self.files, self.settings, self.processor, n_process=self.process_count
        ):
            if error:
                self.errors.append(error)
            else:
                yield input_record, self._remove_ignored(input_record, diagnostics)

    def _remove_ignored(
        self, input_record: InputRecord, diagnostics: list[Diagnostic]
    ) -> list[Diagnostic]:
        ignored_rules = self.config.get_ignored_rules(input_record.path) if diagnostics else ()
        return [d for d in diagnostics if d.finding.rule not in ignored_rules]

    def _fix_file(
        self, input_record: InputRecord, diagnostics: list[Diagnostic], baseline: Baseline | None
    ) -> tuple[InputRecord, list[Diagnostic]]:
        """Apply the fixes of the new findings. Return the file as saved, and its diagnostics."""
        findings = [d.finding for d in _select_new(baseline, input_record, diagnostics)]
        fixed_text, fix_count = apply_fixes(input_record.content, findings)
        if not fix_count:
            return input_record, diagnostics
        fixed_record = replace(input_record, content=fixed_text)
        [(remaining, error)] = process_batch(
            Job(self.settings, self.processor), [(0, fixed_record)]
        )
        try:
            if error:
                raise InputError(error)
            _save_fixed_text(input_record, fixed_text)
        except (OSError, ValueError) as cause:
            self.errors.append(f"{input_record.path} was not fixed: {cause}")
            _print_message(f"error: {self.errors[-1]}")
            return input_record, diagnostics
        self.counts["fixed"] += fix_count
        return fixed_record, self._remove_ignored(input_record, remaining)

    def _print_summary(self) -> None:
        counts = self.counts
        notes = {
            "fixed": f"{counts['fixed']} fixed",
            "fixable": f"{counts['fixable']} fixable with --fix",
            "baselined": f"{counts['baselined']} more in the baseline",
            "excluded": f"{_format_count(counts['excluded'], 'file')} excluded",
        }
        if any(counts.values()):
            found = _format_count(counts["found"], "finding") + " left" * bool(counts["fixed"])
            _print_message(", ".join([found, *(notes[key] for key in notes if counts[key])]) + ".")


def _check_doc(
    rules: list[str],
    style: str | None,
    min_score: float,
    component: RefChoice,
    doc: Doc,
    doc_index: int,
) -> list[Diagnostic]:
    return make_diagnostics(doc, check(doc, rules=rules, style=style, min_score=min_score))


def _select_new(
    baseline: Baseline | None, input_record: InputRecord, diagnostics: list[Diagnostic]
) -> list[Diagnostic]:
    return baseline.select_new(input_record, diagnostics) if baseline else diagnostics


def _save_fixed_text(input_record: InputRecord, fixed_text: str) -> None:
    path, encoding = Path(input_record.path), input_record.encoding
    # An atomic replacement needs only the directory's permission, and would bypass the file's.
    if not (os.access(path, os.W_OK) and path.stat().st_mode & _WRITE_PERMISSIONS):
        raise PermissionError("the file is read-only")
    if path.read_bytes() != encoding.encode(input_record.content):
        raise InputError(
            "the file has changed since it was read, or its encoding is not reversible"
        )
    write_atomically(path, encoding.encode(fixed_text))


def _print_output(content: str | bytes) -> None:
    with tqdm.external_write_mode():
        typer.echo(content, nl=False)


def _print_message(message: str) -> None:
    tqdm.write(strip_control_characters(message), file=sys.stderr)


def _format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
