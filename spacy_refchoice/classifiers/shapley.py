"""Per-factor contributions to a prediction, for any classifier."""

from collections.abc import Callable, Sequence

import numpy as np

from ..math_utils import compute_log_odds
from .classifier import Classifier
from .vectorizer import FactorValues

_MAX_ROWS_PER_CALL = 2048


def compute_shapley_values(
    classifier: Classifier,
    rows: Sequence[FactorValues],
    label: str,
    *,
    get_group: Callable[[str], str] = str,
    permutation_count: int = 4,
) -> tuple[float, list[str], np.ndarray]:
    """Return Shapley values of the log-odds of `label`, relative to the baseline row.

    The baseline row changes into each given row one group at a time, in `permutation_count` fixed
    orders and their reverses. In any order the changes sum to the whole difference, so their means
    do too.
    Returns the baseline log-odds, the group names, and one row of values per given row.
    """
    vectorizer, target = classifier.vectorizer, classifier.classes.index(label)
    groups, group_by_column = np.unique(
        [get_group(name) for name, _ in vectorizer.labels], return_inverse=True
    )
    rng = np.random.default_rng(0)
    ranks = np.array([rng.permutation(len(groups)) for _ in range(permutation_count)])
    ranks = np.concatenate([ranks, len(groups) - 1 - ranks])
    # switched[order, step, column]: whether the column has its own value by that step.
    switched = ranks[:, None, group_by_column] <= np.arange(len(groups))[:, None]
    step_groups = ranks.argsort(axis=1)
    is_in_group = group_by_column[:, None] == np.arange(len(groups))
    baseline = vectorizer.transform([classifier.fitted_archive.meta["typical"]])

    def predict_log_odds(matrix: np.ndarray) -> np.ndarray:
        return compute_log_odds(classifier.predict_matrix(matrix)[:, target].astype(float))

    base = float(predict_log_odds(baseline)[0])
    values = np.zeros((len(rows), len(groups)))
    batch_size = max(1, _MAX_ROWS_PER_CALL // ranks.size)
    for start in range(0, len(rows), batch_size):
        matrix = vectorizer.transform(rows[start : start + batch_size])
        # A step changes nothing if its group already equals the baseline, so it is not scored.
        row, order, step = ((matrix != baseline) @ is_in_group)[:, step_groups].nonzero()
        if not len(row):
            continue
        log_odds = predict_log_odds(np.where(switched[order, step], matrix[row], baseline))
        is_first_step = np.diff(row * len(ranks) + order, prepend=-1) > 0
        changes = log_odds - np.where(is_first_step, base, np.roll(log_odds, 1))
        np.add.at(values, (start + row, step_groups[order, step]), changes / len(ranks))
    return base, groups.tolist(), values
