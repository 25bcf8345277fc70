"""Calibrates the confidence of a path of links, as the probability of a correct replacement."""

import math

from ..linguistics.phrases import Phrase
from ..math_utils import compute_log_odds
from .edits import EditContext

#: Platt scaling's slope and intercept per anaphor type, from GUM dev:
#: `python -m scripts.benchmarks rewriting corpus metrics --split dev` prints them.
CALIBRATION = {
    "gendered_pronoun": (0.99, 1.59),
    "other_pronoun": (1.06, 0.43),
    "description": (1.04, 0.63),
}
# The groups that `resolve` accepts are too rare in GUM to fit a slope and an intercept.
_GROUP_PRECISION = 0.9
_MAX_CONFIDENCE = 0.98


def calibrate_confidence(
    context: EditContext, anaphor: Phrase, path_confidence: float, *, is_group: bool = False
) -> float:
    """Return the probability that the path is correct. Given chains need no calibration."""
    if not context.document.predicted:
        return path_confidence
    if is_group:
        return round(_GROUP_PRECISION * path_confidence, 4)
    slope, intercept = CALIBRATION[get_anaphor_type(anaphor)]
    log_odds = compute_log_odds(_MAX_CONFIDENCE * path_confidence)
    return round(1 / (1 + math.exp(-slope * log_odds - intercept)), 4)


def get_anaphor_type(anaphor: Phrase) -> str:
    if not anaphor.pronoun:
        return "description"
    return "gendered_pronoun" if anaphor.gender else "other_pronoun"
