"""The clarity scorer: one logistic regression for pronouns, and one for demonstratives."""

import math
from collections.abc import Mapping
from functools import cache

from ...model_archive import MODEL_DIRECTORY, ModelArchive

#: The name of the constant term among the weights.
INTERCEPT = "intercept"
#: Per kind of word ("pronoun" or "demonstrative"), the weight of each feature.
Weights = dict[str, dict[str, float]]


@cache
def load_weights() -> Weights:
    return ModelArchive.load(MODEL_DIRECTORY / "clarity").meta["weights"]


def compute_score(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    log_odds = weights[INTERCEPT] + sum(weights[name] * value for name, value in features.items())
    return round(1 / (1 + math.exp(-log_odds)), 3)
