"""spaCy's DocBin."""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import InputError
from .input_records import InputRecord, RawRecord, ReadOptions

_MAX_FIELD_DEPTH = 200


def split_docbin(file: BinaryIO) -> Iterator[RawRecord]:
    """Yield each Doc, with its 1-based index as the line number."""
    data = file.read()
    try:
        docs = DocBin().from_bytes(data)
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise InputError("not a DocBin, or a corrupt one") from error
    for doc_number, doc in enumerate(docs.get_docs(Vocab()), start=1):
        yield doc_number, _serialize_doc(doc), max(len(data) // len(docs), 1)


def read_docbin(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    [doc] = DocBin().from_bytes(input_record.content).get_docs(nlp.vocab)
    doc._.ref_fields = {"id": input_record.default_record_id, **(doc._.ref_fields or {})}
    return doc


def render_docbin(doc: Doc, doc_index: int) -> bytes:
    """Return a base64 line for `merge_docbins`, because a DocBin file cannot be appended to."""
    doc._.ref_fields = _stringify_large_integers(doc._.ref_fields)
    return b64encode(_serialize_doc(doc)) + b"\n"


def _stringify_large_integers(value: Any, depth: int = 0) -> Any:
    """MessagePack has no integers over 64 bits, so their digits are stored as strings."""
    if depth > _MAX_FIELD_DEPTH:
        raise InputError(f"a field is nested over {_MAX_FIELD_DEPTH} levels deep")
    if isinstance(value, dict):
        return {
            key: _stringify_large_integers(element, depth + 1) for key, element in value.items()
        }
    if isinstance(value, list | tuple):
        return [_stringify_large_integers(element, depth + 1) for element in value]
    return str(value) if isinstance(value, int) and not -(2**63) <= value < 2**64 else value


def merge_docbins(lines: Path) -> bytes:
    merged = DocBin(store_user_data=True)
    with lines.open("rb") as file:
        for line in file:
            merged.merge(DocBin(store_user_data=True).from_bytes(b64decode(line)))
    return merged.to_bytes()


def _serialize_doc(doc: Doc) -> bytes:
    return DocBin(docs=[doc], store_user_data=True).to_bytes()
