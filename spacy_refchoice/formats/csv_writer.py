"""Tables that open safely in a spreadsheet, and results as one row per mention."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterable

from spacy.tokens import Doc

from .jsonl_writer import build_record

_FORMULA_STARTS = ("=", "+", "-", "@")
_NUMBER = re.compile(r"\s*[-+]\d+([.,]\d+)?\s*")
_COLUMNS = (
    "id start end text chain kind entity_type status confidence antecedent observed predicted"
    " p_pronoun p_name p_description notional p_notional notional_type has_choice"
).split()


def render_csv_rows(rows: Iterable[Iterable[object]], delimiter: str = ",") -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(_escape_formula, row) for row in rows)
    return buffer.getvalue().encode()


def _escape_formula(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running a text as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return cell if _NUMBER.fullmatch(cell) else f"'{cell}"
    return cell


def render_csv_header() -> bytes:
    """Return the header row, with the byte-order mark that Excel needs to detect UTF-8."""
    return BOM_UTF8 + render_csv_rows([_COLUMNS])


def render_csv(doc: Doc, doc_index: int) -> bytes:
    record = build_record(doc)
    text, results = record["text"], {}
    for choice in record["choices"]:
        results[choice["start"], choice["end"], choice["chain"]] = {
            **choice,
            **{f"p_{form}": prob for form, prob in choice["probs"].items()},
        }
    for instance in record["agreement"]:
        results.setdefault((instance["start"], instance["end"], instance["chain"]), {}).update(
            instance, p_notional=instance["probability"], notional_type=instance["type"]
        )
    rows = []
    for mention in record["mentions"]:
        start, end = mention["start"], mention["end"]
        row = mention | results.get((start, end, mention["chain"]), {})
        row |= {"id": str(record["id"]), "text": text[start:end]}
        if "antecedent" in row:
            row["antecedent"] = text[slice(*row["antecedent"])]
        rows.append([row.get(column) for column in _COLUMNS])
    return render_csv_rows(rows)


def render_csv_file(
    columns: Iterable[str], rows: Iterable[Iterable[object]], delimiter: str = ","
) -> bytes:
    return BOM_UTF8 + render_csv_rows([columns, *rows], delimiter)
