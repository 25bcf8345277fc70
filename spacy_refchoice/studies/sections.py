"""The report sections that both studies have."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from pandas import DataFrame, Series

from ..formats.readers import Annotation
from . import plots
from .cases import REVIEW_COLUMNS
from .codebook import build_codebook
from .cross_validation import Folds
from .regression import estimate_odds_ratios
from .report import Report, build_counts_table
from .samples import count_corpus
from .selection import Selection
from .statistics import build_rates_table

#: The columns of a case table that the page shows.
SHOWN_COLUMNS = "document antecedent before anaphor after confidence".split()
_AFFECTED_COLUMNS = {
    Annotation.CHAINS: "antecedents, ordinals and all distances",
    Annotation.SYNTAX: "forms, roles and verb classes",
    Annotation.DISCOURSE: "rhetorical distance and distance in units",
}


@dataclass(frozen=True)
class Design:
    """groupings: The columns to tabulate the outcome by. They are also added to the predictors.
    predictors: The columns to regress the outcome on, if not the study's defaults.
    """

    folds: Folds
    groupings: Sequence[str] = ()
    predictors: Sequence[str] = ()

    def check_columns(self, frame: DataFrame) -> None:
        for name in (*self.groupings, *self.predictors):
            if name not in frame.columns:
                similar = get_close_matches(name.lower(), frame.columns, n=1)
                hint = f"did you mean '{similar[0]}'?" if similar else "see the factor table"
                raise ValueError(f"the cases have no column '{name}': {hint}")


def add_corpus(report: Report, selection: Selection, text: str) -> None:
    report.add_section("The corpus", text)
    predicted = {a for sample in selection.samples for a in sample.predicted_annotations}
    if effects := [f"{a} ({_AFFECTED_COLUMNS[a]})" for a in Annotation if a in predicted]:
        report.add_paragraph(
            f"Predicted, not annotated: {'; '.join(effects)}. These factors often differ from an"
            " annotator's values, rhetorical distance and ordinals most of all, and such errors"
            " bias the effects below. The model card gives the agreement on GUM, and"
            " `refchoice study compare` measures it on annotated text of your own."
        )
    report.add_table("corpus", build_counts_table(count_corpus(selection.samples), "measure"))
    report.add_section("The cases, after review and filters")
    report.add_table("selection", build_counts_table(selection.counts, "step"))


def add_rates(
    report: Report, name: str, frame: DataFrame, column: str, outcomes: dict[str, Series]
) -> None:
    report.add_table(name, build_rates_table(frame[column], outcomes, frame["document_index"]))


def add_groupings(
    report: Report, frame: DataFrame, design: Design, outcomes: dict[str, Series], subject: str = ""
) -> None:
    """subject: What the rows are, if not anaphors. It prefixes the headings and file names."""
    file_names = set()
    for column in dict.fromkeys(design.groupings):
        if column in frame.columns:
            heading = f"{subject.capitalize()} by {column}" if subject else f"By {column}"
            name = re.sub(r"\W+", "_", heading, flags=re.ASCII).lower()[:80]
            while name in file_names:
                name += "_"
            file_names.add(name)
            report.add_section(heading, "In percent.")
            add_rates(report, name, frame, column, outcomes)


def add_odds_ratios(
    report: Report, frame: DataFrame, outcome: Series, design: Design, defaults: Sequence[str]
) -> None:
    """`outcome.name` describes the outcome, as in "a pronoun"."""
    names = list(dict.fromkeys([*(design.predictors or defaults), *design.groupings]))
    table = estimate_odds_ratios(frame[names], outcome, [frame["document_index"], frame["noun"]])
    report.add_section(
        "Odds ratios",
        f"Logistic regression of {outcome.name} on all these factors together. A ratio above 1"
        f" favours {outcome.name}. The 95% intervals are clustered by document"
        f" ({frame['document_index'].nunique()}) and by noun ({frame['noun'].nunique()});"
        " p is not adjusted for the number of terms.",
    )
    if table["odds_ratio"].notna().any():
        figure = plots.plot_odds_ratios(table, f"odds ratio of {outcome.name}")
        report.add_figure("coefficients", figure, "Forest plot of the odds ratios")
    shown = "factor level reference cases odds_ratio p note".split()
    report.add_table("coefficients", table, shown)


def add_case_table(report: Report, name: str, frame: DataFrame, columns: list[str]) -> None:
    """Add a table for review, with `columns` after the standard ones."""
    columns = [column for column in columns if column in frame.columns]
    report.add_table(name, frame[REVIEW_COLUMNS + columns], SHOWN_COLUMNS + columns)


def add_rows(report: Report, frame: DataFrame, factors: Sequence[str]) -> None:
    report.add_file("rows", frame)
    report.add_section(
        "The data",
        "rows.csv has every case with its metadata, factors and out-of-fold predictions, and"
        " provenance.json the versions, the command and the checksums.",
    )
    if constant := [factor for factor in factors if frame[factor].nunique() == 1]:
        report.add_paragraph(
            f"Constant in this corpus, and so without effect on any model: {', '.join(constant)}."
        )
    report.add_table("codebook", build_codebook(frame, factors))
