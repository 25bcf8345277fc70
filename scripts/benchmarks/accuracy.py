"""The encoder's layers against a gold corpus, from raw text."""

from collections.abc import Callable, Hashable, Iterator, Set
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np
from pandas import DataFrame, cut

from spacy_refchoice.coref.scorer import iter_predicted_links, score_chains
from spacy_refchoice.document import Discourse, Document
from spacy_refchoice.linguistics.phrases import read_phrases
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.prediction.datasets import compute_calibration_error

from .raw_text import annotate_text

DocumentPairs = list[tuple[Document, Document]]


def build_accuracy_tables(
    gold_documents: list[Document], annotator: Annotator
) -> dict[str, DataFrame]:
    pairs = [(gold, annotate_text(gold.words.text, annotator)) for gold in gold_documents]
    chains = score_chains((gold, predicted.mentions or []) for gold, predicted in pairs)
    scores = {
        **chains,
        **compute_syntax_scores(pairs),
        **compute_discourse_scores(pairs),
        **_compute_link_scores(pairs),
    }
    links = DataFrame([row for pair in pairs for row in iter_link_outcomes(*pair)])
    links["sentences back"] = cut(
        links["distance"], [-1, 0, 1, 4, np.inf], labels=["0", "1", "2-4", "5+"]
    )
    tables = {
        "layers": DataFrame({"measure": scores.keys(), "%": [100 * v for v in scores.values()]})
    }
    for name, factor in (("kind", "kind"), ("distance", "sentences back"), ("genre", "genre")):
        counts = (
            links.groupby(factor, observed=True)["outcome"].value_counts().unstack(fill_value=0)
        )
        table = 100 * counts.div(counts.sum(axis=1), axis=0)
        tables[f"errors_by_{name}"] = table.assign(anaphors=counts.sum(axis=1)).reset_index()
    return tables


def compute_f1(gold: Set[Hashable], predicted: Set[Hashable]) -> float:
    return 2 * len(gold & predicted) / max(len(gold) + len(predicted), 1)


def _compute_corpus_f1(
    pairs: DocumentPairs, iter_items: Callable[[Document], Iterator[Hashable]]
) -> float:
    gold, predicted = (
        {(doc_index, i) for doc_index, pair in enumerate(pairs) for i in iter_items(pair[side])}
        for side in (0, 1)
    )
    return compute_f1(gold, predicted)


def compute_syntax_scores(pairs: DocumentPairs) -> dict[str, float]:
    """As F1 over character offsets, since the two sides' tokens may differ."""

    def iter_sentences(document: Document) -> Iterator[Hashable]:
        return compress(
            document.words.starts, document.parse.sentence_starts if document.parse else ()
        )

    def iter_tags(document: Document) -> Iterator[Hashable]:
        return zip(
            document.words.starts,
            document.words.ends,
            document.parse.tags if document.parse else (),
        )

    def iter_arcs(document: Document) -> Iterator[Hashable]:
        assert document.parse is not None
        return zip(
            document.words.starts,
            (document.words.starts[head] for head in document.parse.heads),
            document.parse.deps,
        )

    def iter_mentions(document: Document) -> Iterator[Hashable]:
        return (mention.sort_key for mention in document.mentions or ())

    measures = {
        "sentences": iter_sentences,
        "tags": iter_tags,
        "labelled_arcs": iter_arcs,
        "mentions": iter_mentions,
    }
    return {
        f"{name}_f1": _compute_corpus_f1(pairs, iter_items) for name, iter_items in measures.items()
    }


def compute_discourse_scores(pairs: DocumentPairs) -> dict[str, float]:
    """A unit is named by its first character, so a wrong boundary also costs attachments."""

    def get_units(document: Document) -> list[tuple[int, int, str]]:
        assert document.discourse is not None
        starts = [document.words.starts[word] for word in document.discourse.starts]
        return list(
            zip(
                starts,
                (starts[head] for head in document.discourse.heads),
                document.discourse.relations,
            )
        )

    def link_to_previous(document: Document) -> Document:
        assert document.discourse is not None
        heads = [0, *range(len(document.discourse.starts) - 1)]
        relations = ["elaboration-additional"] * len(heads)
        return replace(document, discourse=Discourse(document.discourse.starts, heads, relations))

    baseline = [(gold, link_to_previous(predicted)) for gold, predicted in pairs]
    return {
        "unit_starts_f1": _compute_corpus_f1(
            pairs, lambda document: (unit[0] for unit in get_units(document))
        ),
        "unit_heads_f1": _compute_corpus_f1(
            pairs, lambda document: (unit[:2] for unit in get_units(document))
        ),
        "unit_heads_f1_of_previous": _compute_corpus_f1(
            baseline, lambda document: (unit[:2] for unit in get_units(document))
        ),
        "unit_relations_f1": _compute_corpus_f1(
            pairs, lambda document: (unit[::2] for unit in get_units(document))
        ),
        "unit_relations_f1_of_commonest": _compute_corpus_f1(
            baseline, lambda document: (unit[::2] for unit in get_units(document))
        ),
    }


def _compute_link_scores(pairs: DocumentPairs) -> dict[str, float]:
    _, is_correct, confidence = zip(
        *(
            link
            for gold, predicted in pairs
            for link in iter_predicted_links(gold, predicted.mentions or [])
        )
    )
    return {
        "link_precision": float(np.mean(is_correct)),
        "link_confidence": float(np.mean(confidence)),
        "link_calibration_error": compute_calibration_error(
            np.array(is_correct), np.array(confidence)
        ),
    }


def iter_link_outcomes(gold: Document, predicted: Document) -> Iterator[dict[str, object]]:
    """For each gold anaphor: what kind it is, and whether its link is right, wrong or missed."""
    assert gold.parse is not None
    links = {
        name: is_correct
        for name, is_correct, _ in iter_predicted_links(gold, predicted.mentions or [])
    }
    phrases, sentences = read_phrases(gold), gold.parse.sentences
    for previous, i in (pair for chain in gold.get_chains() for pair in pairwise(chain)):
        phrase = phrases[i]
        kind = phrase.kind.value
        if phrase.pronoun:
            kind = "third-person pronoun" if phrase.person == 3 else "other pronoun"
        yield {
            "kind": kind,
            "distance": sentences[phrase.mention.start]
            - sentences[phrases[previous].mention.start],
            "genre": gold.genre,
            "outcome": {True: "right", False: "wrong", None: "missed"}[links.get(i)],
        }
