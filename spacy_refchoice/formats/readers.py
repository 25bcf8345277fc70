"""Finds input files, splits them into records, and converts each record to a Doc."""

import gzip
import io
import logging
import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, POS, SENT_START, TAG
from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from ..pipeline.doc_writer import set_columns
from ..pipeline.span_groups import clear_span_groups
from ..pipeline.storage import StoredData, get_stored_data, set_stored_data
from ..pipeline.tables import MentionRow, Table, UnitRow, WordRow
from . import plain
from .conll2012 import read_conll2012, split_conll2012
from .conllu_reader import read_conllu, split_conllu
from .csv_reader import read_csv, split_csv, split_tsv
from .csv_writer import render_csv_header
from .docbin import read_docbin, split_docbin
from .input_records import InputRecord, RawRecord, ReadOptions
from .jsonl_reader import read_jsonl, split_jsonl
from .markdown import read_markdown
from .output_manifest import MANIFEST_NAME, read_manifest
from .restructuredtext import read_restructuredtext
from .rs3 import read_rs3
from .text_encoding import SAMPLE_SIZE, TextEncoding, open_text

STANDARD_INPUT = Path("-")
PROSE_FORMATS = ("text", "markdown", "restructuredtext")
# Keep the same as `exclude` in .pre-commit-hooks.yaml.
_CONFIGURATION_FILE = re.compile(r"(CMakeLists|CMakeCache|robots|requirements(-\w+)?)\.txt")
_OFFICE_EXTENSIONS = ".doc .docx .odt .rtf .pdf .pages .epub .xls .xlsx .ods .ppt .pptx".split()
_logger = logging.getLogger(__name__)


class Annotation(StrEnum):
    CHAINS = "chains"
    SYNTAX = "syntax"
    DISCOURSE = "discourse"


class Format(NamedTuple):
    extensions: str
    #: None for the one binary format.
    split: Callable[[TextIO, ReadOptions], Iterator[RawRecord]] | None
    read: Callable[[Language, InputRecord, ReadOptions], Doc]


FORMATS = {
    "text": Format(".txt .text", plain.split_text, plain.read_text),
    "markdown": Format(".md .markdown", plain.split_text, read_markdown),
    "restructuredtext": Format(".rst .rest", plain.split_text, read_restructuredtext),
    "jsonl": Format(".jsonl .ndjson .json", split_jsonl, read_jsonl),
    "csv": Format(".csv", split_csv, read_csv),
    "tsv": Format(".tsv", split_tsv, read_csv),
    "conllu": Format(".conllu", split_conllu, read_conllu),
    "conll2012": Format(".conll", split_conll2012, read_conll2012),
    "rst": Format(".rs3 .rs4", plain.split_text, read_rs3),
    "docbin": Format(".spacy", None, read_docbin),
}
_BY_EXTENSION = {e: name for name, kind in FORMATS.items() for e in kind.extensions.split()}


def find_files(paths: Iterable[Path], formats: Collection[str] = FORMATS.keys()) -> list[Path]:
    """Return the files named, and those of `formats` below the directories named, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise FileNotFoundError(f"{path} does not exist")
        for file in _list_directory(path, formats) if path.is_dir() else [path]:
            files.setdefault(file.absolute(), file)
    return list(files.values())


def _list_directory(directory: Path, formats: Collection[str]) -> list[Path]:
    paths = sorted(directory.rglob("*"))
    files = [
        path
        for path in paths
        if _get_extension_format(path) in formats
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(directory).parts)
        and not _is_excluded(path)
    ]
    if not files:
        raise InputError(f"{directory} holds no file of the formats {', '.join(formats)}")
    manifests = (path for path in paths if path.name == MANIFEST_NAME)
    outputs = set[Path]().union(*map(read_manifest, manifests))
    sources = [file for file in files if file not in outputs] or files
    if skipped_count := len(files) - len(sources):
        _logger.warning(
            "%s: skipping %d output file(s) listed in %s", directory, skipped_count, MANIFEST_NAME
        )
    return sources


def _is_excluded(path: Path) -> bool:
    """Return whether a directory's file is configuration, a table of results or a duplicate."""
    if "auto_" in path.suffix:
        # OntoNotes has each document twice, with gold and with automatic parses.
        return path.with_suffix(path.suffix.replace("auto_", "gold_")).exists()
    if path.suffix.lower() == ".csv":
        with suppress(OSError), path.open("rb") as file:
            return file.read(len(render_csv_header())) == render_csv_header()
    return bool(_CONFIGURATION_FILE.fullmatch(path.name))


