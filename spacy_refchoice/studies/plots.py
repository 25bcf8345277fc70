"""The figures of the reports."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas import DataFrame, Series, qcut
from sklearn.calibration import calibration_curve

_BLUE, _ORANGE, _GRAY = "#0072b2", "#e69f00", "#d9d9d9"


def _make_figure(
    plot_count: int = 1, *, height: float = 3.0, width: float = 6.0
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(min(10, width * plot_count), height), layout="constrained")
    plots = list(figure.subplots(1, plot_count, squeeze=False)[0])
    for plot in plots:
        plot.spines[["top", "right"]].set_visible(False)
    return figure, plots


def plot_rates_by_distance(rates: DataFrame) -> Figure:
    """Plot one panel per factor. `rates` has a row per factor and distance."""
    figure, plots = _make_figure(rates["factor"].nunique())
    for plot, (factor, rows) in zip(plots, rates.groupby("factor", sort=False)):
        distances = rows["distance"]
        plot.fill_between(distances, rows["pronouns_low"], rows["pronouns_high"], color=_GRAY)
        plot.plot(distances, rows["pronouns"], "o-", color=_BLUE)
        plot.set(xlabel=factor, ylim=(0, 100))
        plot.locator_params("x", integer=True)
    plots[0].set_ylabel("pronouns, %")
    return figure


def plot_odds_ratios(coefficients: DataFrame, label: str) -> Figure:
    """Return a forest plot of the rows of `coefficients` that have an estimate."""
    rows = coefficients.dropna(subset="odds_ratio")
    figure, [plot] = _make_figure(height=1.2 + 0.26 * len(rows), width=9)
    positions = np.arange(len(rows))[::-1]
    plot.axvline(1, color=_GRAY)
    plot.hlines(positions, rows["odds_ratio_low"], rows["odds_ratio_high"], color=_BLUE)
    plot.plot(rows["odds_ratio"], positions, "o", color=_BLUE, markersize=4)
    names = [
        f"{factor}: {level:.30}" + (f" vs {reference:.30}" if reference else "")
        for factor, level, reference in rows[["factor", "level", "reference"]].to_numpy()
    ]
    plot.set_yticks(positions, names, parse_math=False)
    # One very wide interval must not compress all the others.
    low = max(rows["odds_ratio_low"].min(), rows["odds_ratio"].min() / 20)
    high = min(rows["odds_ratio_high"].max(), rows["odds_ratio"].max() * 20)
    plot.set(xscale="log", xlim=(min(low, 1) / 1.5, max(high, 1) * 1.5), xlabel=label)
    plot.xaxis.set_major_formatter("{x:g}")
    return figure


def plot_calibration(gold: np.ndarray, probs: np.ndarray) -> Figure:
    figure, [plot] = _make_figure(height=4)
    observed, predicted = calibration_curve(gold, probs.clip(0, 1), n_bins=10)
    plot.plot([0, 1], [0, 1], color=_GRAY)
    plot.plot(predicted, observed, "o-", color=_BLUE)
    plot.set(xlabel="predicted probability of a pronoun", ylabel="fraction of pronouns")
    return figure


def plot_spines(frame: DataFrame, outcome: Series, factors: list[str]) -> Figure:
    """Return spine plots: a column's width is its fraction of the cases."""
    figure, plots = _make_figure(len(factors))
    for plot, factor in zip(plots, factors):
        bins = qcut(frame[factor], 6, labels=False, duplicates="drop").fillna(0)
        rates, widths = (
            100 * outcome.groupby(bins).mean(),
            bins.value_counts(normalize=True).sort_index(),
        )
        lefts = widths.cumsum() - widths
        plot.bar(lefts, 100, widths, align="edge", color=_GRAY, edgecolor="white")
        plot.bar(lefts, rates, widths, align="edge", color=_BLUE, edgecolor="white")
        plot.set_xticks(lefts, frame[factor].groupby(bins).min())
        plot.set(xlabel=factor, ylabel="notional, %")
    return figure


def plot_bars(values: Series, label: str, errors: Series | None = None) -> Figure:
    figure, [plot] = _make_figure(height=1 + 0.25 * len(values))
    order = values.sort_values().index
    colors = [_BLUE if value >= 0 else _ORANGE for value in values[order]]
    error_bars = None if errors is None else errors[order]
    plot.barh(range(len(order)), values[order], xerr=error_bars, color=colors)
    # Labels come from the corpus, and a dollar sign must not start a formula.
    plot.set_yticks(range(len(order)), [str(name) for name in order], parse_math=False)
    plot.set_xlabel(label)
    return figure
