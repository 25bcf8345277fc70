"""Compares two annotations of one corpus, case by case."""

from collections import Counter
from typing import Any, NamedTuple

from pandas import DataFrame

from ..linguistics.phrases import Phrase
from ..prediction.agreement import VerbInstance
from ..prediction.datasets import Task
from .cases import REVIEW_COLUMNS, Case, build_records, collect_cases
from .report import Report, build_counts_table
from .samples import Sample
from .sections import SHOWN_COLUMNS
from .statistics import compute_kappa, estimate_rate


class Alignment(NamedTuple):
    pairs: list[tuple[Case, Case]]
    only_first: list[Case]
    only_second: list[Case]


def align_cases(first: list[Sample], second: list[Sample], task: Task) -> Alignment:
    """Pair the cases whose texts are equal and whose anaphors have the same head word."""
    first_texts, second_texts = (Counter(s.text_hash for s in side) for side in (first, second))
    for side, extra_texts in (
        (first, first_texts - second_texts),
        (second, second_texts - first_texts),
    ):
        if name := next((s.document.name for s in side if s.text_hash in extra_texts), None):
            raise ValueError(f"the text of the document {name!r} is in only one of the two corpora")
    first_cases, second_cases = (
        _index_cases(collect_cases(side, task)) for side in (first, second)
    )
    return Alignment(
        [(case, second_cases[key]) for key, case in first_cases.items() if key in second_cases],
        [case for key, case in first_cases.items() if key not in second_cases],
        [case for key, case in second_cases.items() if key not in first_cases],
    )


def _index_cases(cases: list[Case]) -> dict[tuple, Case]:
    counts, cases_by_key = Counter[tuple](), {}
    for case in cases:
        key = case.sample.text_hash, _get_head_offsets(case)[0]
        counts[key] += 1
        cases_by_key[*key, counts[key]] = case
    return cases_by_key


def _get_head_offsets(case: Case) -> tuple[int, ...]:
    """Return the offsets of the heads of the anaphor and of the antecedent."""
    assert not isinstance(case.instance, VerbInstance)
    phrases: tuple[Phrase, ...] = case.instance.anaphor, case.instance.antecedent
    return tuple(case.sample.visible_offsets[phrase.head] for phrase in phrases)


def _get_values(case: Case) -> dict[str, Any]:
    assert not isinstance(case.instance, VerbInstance)
    return {"antecedent": _get_head_offsets(case)[1], "label": case.label, **case.instance.factors}


def build_agreement_table(pairs: list[tuple[Case, Case]]) -> DataFrame:
    """Return how often each value is equal, with kappa for categories and rho for numbers."""
    first, second = (DataFrame(map(_get_values, side)) for side in zip(*pairs))
    documents, rows = [case.sample.doc_index for case, _ in pairs], []
    for name, values in first.items():
        other_values = second[name]
        row = {"factor": name} | estimate_rate(values == other_values, documents).to_columns(
            "equal"
        )
        if values.dtype.kind not in "if":
            kappa = compute_kappa(values.astype(str).tolist(), other_values.astype(str).tolist())
            row["kappa"] = kappa and kappa.value
        elif name != "antecedent" and values.nunique() > 1 < other_values.nunique():
            row["spearman_rho"] = values.corr(other_values, method="spearman")
        rows.append(row)
    columns = ["factor", "equal", "equal_low", "equal_high", "kappa", "spearman_rho"]
    return DataFrame(rows, columns=columns)


def build_comparison_report(first: list[Sample], second: list[Sample], task: Task) -> Report:
    pairs, only_first, only_second = align_cases(first, second, task)
    if not pairs:
        raise ValueError("the two annotations have no case in common")
    report = Report("Two annotations of one corpus")
    report.add_section("Cases", "Two cases match if their anaphors have the same head word.")
    counts = {"both": len(pairs), "first only": len(only_first), "second only": len(only_second)}
    report.add_table("cases_found", build_counts_table(counts, "annotation"))
    report.add_section("Agreement", "The percentage of the matching cases with equal values.")
    report.add_table("agreement", build_agreement_table(pairs))
    different = [(a, b) for a, b in pairs if _get_head_offsets(a) != _get_head_offsets(b)]
    table = _build_case_table([case for case, _ in different])
    other_table = _build_case_table([case for _, case in different])
    for name in ("antecedent", "antecedent_start", "antecedent_end", "confidence"):
        table[f"second_{name}"] = other_table[name]
    report.add_section("Cases with different antecedents")
    report.add_table("different_antecedents", table, [*SHOWN_COLUMNS, "second_antecedent"])
    for name, cases in (("first", only_first), ("second", only_second)):
        report.add_section(f"Cases in the {name} annotation only")
        report.add_table(f"{name}_only", _build_case_table(cases), SHOWN_COLUMNS)
    return report


def _build_case_table(cases: list[Case]) -> DataFrame:
    return DataFrame(build_records(cases), columns=REVIEW_COLUMNS)
