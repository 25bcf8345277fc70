"""Scores and calibrates a network on gold documents."""

from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression

from spacy_refchoice.coref.neural_resolver import NeuralResolver
from spacy_refchoice.coref.scorer import iter_predicted_links, score_chains
from spacy_refchoice.document import Document, Mention
from spacy_refchoice.encoder.inference import encode_documents
from spacy_refchoice.encoder.network import Network
from spacy_refchoice.math_utils import compute_log_odds


def measure_conll_f1(network: Network, gold: list[Document]) -> float:
    return 100 * score_chains(zip(gold, _predict_mentions(network, gold)))["conll_f1"]


def fit_calibration(network: Network, gold: list[Document]) -> tuple[float, float]:
    """Fit Platt scaling to the links of `network`, which must be uncalibrated."""
    pairs = zip(gold, _predict_mentions(network, gold))
    links = [link for pair in pairs for link in iter_predicted_links(*pair)]
    is_correct = [is_correct for _, is_correct, _ in links]
    if len(set(is_correct)) < 2:
        return network.calibration
    scores = compute_log_odds(np.array([[confidence] for *_, confidence in links]))
    regression = LogisticRegression().fit(scores, is_correct)
    return round(regression.coef_.item(), 3), round(regression.intercept_.item(), 3)


def _predict_mentions(network: Network, gold: list[Document]) -> Iterator[list[Mention]]:
    documents = [Document(document.words) for document in gold]
    return map(NeuralResolver(), documents, encode_documents(documents, network))
