"""`refchoice rewrite`."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.tokens import Doc
from typer import Argument, Option

from ..editing.anaphors import MIN_CONFIDENCE, ResolveOptions
from ..editing.naturalize import naturalize_doc
from ..editing.replacements import parse_pronouns
from ..editing.resolve import resolve
from ..formats.csv_writer import render_csv_file
from ..formats.fields import merge_fields
from ..formats.input_records import InputRecord, ReadOptions
from ..formats.output_manifest import register_outputs
from ..formats.readers import PROSE_FORMATS, find_files, get_format
from ..linter.fixes import render_diff
from ..pipeline.components import RefChoice
from .options import ERROR_EXIT_CODE, STANDARD_OUTPUT, ProcessCount, wrap_command
from .output_files import check_empty_result, check_outputs, write_atomically
from .pipeline_loader import Settings
from .runner import process_inputs
from .workers import RecordResult

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_JSON_EXTENSIONS = (".jsonl", ".ndjson", ".json")
_RESOLVE = "Resolving"

Result = tuple[InputRecord, RecordResult]
Descriptions = Annotated[
    bool,
    Option(help='Replace descriptions such as "the company" by names.', rich_help_panel=_RESOLVE),
]
Speakers = Annotated[
    bool, Option(help='Replace "I" and "you" where the speaker is known.', rich_help_panel=_RESOLVE)
]
Quotations = Annotated[
    bool, Option(help="Edit quotations too, in square brackets.", rich_help_panel=_RESOLVE)
]
MinConfidence = Annotated[
    float,
    Option(min=0, max=1, help="The minimum probability of an edit.", rich_help_panel=_RESOLVE),
]


class Mode(StrEnum):
    RESOLVE = "resolve"
    NATURAL = "natural"


class Scope(StrEnum):
    SENTENCE = "sentence"
    PARAGRAPH = "paragraph"


@wrap_command
def rewrite(
    settings: Settings,
    source: Annotated[
        Path, Argument(help="A file, a directory of prose files, or - for standard input.")
    ],
    mode: Annotated[Mode, Option(help="Replace pronouns by full phrases, or the reverse.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The output file, or for a directory the output directory."),
    ] = None,
    once_per: Annotated[
        Scope | None, Option(help="Name each entity only once in each.", rich_help_panel=_RESOLVE)
    ] = None,
    descriptions: Descriptions = False,
    speakers: Speakers = False,
    quotations: Quotations = False,
    min_confidence: MinConfidence = MIN_CONFIDENCE,
    pronouns: Annotated[
        list[str] | None, Option(help='natural: an entity\'s pronoun, as in "Ada Obi=she".')
    ] = None,
    as_json: Annotated[
        bool, Option("--json", help="Output the text and its edits as JSON Lines.")
    ] = False,
    diff: Annotated[bool, Option("--diff", help="Output a unified diff of prose files.")] = False,
    n_process: ProcessCount = 1,
) -> None:
    """Replace pronouns by their referents, or needless full phrases by pronouns."""
    options = ResolveOptions(
        descriptions=descriptions,
        speakers=speakers,
        quotations=quotations,
        min_confidence=min_confidence,
    )
    if mode is Mode.NATURAL and (once_per or options != ResolveOptions()):
        raise ValueError(
            "--once-per, --descriptions, --speakers, --quotations and --min-confidence"
            " require --mode resolve"
        )
    if mode is Mode.RESOLVE and pronouns:
        raise ValueError("--pronouns requires --mode natural")
    output = None if output == STANDARD_OUTPUT else output
    output_format = _choose_output_format(source, output, settings, as_json=as_json, diff=diff)
    supplied = parse_pronouns(dict(pair.rpartition("=")[::2] for pair in pronouns or ()))
    processor = partial(_rewrite_doc, mode, {"once_per": once_per, **asdict(options)}, supplied)
    files = find_files([source], PROSE_FORMATS)
    results = process_inputs(files, settings, processor, n_process=n_process)
    if output and output_format == "directory":
        _write_directory(results, source, files, output)
        return
    if output:
        check_outputs([output], files)
        register_outputs([output], [source])
    _write_file(list(results), output, output_format, settings.read_options)


def _write_directory(
    results: Iterable[Result], source: Path, files: list[Path], output: Path
) -> None:
    """Write each file at its relative path in `output`. A failed file does not stop the others."""
    targets = {str(file): output / file.relative_to(source) for file in files}
    check_outputs(targets.values(), files)
    register_outputs(targets.values(), [source])
    failed = False
    for input_record, (record, error) in results:
        failed |= error is not None
        if error is None:
            write_atomically(
                targets[input_record.path], input_record.encoding.encode(record["text"])
            )
    if failed:
        raise typer.Exit(ERROR_EXIT_CODE)


def _write_file(
    results: list[Result], output: Path | None, output_format: str, options: ReadOptions
) -> None:
    if any(record_result.error for _, record_result in results):
        raise typer.Exit(ERROR_EXIT_CODE)
    input_records = [input_record for input_record, _ in results]
    records = [record_result.result for _, record_result in results]
    if output_format == "jsonl":
        content = "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records).encode()
    elif output_format == "diff":
        content = b"".join(map(render_diff, input_records, (r["text"] for r in records)))
    elif output_format == "text":
        content = input_records[0].encoding.encode(records[0]["text"])
    else:
        content = _render_table(input_records, records, options, _DELIMITERS[output_format])
    if output is None:
        typer.echo(content, nl=False)
        return
    if not any(input_record.size for input_record in input_records):
        check_empty_result(output, content)
    write_atomically(output, content)


def _choose_output_format(
    source: Path, output: Path | None, settings: Settings, *, as_json: bool, diff: bool
) -> str:
    """Return "text", "jsonl", "diff", "directory" or a key of `_DELIMITERS`."""
    extension = output.suffix.lower() if output else None
    if not diff and (as_json or extension in _JSON_EXTENSIONS):
        return "jsonl"
    options = settings.read_options
    input_format = (options.format or "text") if source.is_dir() else get_format(source, options)
    if diff:
        if as_json or input_format not in PROSE_FORMATS:
            raise ValueError("--diff requires text, Markdown or reStructuredText, and no --json")
        return "diff"
    if source.is_dir():
        if output is None or input_format not in PROSE_FORMATS:
            raise ValueError("a directory requires prose files and --output, --diff or --json")
        return "directory"
    if input_format in PROSE_FORMATS:
        return "text"
    if not extension:
        return "jsonl"
    if input_format in ("csv", "tsv") and extension in _DELIMITERS:
        return extension
    raise ValueError(f"rewrite cannot write {input_format} input as {extension}: use .jsonl")


def _render_table(
    input_records: list[InputRecord],
    records: list[dict[str, Any]],
    options: ReadOptions,
    delimiter: str,
) -> bytes:
    """Return the input's header and rows, with the text column rewritten."""
    header = input_records[0].content[0] if input_records else [options.text_column]
    rows = [list(input_record.content[1]) for input_record in input_records]
    for row, record in zip(rows, records):
        row[header.index(options.text_column)] = record["text"]
    return render_csv_file(header, rows, delimiter)


def _rewrite_doc(
    mode: Mode,
    resolve_options: dict[str, Any],
    pronouns: dict[str, str],
    component: RefChoice,
    doc: Doc,
    doc_index: int,
) -> dict[str, Any]:
    if mode is Mode.RESOLVE:
        result = resolve(doc, **resolve_options)
    else:
        result = naturalize_doc(component, doc, pronouns)
    return build_output_record(doc, asdict(result))


def build_output_record(doc: Doc, results: dict[str, Any]) -> dict[str, Any]:
    """Return `results` merged with the input's own fields."""
    fields = dict(doc._.ref_fields)
    if doc._.ref_speakers:
        fields.pop("speakers", None)  # Offsets into the old text would be wrong in the new one.
    return merge_fields(fields, results)
