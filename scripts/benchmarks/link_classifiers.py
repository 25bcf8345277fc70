"""Benchmarks of the OntoNotes scheme, split antecedents and bridging."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from pathlib import Path

from pandas import DataFrame
from spacy.tokens import Doc

from spacy_refchoice.coref.bridging import find_bridges
from spacy_refchoice.coref.link_scoring import load_link_classifier
from spacy_refchoice.coref.scorer import compute_chain_scores
from spacy_refchoice.document import Document
from spacy_refchoice.linguistics.phrases import read_phrases
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.pipeline.doc_reader import read_document

from ..training.link_classifiers import read_gold_bridges, read_ontogum
from .raw_text import annotate_text


def build_link_tables(docs: list[Doc], sources: Path, annotator: Annotator) -> dict[str, DataFrame]:
    gum = list(map(read_document, docs))
    predicted = [annotate_text(gold.words.text, annotator) for gold in gum]
    ontogum = read_ontogum(sources / "ontogum", gum)
    return {
        "schemes": _build_scheme_table(ontogum, predicted, annotator),
        "split_antecedents": _build_group_table(gum, predicted),
        "bridging": _build_bridging_table(docs, gum),
    }


def _build_scheme_table(
    ontogum: list[Document], predicted: list[Document], annotator: Annotator
) -> DataFrame:
    """Score the chains of both schemes against OntoGUM, by exact span."""
    converted = [replace(document) for document in predicted]
    replace(annotator, scheme="ontonotes").annotate_batch(converted)
    rows = []
    for scheme, documents in (("gum", predicted), ("ontonotes", converted)):
        pairs = ((gold, document.mentions or []) for gold, document in zip(ontogum, documents))
        rows.append((scheme, *(100 * compute_chain_scores(pairs, exact=True)[-1])))
    return DataFrame(rows, columns=["scheme", "precision", "recall", "CoNLL F1"])


def _build_group_table(gum: list[Document], predicted: list[Document]) -> DataFrame:
    """An anaphor is a group's first mention. A member is the gold chain of its latest mention."""
    expected, actual = (
        {
            (doc_index, *link)
            for doc_index, pair in enumerate(zip(gum, documents))
            for link in _iter_member_links(*pair)
        }
        for documents in (gum, predicted)
    )
    return _build_score_table(
        {
            "anaphors": ({link[:2] for link in expected}, {link[:2] for link in actual}),
            "anaphor-member links": (expected, actual),
        }
    )


def _iter_member_links(gold: Document, document: Document) -> Iterator[tuple[Hashable, Hashable]]:
    gold_chains = {mention.sort_key: mention.chain for mention in gold.mentions or ()}
    mentions = document.mentions or []
    for chain, members in document.groups.items():
        anaphor = next(mention for mention in mentions if mention.chain == chain)
        for member in members:
            spans = [mention.sort_key for mention in mentions if mention.chain == member]
            span = max((span for span in spans if span < anaphor.sort_key), default=spans[0])
            yield anaphor.sort_key, gold_chains.get(span, span)


def _build_bridging_table(docs: list[Doc], gum: list[Document]) -> DataFrame:
    """Score on gold chains and parses. A link is a pair of chains."""
    classifier, expected, actual = load_link_classifier("bridging"), set(), set()
    for doc_index, (doc, gold) in enumerate(zip(docs, gum)):
        expected |= {(doc_index, *link) for link in read_gold_bridges(doc, gold)}
        phrases = read_phrases(gold)
        chains = [phrase.mention.chain for phrase in phrases]
        links = find_bridges(gold, phrases, classifier)
        actual |= {(doc_index, chains[link.anaphor], chains[link.antecedent]) for link in links}
    return _build_score_table({"links, gold chains": (expected, actual)})


def _build_score_table(links: dict[str, tuple[set, set]]) -> DataFrame:
    """Return a row of scores for each named pair of gold and predicted sets."""
    rows = []
    for name, (expected, actual) in links.items():
        sizes = len(actual), len(expected), (len(actual) + len(expected)) / 2
        scores = (100 * len(expected & actual) / max(size, 1) for size in sizes)
        rows.append((name, len(expected), *scores))
    return DataFrame(rows, columns=["measure", "gold count", "precision", "recall", "F1"])
