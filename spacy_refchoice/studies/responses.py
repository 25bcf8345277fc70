"""The statistics of the human evaluation: Tables 10 and 11 of Kibrik et al. (2016)."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pandas import DataFrame, Series
from statsmodels.stats.proportion import confint_proportions_2indep, tost_proportions_2indep
from statsmodels.stats.weightstats import CompareMeans

from ..errors import InputError
from .report import Report
from .statistics import estimate_rate
from .tables import TableRow, read_table

CONDITIONS = ("original", "modified", "control")
_ANSWERS = {"1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}
_DIFFICULTIES = {"": None} | {str(rating): rating for rating in range(1, 6)}
_RATINGS = {"acceptable": False, "error": True, "": None}


def _parse_cell(row: TableRow, column: str, values: dict[str, Any]) -> Any:
    cell = row.cells.get(column, "").lower().removesuffix(".0").removesuffix(",0")
    if cell not in values:
        allowed = ", ".join(value or "empty" for value in values)
        raise InputError(f"{row.location}: '{column}' must be one of {allowed}, not {cell!r:.40}")
    return values[cell]


def read_responses(path: Path, encoding: str | None = None) -> DataFrame:
    """Return one row per response. `item` and `participant` are empty where not given."""
    rows = []
    for row in read_table(path, ["condition", "correct"], encoding):
        rows.append(
            {
                "participant": row.cells.get("participant", ""),
                "item": row.cells.get("item", ""),
                "condition": _parse_cell(row, "condition", dict(zip(CONDITIONS, CONDITIONS))),
                "correct": _parse_cell(row, "correct", _ANSWERS),
                "difficulty": _parse_cell(row, "difficulty", _DIFFICULTIES),
            }
        )
        for column in ("participant", "item"):
            if bool(rows[-1][column]) != bool(rows[0][column]):
                raise InputError(f"{row.location}: '{column}' must be in every row or in none")
    if not {"original", "modified"} <= {row["condition"] for row in rows}:
        raise InputError(f"{path} needs responses in both the original and the modified condition")
    return DataFrame(rows).astype({"difficulty": float})


def run_equivalence_tests(responses: DataFrame, margin: float) -> Iterator[dict[str, Any]]:
    """Yield two one-sided tests of each condition's fraction correct against the original's.

    The unit is the item, as in the paper, if both conditions have several whose rates vary.
    """
    groups = dict(list(responses.groupby("condition")))
    for condition in filter(groups.__contains__, CONDITIONS[1:]):
        pair = groups[condition], groups["original"]
        item_rates = [group.groupby("item")["correct"].mean() for group in pair]
        result = response_result = _test_responses(pair[0]["correct"], pair[1]["correct"], margin)
        uses_items = min(map(len, item_rates)) > 1 and any(r.nunique() > 1 for r in item_rates)
        if uses_items:
            result = _test_items(item_rates[0], item_rates[1], margin)
        difference, low, high, p_value = map(float, result)
        yield {
            "condition": condition,
            "unit": "item" if uses_items else "response",
            "difference": round(difference, 4),
            "interval_90": [round(low, 4), round(high, 4)],
            "p": round(p_value, 6),
            "equivalent": p_value < 0.05,
            "p_over_responses": round(float(response_result[-1]), 6),
        }


def _test_responses(first: Series, second: Series, margin: float) -> tuple[float, ...]:
    counts = first.sum(), len(first), second.sum(), len(second)
    interval = confint_proportions_2indep(*counts, method="agresti-caffo", alpha=0.1)
    p_value = tost_proportions_2indep(*counts, -margin, margin).pvalue
    return first.mean() - second.mean(), *interval, p_value


def _test_items(first: Series, second: Series, margin: float) -> tuple[float, ...]:
    means = CompareMeans.from_data(first, second)
    p_value = means.ttost_ind(-margin, margin, usevar="unequal")[0]
    return first.mean() - second.mean(), *means.tconfint_diff(0.1, usevar="unequal"), p_value


def build_response_report(responses: DataFrame, tests: list[dict[str, Any]]) -> Report:
    report = Report("The human evaluation")
    if responses["participant"].all():
        error_counts = (1 - responses["correct"]).groupby(responses["participant"]).sum()
        table = error_counts.value_counts().sort_index().rename_axis("incorrect_responses")
        report.add_section("Participants by their number of incorrect responses (Table 10)")
        report.add_table("table10_participants", table.reset_index(name="participants"))
    rows = [
        {"condition": condition, "item": item, "responses": len(group)}
        | {"correct": group["correct"].sum()}
        | estimate_rate(group["correct"], range(len(group))).to_columns("percent")
        | {
            "difficulty_mean": group["difficulty"].mean(),
            "difficulty_median": group["difficulty"].dropna().median(),
            "difficulty_mode": group["difficulty"].mode().min(),
        }
        for condition in CONDITIONS
        for item, group in responses[responses["condition"] == condition].groupby(
            "item", sort=False
        )
    ]
    report.add_section("Correct responses and difficulty, by question (Table 11)")
    report.add_table("table11_questions", DataFrame(rows))
    report.add_section("Equivalence to the original condition", "With 90% intervals.")
    table = DataFrame(tests)
    table[["difference_low", "difference_high"]] = table.pop("interval_90").tolist()
    report.add_table("equivalence", table)
    return report


def summarize_ratings(path: Path, encoding: str | None = None) -> dict[str, Any]:
    """Return the fraction of the rated divergences that an expert took for errors."""
    rows = list(read_table(path, ["rating", "document", "predicted"], encoding))
    ratings = [(row, _parse_cell(row, "rating", _RATINGS)) for row in rows]
    rated = {i: is_error for i, (_, is_error) in enumerate(ratings) if is_error is not None}
    if not rated:
        raise InputError(f"{path} has no 'rating': fill in acceptable or error")
    documents = [rows[i].cells["document"] for i in rated]
    rate, low, high = estimate_rate(list(rated.values()), documents)
    errors = Counter(rows[i].cells["predicted"] for i, is_error in rated.items() if is_error)
    anaphor_count = rows[0].cells.get("corpus_anaphors", "")
    is_complete = len(rated) == len(rows) and anaphor_count.isdecimal() and int(anaphor_count)
    return {
        "divergences": len(rows),
        "rated": len(rated),
        "errors": errors.total(),
        "errors_by_prediction": dict(errors),
        "error_rate": round(rate, 4),
        "interval_95": [round(low, 4), round(high, 4)],
        "errors_per_anaphor": round(errors.total() / int(anaphor_count), 4)
        if is_complete
        else None,
    }
