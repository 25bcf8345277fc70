"""The study of Kibrik et al. (2016), on any corpus."""

import numpy as np
from pandas import DataFrame, Series, concat

from ..linguistics.phrases import CHOICES, Form
from . import plots, sections
from .cases import build_dataset, build_records
from .choice_models import add_choice_models
from .markables import count_filter_outcomes, count_markables
from .report import Report, build_counts_table
from .selection import Selection
from .statistics import build_rates_table

# The paper's factors, without those that nearly repeat another.
_PREDICTORS = (
    "distance_sentences distance_rhetorical distance_paragraphs anaphor_ordinal anaphor_role"
    " antecedent_role referent_animacy referent_number"
).split()
_DISTANCES = ("distance_rhetorical", "distance_units", "distance_sentences")
_MAX_DISTANCE = 8


def build_choice_report(selection: Selection, design: sections.Design) -> Report:
    dataset, frame = build_dataset(selection.cases), DataFrame(build_records(selection.cases))
    design.check_columns(frame)
    is_pronoun = (frame["label"] == Form.PRONOUN.value).rename("a pronoun")
    report = Report("Referential choice")
    sections.add_corpus(
        report,
        selection,
        "After Kibrik et al. (2016). Their corpus is not open, so this is not a replication."
        " Parentheses give 95% confidence intervals that allow for clustering by document.",
    )
    _add_markables(report, selection, frame, is_pronoun)
    sections.add_odds_ratios(report, frame, is_pronoun, design, _PREDICTORS)
    _add_distances(report, frame, is_pronoun)
    rates = {f"{form}s": frame["label"] == form.value for form in CHOICES}
    sections.add_groupings(report, frame, design, rates)
    probs = add_choice_models(report, dataset, design.folds)
    frame = frame.assign(
        fold=design.folds.assign_folds(dataset),
        predicted=np.array([form.value for form in CHOICES])[probs.argmax(axis=1)],
        **{f"p_{form}": values.round(5) for form, values in zip(CHOICES, probs.T)},
    )
    _add_default_model(report, frame, is_pronoun)
    sections.add_rows(report, frame, list(dataset.rows[0]))
    return report


def _add_markables(
    report: Report, selection: Selection, frame: DataFrame, is_pronoun: Series
) -> None:
    report.add_section(
        "Markables (Table 2)",
        "Zeros and relative pronouns are found from the parse. Each subtype is also counted under"
        " its form.",
    )
    report.add_table("markables", count_markables(selection.samples))
    report.add_section(
        "What the paper's filters kept and dropped", "Dropped markables still act as antecedents."
    )
    outcomes = count_filter_outcomes(selection.samples)
    report.add_table("filters", build_counts_table(outcomes, "outcome"))
    report.add_section(
        "Slots that offer no choice",
        "A predicate, apposition or noun modifier is hardly ever a pronoun, and a reflexive always"
        " is. --choice-only drops them.",
    )
    slots = frame.assign(slot=frame["no_choice_reason"].replace("", "offers a choice"))
    sections.add_rates(report, "slots", slots, "slot", {"pronouns": is_pronoun})


def _add_distances(report: Report, frame: DataFrame, is_pronoun: Series) -> None:
    tables = {
        factor: build_rates_table(
            frame[factor].clip(upper=_MAX_DISTANCE).rename("distance"),
            {"pronouns": is_pronoun},
            frame["document_index"],
        )
        .astype({"distance": float})
        .sort_values("distance")
        for factor in _DISTANCES
    }
    rates = concat(tables, names=["factor"]).reset_index(level="factor")
    report.add_section("Pronouns by distance", f"{_MAX_DISTANCE} includes all longer distances.")
    report.add_figure("distances", plots.plot_rates_by_distance(rates), "Pronoun rate by distance")
    report.add_file("distances", rates)


def _add_default_model(report: Report, frame: DataFrame, is_pronoun: Series) -> None:
    report.add_section("The default model's calibration")
    figure = plots.plot_calibration(is_pronoun.to_numpy(), frame["p_pronoun"].to_numpy())
    report.add_figure("calibration", figure, "Calibration curve")
    is_correct = (frame["p_pronoun"] > 0.5) == is_pronoun
    rates = {
        "pronouns": is_pronoun,
        "two_way": is_correct,
        "three_way": frame["predicted"] == frame["label"],
    }
    report.add_section("The default model by genre", "In percent.")
    sections.add_rates(report, "genres", frame.assign(genre=frame["text_genre"]), "genre", rates)
    report.add_section(
        "Divergences", "Where the default model and the writer differ, most confident first."
    )
    divergences = frame[~is_correct].sort_values(
        "p_pronoun", key=lambda probs: -(probs - 0.5).abs(), kind="stable"
    )
    sections.add_case_table(report, "divergences", divergences, ["predicted", "p_pronoun"])
