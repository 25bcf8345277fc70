"""Reads the tables and lists that users fill in."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..formats.input_records import InputRecord, ReadOptions
from ..formats.readers import split_files


class TableRow(NamedTuple):
    #: The file and line, for error messages.
    location: str
    #: Stripped cells by lower-case column name, with underscores for spaces.
    cells: dict[str, str]


def read_table(path: Path, columns: list[str], encoding: str | None = None) -> Iterator[TableRow]:
    """Yield the rows of a CSV or TSV file. The header must have every name in `columns`."""
    for input_record in _read_records(path, ReadOptions(encoding, columns[0], "csv")):
        header, values = input_record.content
        location = f"{path}, line {input_record.line}"
        names = [re.sub(r"[\s-]+", "_", name.lower()) for name in header]
        for name in columns:
            if names.count(name) != 1:
                raise InputError(f"{path} must have exactly one column named '{name}'")
        if any(value.strip() for value in values[len(names) :]):
            raise InputError(f"{location}: the row has more cells than the header")
        cells = dict.fromkeys(names, "") | dict(zip(names, map(str.strip, values)))
        yield TableRow(location, cells)


def read_word_list(path: Path, encoding: str | None = None) -> frozenset[str]:
    """Return the lower-case words of a text file, separated by whitespace or punctuation."""
    [input_record] = _read_records(path, ReadOptions(encoding, format="text"))
    return frozenset(re.findall(r'[^\s,;"]+', input_record.content.lower()))


def _read_records(path: Path, options: ReadOptions) -> Iterator[InputRecord]:
    for input_record in split_files([path], options):
        if isinstance(input_record.content, InputError):
            # These commands have no option that renames a column.
            message = input_record.format_error(input_record.content)
            raise InputError(re.sub(r"(no column is named '\w+').*", r"\1", message))
        yield input_record
