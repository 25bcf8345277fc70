"""Intervals and tests. Cases of one document are not independent, so documents are clusters."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pandas import DataFrame, Series, crosstab, factorize
from scipy.stats import bootstrap
from scipy.stats import t as t_distribution
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint


class Estimate(NamedTuple):
    """A value with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def to_columns(self, name: str, scale: float = 100) -> dict[str, float]:
        """Return the three columns of a table, in percent by default."""
        names = name, f"{name}_low", f"{name}_high"
        return {column: round(scale * value, 4) for column, value in zip(names, self)}


def _get_clusters(documents: ArrayLike) -> np.ndarray:
    """Return a cluster index per case. Within a single document, each case is a cluster."""
    clusters = factorize(np.asarray(documents))[0]
    return clusters if clusters.any() else np.arange(len(clusters))


def estimate_rate(outcomes: ArrayLike, documents: ArrayLike) -> Estimate:
    """Return a proportion with Wilson's interval, on the effective sample size of the clusters."""
    values = np.asarray(outcomes, dtype=float)
    if not len(values):
        return Estimate(np.nan, np.nan, np.nan)
    rate, effective_size = values.mean(), float(len(values))
    residuals = np.bincount(_get_clusters(documents), weights=values - rate)
    cluster_count = len(residuals)
    if 1 < cluster_count < len(values) and residuals.any():
        variance = cluster_count / (cluster_count - 1) * (residuals**2).sum() / len(values) ** 2
        # Korn and Graubard's correction for a variance that is estimated from few clusters.
        case_quantile, cluster_quantile = t_distribution.ppf(
            0.975, [len(values) - 1, cluster_count - 1]
        )
        size = rate * (1 - rate) / variance * (case_quantile / cluster_quantile) ** 2
        effective_size = min(effective_size, max(size, cluster_count))
    low, high = proportion_confint(rate * effective_size, effective_size, method="wilson")
    return Estimate(float(rate), float(low), float(high))


def build_rates_table(groups: Series, outcomes: dict[str, Series], documents: Series) -> DataFrame:
    """Return each group's case count and the percentage with each outcome, largest group first."""
    labels = groups.astype(object).where(groups.notna() & (groups != ""), "not given").astype(str)
    arrays = {name: values.to_numpy() for name, values in outcomes.items()}
    doc_indices, rows = documents.to_numpy(), []
    # A user's column may have the name of one of this table's.
    heading = f"input_{groups.name}" if groups.name in ("cases", *outcomes) else groups.name
    for label, indices in labels.groupby(labels).indices.items():
        row = {heading: label, "cases": len(indices)}
        for name, values in arrays.items():
            row |= estimate_rate(values[indices], doc_indices[indices]).to_columns(name)
        rows.append(row)
    return DataFrame(rows).sort_values("cases", ascending=False, kind="stable")


def bootstrap_score(score: Callable[[np.ndarray], float], documents: ArrayLike) -> Estimate:
    """Return `score` of all row indices, with its percentile interval over resampled documents."""
    clusters = _get_clusters(documents)
    groups = list(Series(clusters).groupby(clusters).indices.values())
    result = bootstrap(
        (np.arange(len(groups)),),
        lambda chosen: score(np.concatenate([groups[i] for i in chosen])),
        n_resamples=1000,
        method="percentile",
        vectorized=False,
        random_state=0,
    )
    return Estimate(score(np.arange(len(clusters))), *map(float, result.confidence_interval))


def compare_accuracies(
    is_correct: np.ndarray, reference_is_correct: np.ndarray, documents: ArrayLike
) -> dict[str, float]:
    """Return the columns of a paired comparison: a clustered t-test, and McNemar's exact test."""
    differences = is_correct.astype(float) - reference_is_correct
    estimate, p_value = Estimate(*[differences.mean()] * 3), 1.0
    if differences.any():
        result = OLS(differences, np.ones(len(differences))).fit(
            cov_type="cluster", cov_kwds={"groups": _get_clusters(documents)}, use_t=True
        )
        estimate, p_value = Estimate(result.params[0], *result.conf_int()[0]), result.pvalues[0]
    mcnemar_p = compute_mcnemar_p(is_correct, reference_is_correct)
    # With few documents, equal differences can make the clustered variance almost zero.
    return estimate.to_columns("difference") | {
        "p": max(p_value, mcnemar_p),
        "p_mcnemar": mcnemar_p,
    }


def compute_mcnemar_p(is_correct: np.ndarray, other_is_correct: np.ndarray) -> float:
    table = np.bincount(2 * is_correct + other_is_correct, minlength=4).reshape(2, 2)
    return float(mcnemar(table).pvalue)


def compute_kappa(first: Sequence[str], second: Sequence[str]) -> Estimate | None:
    """Return Cohen's kappa, or None where it is undefined: both use the same single category."""
    categories = sorted({*first, *second})
    if len(categories) < 2:
        return None
    counts = crosstab(np.array(first), np.array(second))
    with np.errstate(invalid="ignore", divide="ignore"):
        result = cohens_kappa(counts.reindex(categories, columns=categories, fill_value=0).values)
    bounds = np.nan_to_num([result.kappa_low, result.kappa_upp], nan=result.kappa).clip(-1, 1)
    return Estimate(float(result.kappa), *map(float, bounds))
