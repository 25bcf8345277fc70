"""Input and output of the commands that need a whole corpus at once."""

import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.tokens import Doc
from typer import Option

from ..formats.output_manifest import register_outputs
from ..formats.readers import find_files
from ..pipeline.components import RefChoice
from ..pipeline.doc_reader import get_source_text
from .options import STANDARD_OUTPUT
from .output_files import check_outputs, write_atomically
from .pipeline_loader import Settings
from .runner import process_inputs
from .workers import DocProcessor


def _check_output_directory(directory: Path) -> Path:
    if directory == STANDARD_OUTPUT:
        raise typer.BadParameter("this command writes a directory, not standard output")
    return directory


OutputDirectory = Annotated[
    Path,
    Option(
        "--output",
        "-o",
        help="The output directory.",
        file_okay=False,
        callback=_check_output_directory,
    ),
]


def process_corpus(
    inputs: list[Path], settings: Settings, processor: DocProcessor, n_process: int
) -> list[Any]:
    """Return a result per document. An unreadable one is an error: it would bias a study."""
    processor = partial(_add_document_key, processor)
    pairs = list(process_inputs(inputs, settings, processor, annotate=False, n_process=n_process))
    if error_count := sum(record_result.error is not None for _, record_result in pairs):
        raise ValueError(
            f"{error_count} of the documents could not be read, so nothing was written"
        )
    path_by_key: dict[tuple[str, bytes], str] = {}
    for input_record, record_result in pairs:
        key, _ = record_result.result
        if (path := path_by_key.setdefault(key, input_record.path)) != input_record.path:
            raise ValueError(
                f"the document {key[0]!r} is in both {path} and {input_record.path}:"
                " pass only one of them"
            )
    return [record_result.result[1] for _, record_result in pairs]


def _add_document_key(
    processor: DocProcessor, component: RefChoice, doc: Doc, doc_index: int
) -> tuple[tuple[str, bytes], Any]:
    """Return the Doc's id and a hash of its text without whitespace, and `processor`'s result."""
    digest = hashlib.sha256("".join(get_source_text(doc).split()).encode()).digest()
    return (str(doc._.ref_fields["id"]), digest), processor(component, doc, doc_index)


def write_files(files: Mapping[str, bytes], directory: Path, inputs: list[Path]) -> None:
    paths = [directory / name for name in files]
    check_outputs(paths, find_files(inputs))
    register_outputs(paths, inputs)
    for path, content in zip(paths, files.values()):
        write_atomically(path, content)
    typer.echo(f"Wrote {directory / list(files)[-1] if len(files) == 1 else directory}", err=True)
