"""The classifiers of the notional agreement study."""

from functools import partial
from typing import Any

import numpy as np
from pandas import DataFrame, Series, crosstab
from sklearn.base import clone
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split

from ..classifiers.classifier import Classifier
from ..classifiers.vectorizer import FactorVectorizer
from ..prediction.agreement import NOTIONAL, STRICT
from ..prediction.agreement_factors import PAPER_FACTORS
from ..prediction.datasets import Dataset, Task
from ..prediction.registry import METHODS
from . import plots
from .cross_validation import Folds, Run
from .report import Report
from .statistics import bootstrap_score, compare_accuracies, estimate_rate

CLASSES = [STRICT, NOTIONAL]
MIN_CLASS_SIZE = 10


def add_notional_models(report: Report, dataset: Dataset, folds: Folds) -> np.ndarray:
    """Add the tables, and return the default model's out-of-fold probabilities of `NOTIONAL`."""
    fold_count = folds.assign_folds(dataset).max() + 1
    trees = _add_paper_model(report, dataset)
    no_verbs = [factor for factor in PAPER_FACTORS if not factor.endswith("verb_class")]
    classifiers = {
        "extra trees": trees,
        "extra trees without VerbNet": Classifier(
            trees.make_estimator, factors=no_verbs, min_count=trees.min_count
        ),
        "default": METHODS[Task.NOTIONAL]["default"](),
    }
    runs = {name: Run(classifier, dataset, CLASSES) for name, classifier in classifiers.items()}
    probs = {name: values[:, 1] for name, values in folds.predict(runs).items()}
    report.add_section(
        "Cross-validation, and what VerbNet adds",
        f"{fold_count} folds, in percent. The difference in accuracy is from extra trees, on the"
        " same cases. p is the larger of a t-test clustered by document and McNemar's test.",
    )
    report.add_table("methods", build_method_table(dataset, probs))
    return probs["default"]


def build_method_table(dataset: Dataset, probs: dict[str, np.ndarray]) -> DataFrame:
    """Return the scores of the majority baseline and of each method, compared with the first."""
    gold = np.array(dataset.labels) == NOTIONAL
    reference_name, reference_probs = next(iter(probs.items()))
    rows = []
    for name, values in {"baseline": np.full(len(gold), gold.mean()), **probs}.items():
        is_correct = (values > 0.5) == gold
        precision = bootstrap_score(partial(_score_ranking, gold, values), dataset.documents)
        row = {"method": name} | estimate_rate(is_correct, dataset.documents).to_columns("accuracy")
        row |= precision.to_columns("average_precision")
        if name != reference_name:
            row |= compare_accuracies(
                is_correct, (reference_probs > 0.5) == gold, dataset.documents
            )
        rows.append(row)
    return DataFrame(rows)


def _score_ranking(gold: np.ndarray, probs: np.ndarray, rows: np.ndarray) -> float:
    return average_precision_score(gold[rows], probs[rows]) if gold[rows].any() else 0.0


def _add_paper_model(report: Report, dataset: Dataset) -> Classifier:
    """Run the paper's split and grid search. Return a classifier with the best settings."""
    strata = Series(
        [f"{row['text_genre']} {label}" for row, label in zip(dataset.rows, dataset.labels)]
    )
    # A genre too small to be split is stratified by agreement alone.
    strata = strata.where(
        strata.map(strata.value_counts()) >= MIN_CLASS_SIZE, Series(dataset.labels)
    )
    if strata.value_counts().min() < 2:
        strata = Series(dataset.labels)
    parts = train_test_split(range(len(dataset)), test_size=0.1, stratify=strata, random_state=0)
    train, test = map(dataset.select, parts)
    classifier = METHODS[Task.NOTIONAL]["extra-trees"]()
    search, vectorizer = classifier.fit_estimator(train.rows, train.labels)
    prediction = search.predict(vectorizer.transform(test.rows))
    accuracy, low, high = estimate_rate(prediction == test.labels, test.documents)
    report.add_section(
        "The paper's model on a stratified tenth",
        f"300 extra trees with {search.best_params_}, chosen in five folds:"
        f" {accuracy:.1%} ({low:.1%} to {high:.1%}) correct on {len(test)} cases.",
    )
    confusion = crosstab(np.array(test.labels), prediction).reindex(
        index=CLASSES, columns=CLASSES, fill_value=0
    )
    confusion = confusion.add_prefix("predicted ").rename_axis(index="actual", columns=None)
    report.add_table("confusion", confusion.reset_index())
    _add_importances(report, search.best_estimator_, vectorizer)
    classifier.make_estimator = partial(clone, search.best_estimator_)
    return classifier


def _add_importances(report: Report, forest: Any, vectorizer: FactorVectorizer) -> None:
    per_tree = DataFrame([tree.feature_importances_ for tree in forest.estimators_])
    fractions = per_tree.T.groupby([factor for factor, _ in vectorizer.labels]).sum().T
    report.add_section(
        "Importances", "Gini importance, with its standard deviation over the trees."
    )
    report.add_figure(
        "importances",
        plots.plot_bars(fractions.mean(), "importance", fractions.std()),
        "Importance of each factor",
    )
    importances = DataFrame({"importance": fractions.mean(), "deviation": fractions.std()})
    report.add_table("importances", importances.rename_axis("factor").reset_index())
