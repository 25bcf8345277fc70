import numpy as np
import pytest

from spacy_refchoice import Classifier
from spacy_refchoice.classifiers.vectorizer import IndexVectorizer
from spacy_refchoice.linguistics.phrases import CHOICES

pytestmark = pytest.mark.extras


def test_exported_networks_match_and_learn():
    from scripts.training.form import trainer

    factors = [
        {"distance": distance, "role": role, "text_genre": "news"}
        for distance, role in ((1, "subject"), (9, "subject"), (9, "unseen"))
    ]
    vectorizer = IndexVectorizer(["distance"], {"role": ["subject"], "text_genre": ["news"]})
    rows = trainer.encode_rows(zip(factors, CHOICES), vectorizer)
    data = trainer.TrainingData(vectorizer, factors[0], *[rows] * 5)
    settings = trainer.Hyperparameters(epochs=100, labeled_batch_size=6)
    networks = [trainer.fit_network(data, settings, seed) for seed in range(2)]
    archive = trainer.create_archive([network.export_onnx() for network in networks], data)
    probs = Classifier(None, archive=archive).predict_proba(factors, CHOICES)
    expected = np.mean([net(rows.matrix).softmax(dim=1).tolist() for net in networks], axis=0)
    np.testing.assert_allclose(probs, expected, atol=2e-3)
    assert probs.argmax(axis=1).tolist() == [0, 1, 2]
