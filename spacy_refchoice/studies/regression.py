"""Odds ratios from logistic regression, with intervals clustered by document and by noun."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pandas import DataFrame, Series, factorize, to_numeric
from scipy.stats import t as t_distribution
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM, GLMResults
from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

COLUMNS = (
    "factor level reference cases log_odds standard_error odds_ratio odds_ratio_low"
    " odds_ratio_high p note"
).split()
_MIN_LEVEL_CASES = 10
_MAX_LEVELS = 20
_MIN_CLUSTERS = 5
_RARE_LEVELS = "(rare values)"
# A numeric metadata column with this few values, such as a speaker's number, is categorical.
_MAX_CATEGORICAL_NUMBERS = 12
# Counts have long tails, so their effect is estimated per doubling.
_COUNT_PREFIXES = (
    "distance_",
    "anaphor_ordinal",
    "antecedent_length",
    "chain_length",
    "text_length",
)
# Beyond this standard error of a standardized term, the likelihood has no maximum.
_MAX_STANDARD_ERROR = 50


class Term(NamedTuple):
    factor: str
    #: A categorical value, or the unit of a numeric factor.
    level: str
    reference: str
    values: np.ndarray


def estimate_odds_ratios(
    predictors: DataFrame, outcome: Series, clusters: Sequence[Series]
) -> DataFrame:
    """Return one row per term, with a note in place of each estimate that is undefined.

    The odds ratios are population-averaged, and each is adjusted for all other predictors.
    clusters: Each case's document, and its noun.
    """
    columns = {name: _prepare_predictor(values) for name, values in predictors.items()}
    is_usable, notes = _exclude_undefined_rows(columns, outcome)
    terms = []
    for name, values in columns.items():
        if predictors[name].nunique(dropna=False) == 1:
            notes.append({"factor": name, "note": "constant in the corpus"})
        elif values[is_usable].nunique() < 2:
            notes.append({"factor": name, "note": "too few cases with a second value"})
        else:
            terms += _build_terms(str(name), values[is_usable])
    terms, collinear_terms = _split_collinear_terms(terms)
    notes += [
        _describe_term(term) | {"note": "collinear with other terms"} for term in collinear_terms
    ]
    rows = terms and _fit_terms(terms, outcome[is_usable], [c[is_usable] for c in clusters])
    table = DataFrame([*rows, *notes], columns=COLUMNS).astype({"cases": "Int64"})
    order = {name: position for position, name in enumerate(columns)}
    return table.sort_values("factor", key=lambda names: names.map(order), kind="stable")


def _prepare_predictor(values: Series) -> Series:
    """Return floats for a numeric predictor, and otherwise strings with rare values merged."""
    is_missing = values.isna() | (values == "")
    numbers = to_numeric(values, errors="coerce").astype(float)
    is_count = str(values.name).startswith(_COUNT_PREFIXES)
    if np.isfinite(numbers[~is_missing]).all() and values.dtype != bool:
        if is_count and numbers.min() >= 0:
            return np.log2(1 + numbers)
        if numbers.nunique() > _MAX_CATEGORICAL_NUMBERS:
            return numbers
    labels = values.astype(object).where(~is_missing, "not given").astype(str)
    counts = labels.value_counts().head(_MAX_LEVELS)
    return labels.where(labels.isin(counts.index[counts >= _MIN_LEVEL_CASES]), _RARE_LEVELS)


def _exclude_undefined_rows(columns: dict, outcome: Series) -> tuple[Series, list[dict]]:
    """Exclude missing numbers, and levels with one outcome, whose odds ratio is infinite."""
    is_usable, notes = Series(True, outcome.index), []
    for name, values in columns.items():
        if missing_count := values.isna().sum():
            notes.append(
                {"factor": name, "cases": missing_count, "note": "missing: cases excluded"}
            )
            is_usable &= values.notna()
    categorical = {name: values for name, values in columns.items() if values.dtype != float}
    note_count = -1
    while note_count < len(notes):
        note_count = len(notes)
        for name, values in categorical.items():
            groups = outcome[is_usable].groupby(values[is_usable]).agg(["nunique", "size"])
            for level, size in groups.loc[groups["nunique"] == 1, "size"].items():
                note = "always the same outcome: cases excluded"
                notes.append({"factor": name, "level": level, "cases": size, "note": note})
                is_usable &= values != level
    return is_usable, notes


def _build_terms(name: str, values: Series) -> list[Term]:
    """The reference level of a categorical factor is its most frequent one."""
    if values.dtype == float:
        unit = "per doubling" if name.startswith(_COUNT_PREFIXES) else "per unit"
        return [Term(name, unit, "", values.to_numpy())]
    reference, *levels = values.value_counts().index
    return [Term(name, level, reference, (values == level).to_numpy()) for level in levels]


def _split_collinear_terms(terms: list[Term]) -> tuple[list[Term], list[Term]]:
    """Return the terms that are linearly independent of those before them, and the others."""
    independent: list[Term] = []
    collinear: list[Term] = []
    for term in terms:
        correlations = np.atleast_2d(np.corrcoef([t.values for t in (*independent, term)]))
        is_independent = np.linalg.eigvalsh(correlations)[0] > 1e-8
        (independent if is_independent else collinear).append(term)
    return independent, collinear


def _describe_term(term: Term) -> dict:
    case_count = term.values.sum() if term.values.dtype == bool else len(term.values)
    return dict(zip(COLUMNS, (term.factor, term.level, term.reference, case_count)))


def _fit_terms(terms: list[Term], outcome: Series, clusters: list[Series]) -> list[dict]:
    values = np.column_stack([term.values for term in terms]).astype(float)
    scales = values.std(axis=0)
    design = np.column_stack([np.ones(len(values)), (values - values.mean(axis=0)) / scales])
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        # Separation shows in the standard errors, and is reported term by term.
        warnings.simplefilter("ignore", PerfectSeparationWarning)
        result = GLM(outcome.to_numpy(dtype=float), design, family=Binomial()).fit()
        codes = [factorize(cluster, use_na_sentinel=False)[0] for cluster in clusters]
        codes = [code for code in codes if code.max() + 1 >= _MIN_CLUSTERS]
        errors = _compute_standard_errors(result, codes)
    degrees_of_freedom = min((code.max() for code in codes), default=result.df_resid)
    quantile, rows = t_distribution.ppf(0.975, degrees_of_freedom), []
    for term, estimate, error, scale in zip(terms, result.params[1:], errors[1:], scales):
        row = _describe_term(term)
        if not error < _MAX_STANDARD_ERROR:
            rows.append(row | {"note": "separates the outcomes together with other terms"})
            continue
        estimate, error = estimate / scale, error / scale
        with np.errstate(over="ignore"):
            odds_ratios = np.exp(estimate + quantile * error * np.array([0, -1, 1]))
        p_value = 2 * t_distribution.sf(abs(estimate / error), degrees_of_freedom)
        note = "" if len(codes) == len(clusters) else f"under {_MIN_CLUSTERS} documents or nouns"
        if term.values.dtype == bool and clusters[0][term.values].nunique() == 1:
            note = "occurs in one document, so it may be that document's effect"
        rows.append(row | dict(zip(COLUMNS[4:], (estimate, error, *odds_ratios, p_value, note))))
    return rows


def _compute_standard_errors(result: GLMResults, codes: list[np.ndarray]) -> np.ndarray:
    """Return the largest of the two-way, one-way and unclustered standard errors.

    The two-way variance alone can be negative.
    """
    one_way = [_compute_jackknife_variances(result, groups) for groups in codes]
    variances = [result.bse**2, *one_way]
    if len(codes) == 2:
        cells = codes[0] * (codes[1].max() + 1) + codes[1]
        variances.append(sum(one_way) - _compute_jackknife_variances(result, cells))
    return np.sqrt(np.max(variances, axis=0))


def _compute_jackknife_variances(result: GLMResults, groups: np.ndarray) -> np.ndarray:
    """Leave out each cluster in turn, by one Newton step.

    statsmodels' own clustered variance is too small for a property of the clusters, such as genre.
    """
    design, scores = result.model.exog, result.model.score_obs(result.params)
    weighted = design * result.model.hessian_factor(result.params)[:, None]
    # The ridge keeps the system solvable where a level occurs in one cluster only.
    information = design.T @ weighted + 1e-6 * np.eye(design.shape[1])
    steps = [
        np.linalg.solve(information - design[rows].T @ weighted[rows], scores[rows].sum(axis=0))
        for rows in Series(groups).groupby(groups).indices.values()
    ]
    return (len(steps) - 1) * np.square(steps).mean(axis=0)
