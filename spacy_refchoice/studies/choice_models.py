"""The classifiers of the choice study: Tables 5 to 8 of Kibrik et al. (2016)."""

from collections import Counter
from itertools import combinations

import numpy as np
from pandas import DataFrame, crosstab
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.tree import export_text
from statsmodels.stats.multitest import multipletests

from ..classifiers.classifier import Classifier
from ..classifiers.estimators import build_decision_tree, build_form_ensemble
from ..linguistics.phrases import CHOICES, Form
from ..prediction.datasets import Dataset, Task
from ..prediction.form import FULL, apply_binding
from ..prediction.form_factors import PAPER_FACTORS
from ..prediction.registry import METHODS
from .cross_validation import Folds, Run
from .report import Report
from .statistics import bootstrap_score, compare_accuracies, compute_mcnemar_p, estimate_rate

_TWO_WAY_CLASSES = (Form.PRONOUN.value, FULL)
_THREE_WAY_CLASSES = tuple(form.value for form in CHOICES)
_SMALL_CORPUS_CASES = 5000
_DISTANCES = list(PAPER_FACTORS["distance"])
_NON_DISTANCE_FACTORS = [
    f for group, factors in PAPER_FACTORS.items() if group != "distance" for f in factors
]


def _exclude_factors(*suffixes: str) -> list[str]:
    return [
        factor for factor in _NON_DISTANCE_FACTORS + _DISTANCES if not factor.endswith(suffixes)
    ]


_ABLATIONS = {
    "all factors": _exclude_factors(),
    "without animacy": _exclude_factors("animacy"),
    "without protagonism": _exclude_factors("protagonism_max", "protagonism_all"),
    "without the anaphor's role": _exclude_factors("anaphor_role"),
    "without the antecedent's role": _exclude_factors("antecedent_role"),
    "without either role": _exclude_factors("role"),
    "without the antecedent's form": _exclude_factors("antecedent_form"),
    "no distances": _NON_DISTANCE_FACTORS,
    "no distances but in markables": [*_NON_DISTANCE_FACTORS, "distance_markables"],
    "no distances but in words and paragraphs": [
        *_NON_DISTANCE_FACTORS,
        "distance_words",
        "distance_paragraphs",
    ],
    "no distances but rhetorical, in words and in sentences": [
        *_NON_DISTANCE_FACTORS,
        *("distance_rhetorical", "distance_words", "distance_sentences"),
    ],
    "distances only": _DISTANCES,
}


def add_choice_models(report: Report, dataset: Dataset, folds: Folds) -> np.ndarray:
    """Add the tables, and return the default model's out-of-fold probabilities of `CHOICES`."""
    two_way, methods = dataset.to_two_way(), METHODS[Task.CHOICE]
    runs = {}
    for name, make_classifier in methods.items():
        runs["three-way", name] = Run(make_classifier(), dataset, _THREE_WAY_CLASSES)
        if name != "default":
            runs["two-way", name] = Run(make_classifier(), two_way, _TWO_WAY_CLASSES)
    if len(dataset) < _SMALL_CORPUS_CASES:
        runs["three-way", "default"].classifier.make_estimator = _build_small_form_ensemble
    for name, factors in _ABLATIONS.items():
        classifier = Classifier(_build_ablation_estimator, factors=factors)
        runs["ablation", name] = Run(classifier, two_way, _TWO_WAY_CLASSES)
    probs = folds.predict(runs)
    default_probs = apply_binding(probs["three-way", "default"], dataset.rows)
    probs["two-way", "default"] = np.column_stack([default_probs[:, 0], 1 - default_probs[:, 0]])

    def select_labels(group: str, classes: tuple[str, ...]) -> dict[str, np.ndarray]:
        selected = {name: values for (key, name), values in probs.items() if key == group}
        return {name: np.array(classes)[values.argmax(axis=1)] for name, values in selected.items()}

    _add_two_way(report, two_way, select_labels("two-way", _TWO_WAY_CLASSES), folds)
    _add_ablations(report, two_way, select_labels("ablation", _TWO_WAY_CLASSES))
    report.add_section("Pronoun, name or description (Table 8)", "Accuracy in percent.")
    predictions = _add_baseline(dataset, select_labels("three-way", _THREE_WAY_CLASSES))
    rows = [{"method": name, **_score_accuracy(dataset, p)} for name, p in predictions.items()]
    report.add_table("table8_three_way", DataFrame(rows))
    _add_rules(report, two_way)
    return default_probs


def _build_ablation_estimator() -> HistGradientBoostingClassifier:
    """Table 7 needs 120 fits, and this takes a fifth of AdaBoost's time."""
    return HistGradientBoostingClassifier(
        max_iter=25, max_leaf_nodes=8, learning_rate=0.25, max_bins=31, early_stopping=False
    )


