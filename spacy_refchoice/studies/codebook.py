"""A description of each column of a study's rows."""

import csv
from collections.abc import Sequence
from pathlib import Path

from pandas import DataFrame, Series
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from .report import format_value

_MAX_LISTED_VALUES = 12


def load_descriptions() -> dict[str, str]:
    with Path(__file__).with_name("codebook.tsv").open(encoding="utf-8", newline="") as file:
        return dict(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def build_codebook(frame: DataFrame, factors: Sequence[str]) -> DataFrame:
    descriptions, rows = load_descriptions(), []
    for name, values in frame.items():
        default = "A factor: see docs/factors.md" if name in factors else "Metadata from the input"
        is_missing = values.isna() | (values == "")
        rows.append(
            (
                name,
                *_summarize_values(values[~is_missing]),
                is_missing.sum(),
                descriptions.get(str(name), default),
            )
        )
    return DataFrame(rows, columns=["column", "type", "values", "missing", "description"])


def _summarize_values(values: Series) -> tuple[str, str]:
    if is_numeric_dtype(values) and not is_bool_dtype(values) and len(values):
        return "number", f"from {format_value(values.min())} to {format_value(values.max())}"
    distinct = sorted(set(map(str, values)))
    is_listed = len(distinct) <= _MAX_LISTED_VALUES and sum(map(len, distinct)) < 200
    summary = ", ".join(distinct) if is_listed else f"{len(distinct)} distinct"
    return "boolean" if is_bool_dtype(values) else "text", summary
