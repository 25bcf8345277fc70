"""Trains the mention-pair baseline."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from spacy_refchoice.baselines.candidates import CandidateSet
from spacy_refchoice.baselines.mention_pair import CLASSES
from spacy_refchoice.baselines.pair_features import PairFeatureExtractor
from spacy_refchoice.classifiers.classifier import Classifier
from spacy_refchoice.classifiers.estimators import build_decision_tree, build_logistic_regression
from spacy_refchoice.document import Document
from spacy_refchoice.prediction.datasets import Dataset


def build_pair_dataset(documents: Iterable[Document]) -> Dataset:
    """A mention's closest antecedent is a positive, and each candidate in between a negative.

    Unlike in Soon et al., a mention with no antecedent gives negatives too. GUM has so many that
    a model which never sees them links nearly every mention.
    """
    dataset = Dataset()
    for doc_index, document in enumerate(documents):
        candidate_set = CandidateSet(document, document.mentions or [])
        pairs = PairFeatureExtractor(candidate_set)
        for anaphor, earlier in pairs.iter_candidates():
            for antecedent in earlier:
                same = candidate_set.get_chain_id(anaphor) == candidate_set.get_chain_id(antecedent)
                dataset.rows.append(pairs.extract_features(anaphor, antecedent))
                dataset.labels.append(CLASSES[same])
                dataset.documents.append(doc_index)
                if same:
                    break
    return dataset


def train_pair_models(documents: list[Document], output: Path) -> None:
    # Every other document is plenty for so few features, and halves the memory.
    dataset = build_pair_dataset(documents[::2])
    estimators: dict[str, Callable] = {
        "logistic": build_logistic_regression,
        "tree": partial(build_decision_tree, min_leaf=60),
    }
    for name, estimator in estimators.items():
        classifier = Classifier(estimator, min_count=300)
        classifier.fit(dataset.rows, dataset.labels)
        classifier.fitted_archive.write(output / f"pair_{name}")
