"""Antecedent probabilities from the link network."""

from collections.abc import Iterator

import numpy as np

from ..encoder.inference import EncoderOutput
from ..encoder.network import FeatureColumn

_BATCH_SIZE = 128
_RECENT_CANDIDATE_COUNT = 256


def rank_antecedents(
    encoder_output: EncoderOutput, order: np.ndarray, attributes: np.ndarray, min_probability: float
) -> Iterator[tuple[float, list[tuple[int, float]]]]:
    """Yield each mention's new-chain probability and its (antecedent, probability) pairs, sorted.

    The candidates are the recent mentions and the latest string matches at any distance, so the
    cost is linear and a chain can still span the text.

    order: For each row of `attributes`, the index of the mention in `encoder_output`.
    """
    if len(order) == 1:
        yield 1.0, []
        return
    for start in range(0, len(order), _BATCH_SIZE):
        end = min(start + _BATCH_SIZE, len(order))
        first = max(0, start - _RECENT_CANDIDATE_COUNT)
        string_matches = attributes[start:end, FeatureColumn.SAME_WORD : FeatureColumn.BAG]
        distant = np.unique(string_matches[(string_matches >= 0) & (string_matches < first)])
        context = np.concatenate([distant, np.arange(first, end)])
        outputs = encoder_output.network.run(
            "links",
            vectors=encoder_output.mention_vectors[order[context]],
            attributes=attributes[context],
            anaphors=np.arange(len(context) - (end - start), len(context)),
        )
        probs = outputs["probs"][:, 1:]
        rows, columns = (probs > min_probability).nonzero()
        ranking = np.argsort(-probs[rows, columns], kind="stable")
        rows, columns = rows[ranking], columns[ranking]
        antecedents = context[outputs["candidates"][rows, columns]]
        ranked: list[list[tuple[int, float]]] = [[] for _ in range(start, end)]
        for row, *link in zip(rows.tolist(), antecedents.tolist(), probs[rows, columns].tolist()):
            ranked[row].append((link[0], link[1]))
        yield from zip(outputs["probs"][:, 0].tolist(), ranked)
