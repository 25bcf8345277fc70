"""The default resolver: chains from the link network's probabilities."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import partial

from ..document import Document, Mention
from ..document.nesting import select_mentions
from ..encoder.inference import EncoderOutput
from .candidates import Candidate, build_candidates
from .decoder import ChainDecoder

_MAX_PROBABILITY = 0.9999
_MIN_SINGLETON_PROBABILITY = 0.5


@dataclass(frozen=True, kw_only=True)
class NeuralResolver:
    """Links each mention to the chain that its antecedents make most probable.

    threshold: The minimum confidence of a link, which must also be the likeliest option.
    min_probability: A less probable chain is neither linked to nor reported as a rival.
    """

    threshold: float = 0.0
    min_probability: float = 0.02

    def __post_init__(self) -> None:
        if isinstance(self.threshold, str) or not 0 <= self.threshold <= 1:
            raise ValueError(f"threshold must be a number from 0 to 1, not {self.threshold!r}")

    def __call__(self, document: Document, encoder_output: EncoderOutput) -> list[Mention]:
        # Several improbable antecedents can add up to a probable chain.
        candidates = build_candidates(document, encoder_output, self.min_probability / 4)
        calibrate = partial(_calibrate_probability, *encoder_output.network.calibration)
        ChainDecoder(
            document,
            encoder_output.parse,
            candidates,
            threshold=self.threshold,
            min_probability=self.min_probability,
            calibrate=calibrate,
        ).decode()
        return _prune_mentions(candidates)


def _calibrate_probability(slope: float, intercept: float, probability: float) -> float:
    odds = min(probability, _MAX_PROBABILITY) / max(1 - probability, 1 - _MAX_PROBABILITY)
    return round(1 / (1 + odds**-slope * math.exp(-intercept)), 4)


def _prune_mentions(candidates: list[Candidate]) -> list[Mention]:
    """Drop the improbable singletons, and reindex the antecedents."""
    mentions = [candidate.phrase.mention for candidate in candidates]
    sizes = Counter(mention.chain for mention in mentions)
    kept = [
        index
        for index, candidate in enumerate(candidates)
        if candidate.probability > _MIN_SINGLETON_PROBABILITY or sizes[mentions[index].chain] > 1
    ]
    return select_mentions(mentions, kept)
