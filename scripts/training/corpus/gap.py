"""The tab-separated files of the GAP corpus."""

import csv
from pathlib import Path


def read_gap_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def get_gap_offsets(row: dict[str, str], column: str) -> tuple[int, int]:
    start = int(row[f"{column}-offset"])
    return start, start + len(row[column])