def _build_small_form_ensemble() -> VotingClassifier:
    """A small corpus gains nothing from the full trees, which take six times as long."""
    ensemble = build_form_ensemble()
    boosting = ensemble.estimators[0][1]
    boosting.set_params(max_iter=50, max_leaf_nodes=10, learning_rate=0.16, max_bins=31)
    return ensemble


def _add_baseline(dataset: Dataset, predictions: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    [(majority, _)] = Counter(dataset.labels).most_common(1)
    return {"baseline": np.full(len(dataset), majority), **predictions}


def _score_accuracy(dataset: Dataset, prediction: np.ndarray) -> dict[str, float]:
    return estimate_rate(prediction == dataset.labels, dataset.documents).to_columns("accuracy")


def _score_class(dataset: Dataset, prediction: np.ndarray, label: str) -> dict[str, float]:
    is_true, is_found = np.array(dataset.labels) == label, prediction == label
    documents = np.array(dataset.documents)
    hits, totals = 2 * (is_true & is_found), is_true.astype(int) + is_found
    estimates = {
        "precision": estimate_rate(is_true[is_found], documents[is_found]),
        "recall": estimate_rate(is_found[is_true], documents[is_true]),
        "f1": bootstrap_score(
            lambda rows: hits[rows].sum() / max(totals[rows].sum(), 1), documents
        ),
    }
    return {
        column: value
        for name, estimate in estimates.items()
        for column, value in estimate.to_columns(f"{label}_{name}").items()
    }


def _add_two_way(
    report: Report, dataset: Dataset, predictions: dict[str, np.ndarray], folds: Folds
) -> None:
    gold, predictions = np.array(dataset.labels), _add_baseline(dataset, predictions)
    rows = [
        {"method": name, **_score_accuracy(dataset, prediction)}
        | _score_class(dataset, prediction, Form.PRONOUN.value)
        | _score_class(dataset, prediction, FULL)
        for name, prediction in predictions.items()
    ]
    grouping = "by document" if folds.by_document else "by anaphor"
    report.add_section(
        "Pronoun or full phrase (Table 5)",
        f"Cross-validation in {folds.assign_folds(dataset).max() + 1} folds {grouping}, in percent."
        " The paper's four methods use its factors, with CART in place of C4.5. The default uses"
        " all factors but protagonism.",
    )
    report.add_table("table5_two_way", DataFrame(rows))
    report.add_section("McNemar's test for each pair of methods")
    tests = [
        (a, b, compute_mcnemar_p(predictions[a] == gold, predictions[b] == gold))
        for a, b in combinations(predictions, 2)
    ]
    report.add_table("mcnemar", DataFrame(tests, columns=["method", "other method", "p"]))
    report.add_section("Boosting's confusion matrix (Table 6)")
    confusion = crosstab(gold, predictions["boosting"]).add_prefix("predicted ")
    report.add_table(
        "table6_confusion", confusion.rename_axis(index="original", columns=None).reset_index()
    )


def _add_ablations(report: Report, dataset: Dataset, predictions: dict[str, np.ndarray]) -> None:
    reference_is_correct = predictions["all factors"] == dataset.labels
    rows = [{"factors": name, **_score_accuracy(dataset, p)} for name, p in predictions.items()]
    for row, prediction in list(zip(rows, predictions.values()))[1:]:
        is_correct = prediction == dataset.labels
        row |= compare_accuracies(is_correct, reference_is_correct, dataset.documents)
    table = DataFrame(rows)
    table.loc[1:, "p_holm"] = multipletests(table.loc[1:, "p"], method="holm")[1]
    report.add_section(
        "What each factor adds (Table 7)",
        "Gradient boosting, pronoun or full phrase. Each row is"
        " compared with the first on the same cases. p is the larger of a t-test clustered by"
        " document and McNemar's test, and p_holm adjusts it for the number of rows.",
    )
    report.add_table("table7_factors", table)


def _add_rules(report: Report, dataset: Dataset) -> None:
    vectorizer = METHODS[Task.CHOICE]["tree"]().fit_vectorizer(dataset.rows, dataset.labels)
    tree = build_decision_tree(max_depth=4, min_leaf=max(2, len(dataset) // 200))
    tree.fit(vectorizer.transform(dataset.rows, scaled=False), dataset.labels)
    rules = export_text(tree, feature_names=vectorizer.names, show_weights=True, decimals=3)
    report.add_section(
        "The top of a decision tree", "Each leaf counts its full phrases, then its pronouns."
    )
    report.add_listing(
        rules.replace("' <= 0.500", "': no").replace("' >  0.500", "': yes").replace(".000", "")
    )
