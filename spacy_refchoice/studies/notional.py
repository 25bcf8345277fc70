"""The study of Zeldes (2018), on any corpus."""

import numpy as np
from pandas import DataFrame, Series, crosstab
from scipy.stats.contingency import association
from statsmodels.stats.contingency_tables import Table

from ..prediction.agreement import NOTIONAL, STRICT
from . import plots, sections
from .cases import REVIEW_COLUMNS, build_dataset, build_records
from .notional_models import CLASSES, MIN_CLASS_SIZE, add_notional_models
from .report import Report, format_value
from .selection import Selection
from .statistics import build_rates_table, estimate_rate

_PREDICTORS = (
    "anaphor_person anaphor_tag antecedent_entity_type antecedent_article antecedent_generic"
    " antecedent_status distance_words modality"
).split()
_MIN_EXPECTED_COUNT = 5


def build_notional_report(selection: Selection, design: sections.Design) -> Report:
    dataset, frame = build_dataset(selection.cases), DataFrame(build_records(selection.cases))
    design.check_columns(frame)
    is_notional = (frame["label"] == NOTIONAL).rename("a plural pronoun")
    report = Report("Notional agreement")
    sections.add_corpus(
        report,
        selection,
        "After Zeldes (2018). That paper's corpus is not open, so this is not a replication."
        " Parentheses give 95% confidence intervals that allow for clustering by document.",
    )
    _add_types(report, frame)
    _add_rates(report, frame, is_notional)
    sections.add_groupings(report, frame, design, {"notional": is_notional})
    _add_associations(report, frame, is_notional)
    if min(map(dataset.labels.count, CLASSES)) >= MIN_CLASS_SIZE:
        sections.add_odds_ratios(report, frame, is_notional, design, _PREDICTORS)
        probs = add_notional_models(report, dataset, design.folds)
        frame = frame.assign(
            fold=design.folds.assign_folds(dataset),
            predicted=np.where(probs > 0.5, NOTIONAL, STRICT),
            p_notional=probs.round(5),
        )
    else:
        report.add_section(
            "Models", f"None are fitted: they need {MIN_CLASS_SIZE} cases of each agreement."
        )
    report.add_section(
        "The notional pronouns in context",
        "To review them, fill in decision or new_antecedent in a copy of cases.csv, and pass it"
        " as --review. rows.csv has the singular pronouns too.",
    )
    sections.add_case_table(report, "cases", frame[is_notional], ["type", "p_notional"])
    _add_verbs(report, DataFrame(build_records(selection.verb_cases)), design)
    sections.add_rows(report, frame, list(dataset.rows[0]))
    return report


def _add_types(report: Report, frame: DataFrame) -> None:
    types = frame["type"].replace("", STRICT)
    rows = [
        {"type": name, "count": count}
        | estimate_rate(types == name, frame["document_index"]).to_columns("percent")
        for name, count in types.value_counts().items()
    ]
    report.add_section(
        "Pronouns by type", "Types I, II and III are collective, quantity and epicene."
    )
    report.add_table("types", DataFrame(rows))


def _add_rates(report: Report, frame: DataFrame, is_notional: Series) -> None:
    for heading, name, column in (
        ("Spoken and written (Table 3)", "modalities", "modality"),
        ("By genre (Table 3)", "genres", "text_genre"),
        ("By the tag of the pronoun's governor (Table 4)", "governor_tags", "anaphor_governor_tag"),
        ("By noun", "nouns", "antecedent_lemma"),
    ):
        report.add_section(heading, "The percentage of plural pronouns.")
        report.add_table(name, _build_notional_rates(frame, column))
    report.add_section("By distance and by position in the text")
    figure = plots.plot_spines(frame, is_notional, ["distance_words", "anaphor_position"])
    report.add_figure("distances", figure, "Notional agreement by distance and by position")


def _build_notional_rates(frame: DataFrame, column: str) -> DataFrame:
    """Groups with no notional case come last."""
    outcomes = {"notional": frame["label"] == NOTIONAL}
    rates = build_rates_table(frame[column], outcomes, frame["document_index"])
    return rates.sort_values("notional", key=lambda values: values == 0, kind="stable")


def _add_associations(report: Report, frame: DataFrame, is_notional: Series) -> None:
    tests = []
    for factor in ("antecedent_entity_type", "anaphor_function", "antecedent_function"):
        counts = crosstab(frame[factor], frame["label"])
        counts = counts[counts.sum(axis=1) >= min(MIN_CLASS_SIZE, len(frame) // 20)]
        counts = counts.loc[:, counts.any()]
        if min(counts.shape) < 2:
            continue
        table = Table(counts, shift_zeros=False)
        residuals, test = table.resid_pearson[NOTIONAL], table.test_nominal_association()
        cramers_v = association(counts.to_numpy())
        sparse_count = int((table.fittedvalues < _MIN_EXPECTED_COUNT).sum(axis=None))
        tests.append((factor, test.statistic, test.df, test.pvalue, cramers_v, sparse_count))
        report.add_section(f"Association with {factor}", "Positive values favour a plural pronoun.")
        figure = plots.plot_bars(residuals, "Pearson residual")
        report.add_figure(factor, figure, f"Residuals by {factor}")
        rows = counts.assign(residual=residuals).rename_axis(columns=None).reset_index()
        report.add_table(factor, rows)
        report.add_paragraph(
            f"χ²({test.df}) = {test.statistic:.1f}, p = {format_value(float(test.pvalue))},"
            f" Cramér's V = {cramers_v:.2f}. The test takes the cases as independent."
            + f" It is unreliable here: {sparse_count} of {counts.size} cells expect under"
            f" {_MIN_EXPECTED_COUNT} cases." * (sparse_count > counts.size / 5)
        )
    columns = ["factor", "chi_square", "df", "p", "cramers_v", "sparse_cells"]
    report.add_file("chi_square", DataFrame(tests, columns=columns))


def _add_verbs(report: Report, verbs: DataFrame, design: sections.Design) -> None:
    heading = "Singular subjects with plural verbs"
    if verbs.empty:
        report.add_section(heading, "No singular subject has a verb that shows number.")
        report.add_file("verbs", DataFrame(columns=[*REVIEW_COLUMNS, "lexical_verb", "type"]))
        return
    is_plural = verbs["label"] == NOTIONAL
    rate, low, high = estimate_rate(is_plural, verbs["document_index"])
    report.add_section(
        heading,
        f"{is_plural.sum():,} of the {len(verbs):,} verbs that show number after a singular subject"
        f" are plural: {rate:.1%} ({low:.1%} to {high:.1%}). The antecedent is the subject, and the"
        " anaphor the verb that agrees. verb_rows.csv has the singular verbs too.",
    )
    sections.add_case_table(report, "verbs", verbs[is_plural], ["lexical_verb", "type"])
    report.add_file("verb_rows", verbs)
    report.add_section("Verbs by noun", "The percentage of plural verbs.")
    report.add_table("verb_nouns", _build_notional_rates(verbs, "noun"))
    sections.add_groupings(report, verbs, design, {"notional": is_plural}, "verbs")