def strip_compression_suffix(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _get_extension_format(path: Path) -> str | None:
    extension = strip_compression_suffix(path).suffix.lower()
    # OntoNotes has .v4_gold_conll, .v9_auto_conll and more.
    return _BY_EXTENSION.get(".conll" if extension.endswith("_conll") else extension)


def get_format(path: Path, options: ReadOptions) -> str:
    if options.format and options.format not in FORMATS:
        raise ValueError(f"format must be one of {', '.join(FORMATS)}, not '{options.format}'")
    return options.format or _get_extension_format(path) or "text"


def split_files(files: Collection[Path], options: ReadOptions) -> Iterator[InputRecord]:
    """Yield every document. An error that ends a file is the content of its last record."""
    stem_counts = Counter(path.stem for path in files)
    for path in files:
        name = "standard input" if path == STANDARD_INPUT else str(path)
        # A file name may hold bytes that are not UTF-8.
        name = name.encode(errors="backslashreplace").decode()
        kind, line = get_format(path, options), 0
        try:
            for (line, content, size), encoding in _split_file(path, kind, options):
                yield InputRecord(
                    name, line, kind, content, size, encoding, stem_counts[path.stem] > 1
                )
        except (InputError, OSError, EOFError, zlib.error) as error:
            extent = f"; the file was not read beyond the record at line {line}" if line else ""
            yield InputRecord(name, 0, kind, InputError(f"{error}{extent}"), 0)


def _split_file(
    path: Path, kind: str, options: ReadOptions
) -> Iterator[tuple[RawRecord, TextEncoding]]:
    if not options.format and path.suffix.lower() in _OFFICE_EXTENSIONS:
        raise InputError(f"{path.suffix} files are not supported: export it as text or CSV")
    with _open_binary(path) as file:
        split = FORMATS[kind].split
        if split is None:
            yield from ((raw_record, TextEncoding()) for raw_record in split_docbin(file))
            return
        # In JSON Lines, bytes that cannot be decoded invalidate only their own record.
        errors = "surrogateescape" if kind == "jsonl" else "strict"
        text, encoding = open_text(file, options.encoding, errors)
        try:
            yield from ((raw_record, encoding) for raw_record in split(text, options))
        except UnicodeError as error:
            raise InputError(encoding.format_decode_error()) from error


def _open_binary(path: Path) -> io.BufferedReader:
    raw: Any
    if path == STANDARD_INPUT:
        raw = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    else:
        raw = gzip.open(path) if path.suffix.lower() == ".gz" else io.FileIO(path)  # noqa: SIM115
    return io.BufferedReader(raw, SAMPLE_SIZE)


def read_record(
    nlp: Language,
    input_record: InputRecord,
    options: ReadOptions,
    predict: Collection[Annotation] = (),
    *,
    keep_predicted_chains: bool = True,
) -> Doc:
    """Return the record as a Doc with its gold annotations, except those in `predict`."""
    if isinstance(input_record.content, InputError):
        raise input_record.content
    doc = FORMATS[input_record.format].read(nlp, input_record, options)
    data = get_stored_data(doc) or StoredData(0)
    is_stale = not keep_predicted_chains and data.source == "predicted"
    if Annotation.CHAINS in predict or is_stale:
        clear_span_groups(doc, include_heads=True)
        data.mentions = Table(MentionRow)
    if Annotation.DISCOURSE in predict:
        data.units = Table(UnitRow)
    if Annotation.SYNTAX in predict:
        data.words = Table(WordRow)
        for attributes in ((HEAD, DEP, TAG, POS, LEMMA), (SENT_START,)):
            set_columns(doc, dict.fromkeys(attributes, np.zeros(len(doc))))
    if Annotation.SYNTAX in predict or Annotation.DISCOURSE in predict:
        doc._.ref_conllu = None
    if data.length and (predict or is_stale):
        set_stored_data(doc, data)
    return doc


def read_docs(
    nlp: Language,
    *paths: Path | str,
    predict: Collection[Annotation] = (),
    encoding: str | None = None,
    text_column: str = ReadOptions.text_column,
    format: str | None = None,
) -> Iterator[Doc]:
    """Read files and directories of any supported format as Docs, with their gold annotations.

    `nlp` is used only to tokenize. The first invalid record raises an InputError.
    """
    options = ReadOptions(encoding, text_column, format)
    for input_record in split_files(find_files(map(Path, paths)), options):
        try:
            doc = read_record(nlp, input_record, options, predict)
        except InputError as error:
            raise InputError(input_record.format_error(error)) from error
        yield doc
