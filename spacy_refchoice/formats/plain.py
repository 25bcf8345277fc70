"""Text files, and the Doc of one JSON or CSV record."""

from collections.abc import Iterator
from typing import Any, TextIO

from spacy.language import Language
from spacy.tokens import Doc

from ..document import validation
from ..errors import InputError
from .input_records import InputRecord, RawRecord, ReadOptions


def split_text(file: TextIO, options: ReadOptions) -> Iterator[RawRecord]:
    text = file.read(validation.MAX_CHARACTERS + 1)
    yield 1, text, 0 if text.isspace() else len(text)


def read_text(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    return make_record_doc(nlp, {"id": input_record.path, "text": input_record.content}, "text")


def make_record_doc(nlp: Language, fields: dict[str, Any], text_key: str) -> Doc:
    text = fields.get(text_key)
    if not isinstance(text, str):
        found = f"is {text!r:.40}, not a string" if text_key in fields else "is missing"
        raise InputError(f"'{text_key}' {found}")
    if not isinstance(fields.get("genre") or "", str):
        raise InputError(f"'genre' is {fields['genre']!r:.40}, not a string")
    validation.check_limit("characters", len(text), validation.MAX_CHARACTERS)
    doc = nlp.make_doc(text)
    doc._.ref_fields = {
        key: value for key, value in fields.items() if (key, value) != ("text", text)
    }
    doc._.ref_genre = fields.get("genre") and fields["genre"].strip()
    doc._.ref_variety = validation.parse_variety(fields.get("variety"))
    return doc
