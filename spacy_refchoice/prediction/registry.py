"""The classifiers that a config can name. setup.cfg lists their registered names."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from ..classifiers.classifier import Classifier
from ..model_archive import MODEL_DIRECTORY, ModelArchive
from . import agreement_factors, form_factors
from .optional_factors import PROTAGONISM_FACTORS

_KIBRIK_FACTORS = [factor for group in form_factors.PAPER_FACTORS.values() for factor in group]


def _build_estimator(name: str) -> Any:
    # scikit-learn takes most of a second to import, and only fitting needs it.
    from ..classifiers import estimators

    return getattr(estimators, f"build_{name}")()


def make_form_ensemble(shipped: bool = True) -> Classifier:
    """Return the default form classifier: the shipped network, or once refitted, an ensemble."""
    archive = ModelArchive(MODEL_DIRECTORY / "form") if shipped else None
    return Classifier(
        partial(_build_estimator, "form_ensemble"),
        excluded_factors=PROTAGONISM_FACTORS,
        min_count=40,
        archive=archive,
    )


def make_agreement_ensemble(shipped: bool = True) -> Classifier:
    """The default for notional agreement, with the shipped weights until it is fitted again."""
    archive = ModelArchive(MODEL_DIRECTORY / "agreement") if shipped else None
    return Classifier(
        partial(_build_estimator, "agreement_ensemble"), min_count=10, archive=archive
    )


def _make_kibrik_classifier(estimator: str, paper_factors: bool) -> Classifier:
    factors = _KIBRIK_FACTORS if paper_factors else None
    return Classifier(partial(_build_estimator, estimator), factors=factors)


def make_decision_tree(paper_factors: bool = True) -> Classifier:
    return _make_kibrik_classifier("decision_tree", paper_factors)


def make_logistic_regression(paper_factors: bool = True) -> Classifier:
    return _make_kibrik_classifier("logistic_regression", paper_factors)


def make_bagging(paper_factors: bool = True) -> Classifier:
    return _make_kibrik_classifier("bagging", paper_factors)


def make_ada_boost(paper_factors: bool = True) -> Classifier:
    return _make_kibrik_classifier("ada_boost", paper_factors)


def make_extra_trees(paper_factors: bool = True) -> Classifier:
    """The model of Zeldes (2018), for whom a verb class needs 60 cases to count."""
    factors = agreement_factors.PAPER_FACTORS if paper_factors else None
    return Classifier(partial(_build_estimator, "extra_trees"), factors=factors, min_count=60)


def load_classifier(path: str) -> Classifier:
    """A classifier that `refchoice train` saved."""
    return Classifier(None, archive=ModelArchive(Path(path)))


#: Per task, an unfitted classifier for each method that the command line can name.
METHODS: dict[str, dict[str, Callable[[], Classifier]]] = {
    "choice": {
        "tree": make_decision_tree,
        "logistic": make_logistic_regression,
        "bagging": make_bagging,
        "boosting": make_ada_boost,
        "default": partial(make_form_ensemble, shipped=False),
    },
    "notional": {
        "extra-trees": make_extra_trees,
        "default": partial(make_agreement_ensemble, shipped=False),
    },
}
