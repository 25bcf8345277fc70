"""Numeric functions that several packages use."""

import numpy as np

_EPSILON = 1e-5


def compute_log_odds(probability: np.ndarray | float) -> np.ndarray:
    probability = np.clip(probability, _EPSILON, 1 - _EPSILON)
    return np.log(probability / (1 - probability))
