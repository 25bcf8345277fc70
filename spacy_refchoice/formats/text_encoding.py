"""Decoding of input files, for `read_docs` and the command line alike."""

import codecs
import io
from typing import NamedTuple, TextIO

from ..errors import InputError

#: The number of leading bytes that the encoding is detected from.
SAMPLE_SIZE = 1 << 20
ENCODING_HINT = "pass encoding=NAME"
_UNICODE_CODECS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Only the first is read. The others are candidates so that they are not mistaken for it.
_OTHER_CODECS = ("cp1252", "cp1251", "mac-roman", "utf-32", "utf-32-le", "utf-32-be")


class TextEncoding(NamedTuple):
    codec: str = "utf-8"
    #: The file's byte-order mark, unless the codec itself reads and writes it.
    byte_order_mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.byte_order_mark + text.encode(self.codec)

    def format_decode_error(self) -> str:
        return f"the text is not {self.codec.upper()}; {ENCODING_HINT}"


def normalize_codec(encoding: str) -> str:
    """Return Python's name for a text encoding."""
    try:
        "x".encode(encoding)
    except LookupError as error:
        raise InputError(f"{error}; {ENCODING_HINT}") from error
    return codecs.lookup(encoding).name.removesuffix("-sig")


def open_text(
    file: io.BufferedReader, encoding: str | None, errors: str = "strict"
) -> tuple[TextIO, TextEncoding]:
    """Decode `file` without its byte-order mark. chardet decides if `encoding` is None."""
    sample = file.peek(SAMPLE_SIZE)
    codec = normalize_codec(encoding) if encoding else _detect_codec(sample)
    if codec == "utf-16" and sample.startswith(codecs.BOM_UTF16_BE):
        codec = "utf-16-be"  # The generic codec would write the text back as little-endian.
    prefix = sample[:100].decode(codec, "replace")
    if prefix.count("\0") > len(prefix) / 4:
        raise InputError(f"the text has NUL characters, so it may be UTF-16; {ENCODING_HINT}")
    mark = "\ufeff".encode(codec, "ignore")
    mark = file.read(len(mark)) if sample.startswith(mark) else b""
    # Line ends are not translated, so that offsets index the text as it was saved.
    return io.TextIOWrapper(file, codec, errors, newline=""), TextEncoding(codec, mark)


def _detect_codec(sample: bytes) -> str:
    import chardet

    best = chardet.detect(
        sample,
        max_bytes=SAMPLE_SIZE,
        include_encodings=_UNICODE_CODECS + _OTHER_CODECS,
        no_match_encoding="utf-8",
        prefer_superset=False,
    )
    if best["encoding"] is None:
        raise InputError(f"the file holds binary data ({best['mime_type']}), not text")
    codec = normalize_codec(best["encoding"])
    if codec in _UNICODE_CODECS:
        # Non-ASCII characters may follow the sample.
        return "utf-8" if codec == "ascii" else codec
    if sample.decode(codec, "replace") != sample.decode("cp1252", "replace"):
        raise InputError(f"the text is not UTF-8 and may be {codec}; {ENCODING_HINT}")
    if not sample.decode("utf-8", "ignore").isascii():
        # chardet takes UTF-8 with one invalid byte for Windows-1252, which would garble it all.
        raise InputError(f"the text mixes UTF-8 with bytes that are not UTF-8; {ENCODING_HINT}")
    return "cp1252"
