"""One unparsed document of an input file. Unlike a Doc, it is cheap to send to a worker."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from ..errors import InputError
from .text_encoding import TextEncoding


@dataclass(frozen=True)
class ReadOptions:
    #: None detects the encoding of each file.
    encoding: str | None = None
    #: The CSV column, or the JSON key, that holds the text.
    text_column: str = "text"
    #: The format of standard input, or of files whatever their extension.
    format: str | None = None


class ArrayElement(str):
    """The JSON of one element of an array. Its record's `line` is its 1-based index."""


@dataclass
class InputRecord:
    path: str
    #: 0 for an error that concerns the whole file.
    line: int
    format: str
    #: An InputError if the record could not be split from the file.
    content: Any
    #: Its approximate size in the file, in bytes. 0 for a blank text.
    size: int
    encoding: TextEncoding = TextEncoding()
    #: Whether another input file has the same stem, so that default ids need the whole path.
    has_duplicate_stem: bool = False

    @property
    def default_record_id(self) -> str:
        return f"{self.path if self.has_duplicate_stem else PurePath(self.path).name}:{self.line}"

    @property
    def default_document_id(self) -> str:
        """The default id in formats that usually hold one document per file."""
        name = self.path if self.has_duplicate_stem else PurePath(self.path).stem
        return name if self.line == 1 else f"{name}:{self.line}"

    def format_error(self, error: Exception) -> str:
        """Return the message of `error`, prefixed with the file and line."""
        if not self.line:
            return f"{self.path}: {error}"
        is_indexed = self.format == "docbin" or isinstance(self.content, ArrayElement)
        position = self.line + getattr(error, "line_offset", 0)
        return f"{self.path}, {'record' if is_indexed else 'line'} {position}: {error}"


class LineError(InputError):
    """An error at `line_offset` lines after the start of a record."""

    def __init__(self, line_offset: int, cause: object) -> None:
        super().__init__(str(cause))
        self.line_offset = line_offset


#: What a format's `split` yields per document: its first line, its content and its size.
RawRecord = tuple[int, Any, int]
