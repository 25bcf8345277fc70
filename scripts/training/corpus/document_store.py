"""Corpora as gzipped JSON Lines of word columns, which load quickly and without spaCy."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from typing import Any

import srsly

from spacy_refchoice.document import Discourse, Document, Mention, Parse, Whitespace, Words

_SEPARATORS = {Whitespace.NONE: "", Whitespace.SPACE: " ", Whitespace.PARAGRAPH: "\n\n"}
_WHITESPACE_BY_DIGIT = {str(space.value): space for space in Whitespace}


def write_documents(documents: Iterable[Document], path: Path) -> None:
    """Write atomically: an existing `path` is always complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_suffix(".partial")
    srsly.write_gzip_jsonl(temporary_path, map(_serialize_document, documents))
    temporary_path.replace(path)


def read_stored_documents(*paths: Path) -> Iterator[Document]:
    """The text of each document is rebuilt from its words, with normalized whitespace."""
    for path in paths:
        yield from map(_deserialize_document, srsly.read_gzip_jsonl(path))


def build_words(forms: list[str], whitespace: list[Whitespace]) -> Words:
    """Return `Words` whose text and offsets match `forms`."""
    parts = forms[:1] + [
        _SEPARATORS[space] + form for space, form in zip(whitespace[1:], forms[1:])
    ]
    ends = list(accumulate(map(len, parts)))
    starts = [end - len(form) for end, form in zip(ends, forms)]
    return Words("".join(parts), forms, starts, ends, [Whitespace.PARAGRAPH, *whitespace[1:]])


def _serialize_document(document: Document) -> dict[str, Any]:
    words, parse = document.words, document.parse
    turns = ((words.get_word_range(start, end), name) for start, end, name in document.speakers)
    record: dict[str, Any] = {
        "name": document.name,
        "variety": document.variety,
        "forms": words.forms,
        "whitespace": "".join(str(space.value) for space in words.whitespace),
        "turns": [(turn.start, turn.stop, name) for turn, name in turns if turn],
    }
    if parse:
        record["sentence_starts"] = "".join(str(int(start)) for start in parse.sentence_starts)
        record["head_offsets"] = [head - index for index, head in enumerate(parse.heads)]
        record |= {"tags": " ".join(parse.tags), "deps": " ".join(parse.deps)}
    if document.mentions is not None:
        record["mentions"] = [
            (m.start, m.end - m.start, m.chain, m.entity_type, m.confidence, m.rivals)
            for m in document.mentions
        ]
        record["predicted"] = document.predicted
    if document.discourse:
        record["discourse"] = asdict(document.discourse)
    return record


def _deserialize_document(record: dict[str, Any]) -> Document:
    words = build_words(
        record["forms"], [_WHITESPACE_BY_DIGIT[digit] for digit in record["whitespace"]]
    )
    speakers = [(*words.get_char_offsets(start, end), name) for start, end, name in record["turns"]]
    document = Document(words, speakers=speakers, name=record["name"], variety=record["variety"])
    if "tags" in record:
        document.parse = Parse(
            [digit == "1" for digit in record["sentence_starts"]],
            record["tags"].split(" "),
            [index + offset for index, offset in enumerate(record["head_offsets"])],
            record["deps"].split(" "),
        )
    if "mentions" in record:
        document.mentions = [_deserialize_mention(words, *row) for row in record["mentions"]]
        document.predicted = record["predicted"]
    if "discourse" in record:
        document.discourse = Discourse(**record["discourse"])
    return document


def _deserialize_mention(
    words: Words,
    start: int,
    length: int,
    chain: int,
    entity_type: str,
    confidence: float,
    rivals: list[tuple[int, float]],
) -> Mention:
    end = start + length
    offsets = words.get_char_offsets(start, end)
    return Mention(start, end, *offsets, chain, entity_type, confidence, rivals=tuple(rivals))
