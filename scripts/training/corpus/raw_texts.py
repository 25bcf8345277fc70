"""Readers of the unannotated texts, in chunks of about the length of a GUM document."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import srsly

_CHUNK_WORDS = 1000


class RawText(NamedTuple):
    source: str
    text: str
    variety: str | None = None


def read_raw_texts(directory: Path) -> Iterator[RawText]:
    for path in sorted(directory.glob("*.jsonl.gz")):
        source = path.name.removesuffix(".jsonl.gz")
        for record in srsly.read_gzip_jsonl(path):
            chunks = join_into_chunks(record["text"].split("\n\n"), "\n\n")
            yield from (RawText(source, chunk) for chunk in chunks)
    for source, pattern, read_paragraphs, variety in (
        ("onestopenglish", "Adv-Txt/*.txt", _read_lines, "british"),
        ("sotu", "*.txt", _read_lines, "american"),
        ("hansard_uk", "*.xml", _read_speeches, "british"),
    ):
        for path in sorted((directory / source).glob(pattern)):
            chunks = join_into_chunks(read_paragraphs(path), "\n\n")
            yield from (RawText(source, chunk, variety) for chunk in chunks)


def join_into_chunks(parts: Iterable[str], separator: str) -> Iterator[str]:
    """Join `parts` into chunks. A part longer than a chunk is split at sentence ends."""
    chunk: list[str] = []
    word_count = 0
    for part in filter(str.strip, parts):
        pieces = [part] if len(part.split()) <= _CHUNK_WORDS else re.split(r"(?<=[.?!]) +", part)
        for index, piece in enumerate(pieces):
            chunk += (" " if index else separator), piece.strip()
            word_count += len(piece.split())
            if word_count >= _CHUNK_WORDS:
                yield "".join(chunk[1:])
                chunk, word_count = [], 0
    if chunk:
        yield "".join(chunk[1:])


def _read_lines(path: Path) -> Iterable[str]:
    return path.read_text("utf-8-sig", errors="replace").splitlines()


def _read_speeches(path: Path) -> Iterable[str]:
    speeches = ElementTree.parse(path).iterfind(".//speech")
    return (" ".join("".join(speech.itertext()).split()) for speech in speeches)
