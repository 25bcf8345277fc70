import numpy as np
import pytest
from pandas import Series

from scripts.benchmarks.coverage import measure_coverage, simulate_corpus
from spacy_refchoice.studies.regression import estimate_odds_ratios
from spacy_refchoice.studies.statistics import compare_accuracies, estimate_rate


def test_odds_ratios_recover_simulated_coefficients():
    results = measure_coverage(document_count=30, corpus_count=60)
    assert results["mean"].tolist() == pytest.approx(results["true"].tolist(), abs=0.1)
    assert 92 <= results["coverage"].mean() <= 99


def test_undefined_odds_ratios_have_notes():
    cases = simulate_corpus(np.random.default_rng(0), 20)
    separating = np.where(cases["outcome"] & (cases.index < 40), "early", "late")
    predictors = cases[["role"]].assign(
        copy=cases["role"], constant="x", separating=separating, local=cases["document"] == 5
    )
    table = estimate_odds_ratios(predictors, cases["outcome"], [cases["document"], cases["noun"]])
    assert table[["factor", "note"]].to_numpy().tolist() == [
        ["role", ""],
        ["copy", "collinear with other terms"],
        ["constant", "constant in the corpus"],
        ["separating", "always the same outcome: cases excluded"],
        ["separating", "too few cases with a second value"],
        ["local", "occurs in one document, so it may be that document's effect"],
    ]
    assert table["odds_ratio"].notna().tolist() == [True, False, False, False, False, True]


def test_odds_ratio_of_a_contingency_table():
    predictor = Series(["a"] * 60 + ["b"] * 40, name="group")
    outcome = Series([True] * 20 + [False] * 40 + [True] * 30 + [False] * 10)
    clusters = [Series([0] * 100)] * 2
    [row] = estimate_odds_ratios(predictor.to_frame(), outcome, clusters).to_dict("records")
    assert (row["level"], row["reference"], row["odds_ratio"]) == ("b", "a", pytest.approx(6))
    assert row["standard_error"] == pytest.approx((1 / 20 + 1 / 40 + 1 / 30 + 1 / 10) ** 0.5)


def test_rate_interval_widens_with_clustering():
    outcomes = [True] * 50 + [False] * 50
    assert estimate_rate(outcomes, range(100)) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)
    # Ten uniform documents carry the information of ten cases.
    clustered = estimate_rate(outcomes, np.arange(100) // 10)
    assert clustered == pytest.approx((0.5, 0.2366, 0.7634), abs=1e-4)


def test_paired_test_discounts_a_gain_in_one_document():
    reference, documents = np.arange(200) >= 20, np.arange(200) // 20
    result = compare_accuracies(np.ones(200, dtype=bool), reference, documents)
    assert result["difference"] == 10
    assert result["p_mcnemar"] < 0.001 < 0.3 < result["p"]
