"""JSON Lines, and JSON arrays of the same records."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, TextIO

from spacy.language import Language
from spacy.tokens import Doc

from ..document import validation
from ..errors import InputError
from ..pipeline.doc_reader import read_words
from ..pipeline.doc_writer import set_chains
from .fields import compute_checksum
from .input_records import ArrayElement, InputRecord, RawRecord, ReadOptions
from .plain import make_record_doc

# Keys that an earlier run wrote, and that this run overwrites.
_RESULT_KEYS = (
    "chains chain_names chains_source chains_checksum mentions choices agreement verb_agreement"
    " groups units"
).split()
_UNDECODED = re.compile("[\udc80-\udcff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SURROGATE_ESCAPE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)
# The first line of an array of objects, or of an indented object.
_JSON_FILE_START = re.compile(r"\s*(\[\s*(\{|\]?\s*$)|\{\s*$)")


def split_jsonl(file: TextIO, options: ReadOptions) -> Iterator[RawRecord]:
    lines = ((line_number, line) for line_number, line in enumerate(file, 1) if line.strip())
    if (first := next(lines, None)) is None:
        return
    if _JSON_FILE_START.match(first[1]):
        value = _parse_json("\n" * (first[0] - 1) + first[1] + file.read(), is_whole_file=True)
        for index, record in enumerate(value if isinstance(value, list) else [value], start=1):
            element = ArrayElement(json.dumps(record, ensure_ascii=False))
            yield index, element, len(element)
    else:
        yield from ((line_number, line, len(line)) for line_number, line in chain([first], lines))


def _parse_json(text: str, *, is_whole_file: bool = False) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        position = f"line {error.lineno}, " * is_whole_file + f"column {error.colno}"
        hint = "" if is_whole_file else "; each line must be one object"
        raise InputError(f"not valid JSON ({error.msg}, {position}){hint}") from error
    except RecursionError as error:
        raise InputError("the JSON is nested too deeply") from error
    except ValueError as error:
        raise InputError("the JSON has an integer with too many digits") from error


def read_jsonl(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    record = _parse_record(input_record)
    is_output = record.get("chains_source") in ("given", "predicted")
    excluded_keys = _RESULT_KEYS if is_output else ("chains",)
    fields = {key: value for key, value in record.items() if key not in excluded_keys}
    doc = make_record_doc(
        nlp, {"id": input_record.default_record_id, **fields}, options.text_column
    )
    if record.get("speakers") is not None:
        doc._.ref_speakers = validation.parse_input_speakers(read_words(doc), record["speakers"])
    if record.get("chains") is not None and not _is_unedited_prediction(record):
        set_chains(doc, record["chains"])
    return doc


def _parse_record(input_record: InputRecord) -> dict[str, Any]:
    if _UNDECODED.search(input_record.content):
        raise InputError(input_record.encoding.format_decode_error())
    # Joining files leaves a byte-order mark at the start of a later line.
    record = _parse_json(input_record.content.lstrip("\ufeff"))
    if not isinstance(record, dict):
        raise InputError(
            f"each record must be a JSON object, not {input_record.content.strip()!r:.40}"
        )
    may_have_surrogate = _SURROGATE_ESCAPE.search(input_record.content) or _SURROGATE.search(
        input_record.content
    )
    if may_have_surrogate and (match := _SURROGATE.search(json.dumps(record, ensure_ascii=False))):
        raise InputError(f"a string has the unpaired surrogate {match[0]!a}")
    return record


def _is_unedited_prediction(record: dict[str, Any]) -> bool:
    if record.get("chains_source") != "predicted":
        return False
    if "chains_checksum" in record:
        return record["chains_checksum"] == compute_checksum(record["chains"])
    # Release 0.1.0 wrote no checksum, but `mentions` repeats the predicted chains.
    chains = defaultdict(list)
    try:
        for mention in record["mentions"]:
            if mention["chain"] is not None:
                chains[mention["chain"]].append([mention["start"], mention["end"]])
        return record["chains"] == [chains[chain_id] for chain_id in sorted(chains)]
    except (KeyError, TypeError):
        return False
