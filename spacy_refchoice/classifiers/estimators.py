"""The scikit-learn estimators behind the registered classifiers."""

from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    VotingClassifier,
)
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedShuffleSplit
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from sklearn.tree import DecisionTreeClassifier


def build_decision_tree(max_depth: int | None = None, min_leaf: int = 25) -> DecisionTreeClassifier:
    """CART with C4.5's criterion. scikit-learn has no C4.5."""
    return DecisionTreeClassifier(
        criterion="entropy", max_depth=max_depth, min_samples_leaf=min_leaf, random_state=0
    )


def build_logistic_regression(inverse_regularization: float = 1.0) -> Pipeline:
    return make_pipeline(
        MaxAbsScaler(), LogisticRegression(C=inverse_regularization, max_iter=2000)
    )


def build_bagging() -> BaggingClassifier:
    return BaggingClassifier(build_decision_tree(min_leaf=8), n_estimators=25, random_state=0)


def build_ada_boost() -> CalibratedClassifierCV:
    """AdaBoost's raw probabilities are nearly uniform, so 15% of the rows calibrate them."""
    tree = build_decision_tree(max_depth=4, min_leaf=5)
    boosted = AdaBoostClassifier(tree, n_estimators=50, learning_rate=0.5, random_state=0)
    return CalibratedClassifierCV(
        boosted, cv=StratifiedShuffleSplit(1, test_size=0.15, random_state=0)
    )


def build_extra_trees() -> GridSearchCV:
    trees = ExtraTreesClassifier(n_estimators=300, random_state=0)
    return GridSearchCV(trees, {"max_depth": [None, 10], "max_features": ["sqrt", "log2"]}, cv=5)


def build_form_ensemble() -> VotingClassifier:
    return _build_voting_classifier(
        _build_gradient_boosting(tree_count=120, leaf_count=24),
        _build_mlp(seed=0),
        _build_mlp(seed=1),
    )


def build_agreement_ensemble() -> VotingClassifier:
    trees = ExtraTreesClassifier(40, min_samples_leaf=3, max_leaf_nodes=400, random_state=0)
    return _build_voting_classifier(trees, build_logistic_regression(0.2))


def _build_voting_classifier(*estimators: object) -> VotingClassifier:
    named = [(f"voter{i}", estimator) for i, estimator in enumerate(estimators)]
    return VotingClassifier(named, voting="soft", flatten_transform=False)


def _build_gradient_boosting(*, tree_count: int, leaf_count: int) -> HistGradientBoostingClassifier:
    return HistGradientBoostingClassifier(
        max_iter=tree_count,
        max_leaf_nodes=leaf_count,
        learning_rate=0.08,
        max_features=0.25,
        early_stopping=False,
        random_state=0,
    )


def _build_mlp(*, seed: int) -> Pipeline:
    # No epoch gains as much as `tol`, so there are always six, and no warning that there were few.
    network = MLPClassifier((192,), alpha=0.1, tol=10.0, n_iter_no_change=4, random_state=seed)
    return make_pipeline(MaxAbsScaler(), network)
