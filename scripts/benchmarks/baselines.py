"""Benchmarks that compare the classic methods with the neural ones."""

import re
import time
from collections import Counter

from pandas import DataFrame
from spacy.tokens import Doc
from spacy.util import registry

from spacy_refchoice.baselines.candidates import CandidateSet
from spacy_refchoice.baselines.centering import iter_centering_states
from spacy_refchoice.baselines.cue_phrases import parse_cue_phrase_discourse
from spacy_refchoice.cli.pipeline_loader import RESOLVERS
from spacy_refchoice.coref.scorer import score_chains
from spacy_refchoice.document import Document
from spacy_refchoice.encoder.discourse_parser import predict_discourse
from spacy_refchoice.encoder.network import Network
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.pipeline.doc_reader import read_document

from .accuracy import compute_discourse_scores, iter_link_outcomes
from .raw_text import annotate_text

_PRONOUNS_ONLY = ("nearest", "hobbs", "centering", "lappin-leass")


def build_baseline_tables(docs: list[Doc], network: Network) -> dict[str, DataFrame]:
    gold_documents = [read_document(doc) for doc in docs]
    coherence = []
    for name, parser in (
        ("neural", predict_discourse),
        ("cue phrases", parse_cue_phrase_discourse),
    ):
        pairs = [
            (g, annotate_text(g.words.text, Annotator(network, None, parser)))
            for g in gold_documents
        ]
        coherence.append(
            {"method": name} | {k: 100 * v for k, v in compute_discourse_scores(pairs).items()}
        )
    return {
        "resolvers": build_resolver_table(gold_documents, network),
        "coherence": DataFrame(coherence),
        "centering": _build_centering_table(docs, gold_documents),
    }


def build_resolver_table(gold_documents: list[Document], network: Network) -> DataFrame:
    rows, word_count = [], sum(len(gold.words) for gold in gold_documents)
    for name, registered in RESOLVERS.items():
        annotator = Annotator(network, registry.get("misc", f"refchoice.{registered}.v1")())
        start = time.process_time()
        pairs = [(gold, annotate_text(gold.words.text, annotator)) for gold in gold_documents]
        rate = round(word_count / (time.process_time() - start))
        links = (link for pair in pairs for link in iter_link_outcomes(*pair))
        is_correct = [
            link["outcome"] == "right" for link in links if link["kind"] == "third-person pronoun"
        ]
        conll = (
            100
            * score_chains((gold, predicted.mentions or []) for gold, predicted in pairs)[
                "conll_f1"
            ]
        )
        rows.append(
            (
                name,
                100 * sum(is_correct) / len(is_correct),
                None if name in _PRONOUNS_ONLY else conll,
                rate,
            )
        )
    return DataFrame(
        rows, columns=["resolver", "pronouns correct, %", "CoNLL F1", "words per CPU-second"]
    )


def _build_centering_table(docs: list[Doc], gold_documents: list[Document]) -> DataFrame:
    """Compare the transitions computed from gold chains with GUM's annotated transitions."""
    expected, actual = [], []
    for doc, gold in zip(docs, gold_documents):
        expected += re.findall(r"^# transition = (.+)$", doc._.ref_conllu, re.MULTILINE)
        actual += [
            state.transition
            for state in iter_centering_states(CandidateSet(gold, gold.mentions or []))
        ]
    match_count = sum(left == right for left, right in zip(expected, actual, strict=True))
    rows = [("centering", match_count), ("majority class", max(Counter(expected).values()))]
    return DataFrame(
        [(name, 100 * count / len(expected)) for name, count in rows],
        columns=["method", "agreement, %"],
    )
