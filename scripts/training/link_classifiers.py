"""Fits the link classifiers: for split antecedents, bridging and the OntoNotes scheme."""

import random
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import spacy
from sklearn.ensemble import HistGradientBoostingClassifier, VotingClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler
from spacy.tokens import Doc

from spacy_refchoice.classifiers.classifier import Classifier
from spacy_refchoice.classifiers.estimators import build_logistic_regression
from spacy_refchoice.classifiers.vectorizer import FactorValues
from spacy_refchoice.coref import ontonotes, split_antecedents
from spacy_refchoice.coref.bridging_features import BridgingFeatureExtractor
from spacy_refchoice.coref.link_scoring import CLASSES
from spacy_refchoice.coref.neural_resolver import NeuralResolver
from spacy_refchoice.document import Document
from spacy_refchoice.formats.readers import read_docs
from spacy_refchoice.linguistics.phrases import read_phrases
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.pipeline.doc_reader import read_document
from spacy_refchoice.pipeline.factories import make_encoder

from .corpora import read_corpus

#: The features of a candidate link, and whether it is a gold link.
LabeledLink = tuple[FactorValues, bool]
# Fewer than 1 in 250 bridging candidates is a link, so the others are sampled.
_NEGATIVE_SAMPLING_RATE = 0.08
_build_boosting = partial(HistGradientBoostingClassifier, early_stopping=False, random_state=0)
_build_ontonotes_estimator = partial(
    _build_boosting, max_iter=100, max_leaf_nodes=16, learning_rate=0.12, max_features=0.3
)


def _build_bridging_estimator() -> VotingClassifier:
    boosting = _build_boosting(
        max_iter=250, max_leaf_nodes=20, learning_rate=0.05, max_features=0.15, l2_regularization=5
    )
    # No epoch improves the loss by `tol`, so training stops after 12, without a warning.
    network = MLPClassifier((96,), alpha=0.05, tol=10.0, n_iter_no_change=10, random_state=0)
    estimators = [("boosting", boosting), ("network", make_pipeline(MaxAbsScaler(), network))]
    return VotingClassifier(estimators, voting="soft", flatten_transform=False)


def read_gold_bridges(doc: Doc, gold: Document) -> set[tuple[int, int]]:
    """Return the (anaphor, antecedent) chain ids of the `Bridge` attributes of a GUM document."""
    rows = "\n".join(row for row in doc._.ref_conllu.splitlines() if not row.startswith("#"))
    # Brackets open in the order in which mentions are sorted, which pairs entities with chains.
    entities = re.findall(r"\((\w+)", "".join(re.findall(r"Entity=([^|\n]*)", rows)))
    chains = {e: mention.chain for e, mention in zip(entities, gold.mentions or [], strict=True)}
    links = re.findall(r"(\w+)<(\w+)", ",".join(re.findall(r"Bridge=([^|\n]*)", rows)))
    return {(chains[anaphor], chains[antecedent]) for antecedent, anaphor in links}


def read_ontogum(directory: Path, gum: list[Document]) -> list[Document]:
    """Return the OntoGUM version of each document in `gum`, from CoNLL-U or JSON Lines files."""
    paths = [*directory.glob("*.jsonl")] or [directory / f"{gold.name}.conllu" for gold in gum]
    documents = map(read_document, read_docs(spacy.blank("en"), *paths))
    by_name = {document.name: document for document in documents}
    return [by_name[gold.name] for gold in gum]


def iter_ontonotes_links(gold: Document, predicted: Document) -> Iterator[LabeledLink]:
    """A link is correct if OntoGUM has both of its exact spans in one chain."""
    gold_chains = {mention.sort_key: mention.chain for mention in gold.mentions or ()}
    markables = ontonotes.build_markables(predicted)
    chains = [gold_chains.get(markable.mention.sort_key) for markable in markables]
    for anaphor, antecedents in ontonotes.iter_candidates(predicted, markables):
        for antecedent, row in antecedents.items():
            yield row, chains[anaphor] is not None and chains[anaphor] == chains[antecedent]


def iter_member_links(gold: Document) -> Iterator[LabeledLink]:
    phrases = read_phrases(gold)
    for anaphor, candidates in split_antecedents.iter_candidates(gold, phrases):
        members = gold.groups.get(phrases[anaphor].mention.chain, ())
        for candidate, row in candidates.items():
            yield row, phrases[candidate].mention.chain in members


def iter_bridging_links(doc: Doc, gold: Document) -> Iterator[LabeledLink]:
    bridges, phrases, rng = (
        read_gold_bridges(doc, gold),
        read_phrases(gold),
        random.Random(gold.name),
    )
    for anaphor, candidates in BridgingFeatureExtractor(gold, phrases).iter_candidates():
        for candidate, row in candidates.items():
            is_link = (phrases[anaphor].mention.chain, phrases[candidate].mention.chain) in bridges
            if is_link or rng.random() < _NEGATIVE_SAMPLING_RATE:
                yield row, is_link


def fit_link_classifier(classifier: Classifier, links: Iterable[LabeledLink], output: Path) -> None:
    rows, labels = zip(*links)
    classifier.fit(rows, [CLASSES[label] for label in labels])
    classifier.fitted_archive.write(output)


def train_link_classifiers(sources: Path, corpus: Path, models: Path) -> None:
    """Only the OntoNotes classifier depends on the encoder: it learns from predicted chains."""
    docs = list(read_corpus(corpus / "train.spacy"))
    gum = list(map(read_document, docs))
    fit_link_classifier(
        Classifier(build_logistic_regression, min_count=10),
        chain.from_iterable(map(iter_member_links, gum)),
        models / "split_antecedents",
    )
    fit_link_classifier(
        Classifier(_build_bridging_estimator, min_count=100),
        chain.from_iterable(map(iter_bridging_links, docs, gum)),
        models / "bridging",
    )
    nlp, annotator = spacy.blank("en"), Annotator(make_encoder(), NeuralResolver())
    ontogum = read_ontogum(sources / "ontogum", gum)
    predicted = [read_document(nlp(gold.words.text)) for gold in ontogum]
    annotator.annotate_batch(predicted)
    fit_link_classifier(
        Classifier(_build_ontonotes_estimator, min_count=60),
        chain.from_iterable(map(iter_ontonotes_links, ontogum, predicted)),
        models / "ontonotes",
    )
