"""CSV and TSV with one document per row."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import TextIO

from spacy.language import Language
from spacy.tokens import Doc

from ..document import validation
from ..errors import InputError
from .input_records import InputRecord, RawRecord, ReadOptions
from .plain import make_record_doc

_MAX_TITLE_ROWS = 20


def split_csv(file: TextIO, options: ReadOptions, delimiters: str = ",;\t|") -> Iterator[RawRecord]:
    """Yield rows as (header, cells). The header is the first line that names the text column.

    A header of one column has no delimiter, so the first of `delimiters` applies.
    """
    csv.field_size_limit(validation.MAX_CHARACTERS)
    first_lines = list(islice(file, _MAX_TITLE_ROWS))
    header_line, delimiter, header = _find_header(first_lines, options.text_column, delimiters)
    parser = _RowParser(chain(first_lines[header_line:], file), delimiter, len(header))
    for line_index, cells in parser:
        line = header_line + line_index + 1
        if isinstance(cells, InputError):
            yield line, cells, 0
        elif any(cell.strip() for cell in cells):
            yield line, (header, cells), sum(map(len, cells))


def split_tsv(file: TextIO, options: ReadOptions) -> Iterator[RawRecord]:
    return split_csv(file, options, "\t,;|")


class _RowParser:
    """Parses one row at a time, so that invalid quoting affects only its own line.

    Spreadsheets quote the cells of a TSV file and most other programs do not, so a tab-separated
    line that is not validly quoted is taken literally.
    """

    def __init__(self, lines: Iterator[str], delimiter: str, column_count: int) -> None:
        self._lines, self._delimiter, self._column_count = lines, delimiter, column_count
        self._buffer: deque[str] = deque()
        self._row_lines: list[str] = []

    def __iter__(self) -> Iterator[tuple[int, list[str] | InputError]]:
        """Yield each row with the index of its first line."""
        line_index = 0
        while True:
            self._row_lines = []
            reader = csv.reader(self._iter_row_lines(), delimiter=self._delimiter, strict=True)
            cells: list[str] | InputError | None
            try:
                cells = next(reader, None)
            except csv.Error as error:
                self._buffer.extendleft(reversed(self._row_lines[1:]))
                del self._row_lines[1:]
                if self._delimiter == "\t":
                    cells = self._row_lines[0].rstrip("\r\n").split("\t")
                else:
                    cells = InputError(f"the row is not valid CSV: {error}")
            if cells is None:
                return
            yield line_index, cells
            line_index += len(self._row_lines)

    def _iter_row_lines(self) -> Iterator[str]:
        lines = self._row_lines
        while line := self._buffer.popleft() if self._buffer else next(self._lines, ""):
            lines.append(line)
            if len(lines) > 1 and self._is_tsv_row(lines[0]) and self._is_tsv_row(line):
                return  # An unclosed quotation mark would merge two complete rows.
            yield line

    def _is_tsv_row(self, line: str) -> bool:
        return self._delimiter == "\t" and line.count("\t") + 1 >= self._column_count > 1


def _find_header(lines: list[str], text_column: str, delimiters: str) -> tuple[int, str, list[str]]:
    known = {name.lower(): name for name in ("id", "genre", "variety", text_column)}
    for line_number, line in enumerate(lines, start=1):
        for delimiter in delimiters:
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            header = [known.get(name.strip().lower(), name.strip()) for name in names]
            if header.count(text_column) > 1:
                raise InputError(f"two columns are named '{text_column}'")
            if text_column in header:
                return line_number, delimiter, header
    raise InputError(f"no column is named '{text_column}': pass text_column=NAME")


def read_csv(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    header, cells = input_record.content
    if any(cell.strip() for cell in cells[len(header) :]):
        raise InputError(
            f"the row has {len(cells)} cells but the header {len(header)}:"
            " quote the cells that contain the delimiter"
        )
    fields: dict[str, str] = {}
    for position, (name, cell) in enumerate(zip(header, cells), start=1):
        if name or cell.strip():
            is_unique = name and name not in fields
            fields[name if is_unique else f"{name or 'column'}_{position}"] = cell
    return make_record_doc(
        nlp, {"id": input_record.default_record_id, **fields}, options.text_column
    )
