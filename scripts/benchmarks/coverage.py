"""Coverage of the studies' confidence intervals, on simulated corpora with known effects."""

import numpy as np
from pandas import DataFrame, Series, concat
from scipy.special import expit, ndtr

from spacy_refchoice.studies.regression import estimate_odds_ratios

TRUE_LOG_ODDS = Series({"distance_words": -0.4, "role": 0.7, "genre": 0.5, "animacy": -0.6})
_NOUN_COUNT = 80
# The fractions of the latent variance that are due to the document and to the noun.
_DOCUMENT_VARIANCE, _NOUN_VARIANCE = 0.15, 0.1


def simulate_corpus(rng: np.random.Generator, document_count: int) -> DataFrame:
    """Return cases with crossed document and noun effects, and marginal `TRUE_LOG_ODDS`.

    Genre is a property of the document, and animacy of the noun. Both have uneven sizes.
    """
    documents = np.repeat(np.arange(document_count), rng.integers(10, 70, document_count))
    weights = 1 / np.arange(5, _NOUN_COUNT + 5)
    nouns = rng.choice(_NOUN_COUNT, len(documents), p=weights / weights.sum())
    cases = DataFrame({"document": documents, "noun": nouns}).assign(
        distance_words=rng.geometric(0.1, len(documents)),
        role=rng.random(len(documents)) < 0.3,
        genre=documents % 3 == 0,
        animacy=nouns % 3 == 1,
    )
    values = cases[TRUE_LOG_ODDS.index].astype(float)
    values["distance_words"] = np.log2(1 + values["distance_words"])
    latent = (
        _DOCUMENT_VARIANCE**0.5 * rng.normal(size=document_count)[documents]
        + _NOUN_VARIANCE**0.5 * rng.normal(size=_NOUN_COUNT)[nouns]
        + (1 - _DOCUMENT_VARIANCE - _NOUN_VARIANCE) ** 0.5 * rng.normal(size=len(documents))
    )
    return cases.assign(outcome=ndtr(latent) < expit(1 + values @ TRUE_LOG_ODDS))


def measure_coverage(document_count: int, corpus_count: int) -> DataFrame:
    """Return each factor's mean estimate, and the percentage of intervals with its true value."""
    rng, tables = np.random.default_rng(0), []
    for _ in range(corpus_count):
        cases = simulate_corpus(rng, document_count)
        clusters = [cases["document"], cases["noun"]]
        tables.append(estimate_odds_ratios(cases[TRUE_LOG_ODDS.index], cases["outcome"], clusters))
    estimates = concat(tables, ignore_index=True)
    true_values = estimates["factor"].map(TRUE_LOG_ODDS)
    # The reference level is the most frequent one, which may be True in a small corpus.
    signs = np.where(estimates["level"] == "False", -1, 1)
    is_covered = np.exp(signs * true_values).between(
        estimates["odds_ratio_low"], estimates["odds_ratio_high"]
    )
    results = DataFrame(
        {"true": true_values, "mean": signs * estimates["log_odds"], "coverage": 100 * is_covered}
    )
    return (
        results.groupby(estimates["factor"]).mean().assign(documents=document_count).reset_index()
    )
