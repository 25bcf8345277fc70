"""Measures whether self-contained chunks help BM25 to find the mentions of a named entity."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import cycle
from time import process_time
from timeit import repeat

import bm25s
import numpy as np
from pandas import DataFrame
from spacy.language import Language
from spacy.tokens import Doc

from spacy_refchoice.editing.chunks import split_into_chunks
from spacy_refchoice.editing.messages import resolve_messages

_MAX_CHARACTERS = 500
_RESULT_COUNT = 20
_ROLES = ("user", "assistant")


def build_retrieval_table(doc_pairs: Iterable[tuple[Doc, Doc]]) -> DataFrame:
    """doc_pairs: Each text annotated with its gold chains, and with predicted chains.

    All chunks are in one index. Each name of a gold chain is a query, and the chunks that mention
    the chain in any form are relevant to it. The three versions have the same chunk boundaries.
    """
    texts: dict[str, list[str]] = defaultdict(list)
    relevant: dict[str, set[int]] = defaultdict(set)
    for gold, predicted in doc_pairs:
        chunks = split_into_chunks(predicted, _MAX_CHARACTERS)
        offsets = [(chunk.start, chunk.end) for chunk in chunks]
        for chunk, gold_chunk in zip(chunks, split_into_chunks(gold, offsets=offsets)):
            for name in gold_chunk.entities:
                relevant[name].add(len(texts["original"]))
            texts["original"].append(gold.text[chunk.start : chunk.end])
            texts["predicted chains"].append(chunk.text)
            texts["gold chains"].append(gold_chunk.text)
    rows = [(version, *_score_retrieval(corpus, relevant)) for version, corpus in texts.items()]
    table = DataFrame(rows, columns=["chunks", "recall", "precision"])
    original, _, gold_recall = table["recall"]
    table["recall gap closed, %"] = 100 * (table["recall"] - original) / (gold_recall - original)
    return table.assign(queries=len(relevant))


def measure_message_cost(nlp: Language, docs: Iterable[Doc]) -> DataFrame:
    """Time `resolve_messages(last_only=True)` after a short and a long history of sentences."""
    sentences = cycle([sentence.text for doc in docs for sentence in doc.sents])
    messages = [{"role": _ROLES[i % 2], "content": next(sentences)} for i in range(2001)]
    resolve_last = partial(resolve_messages, nlp, last_only=True)
    resolve_last(messages)
    rows = [
        (
            count,
            1000
            * min(
                repeat(partial(resolve_last, messages[-count - 1 :]), timer=process_time, number=1)
            ),
        )
        for count in (20, 2000)
    ]
    return DataFrame(rows, columns=["earlier messages", "CPU milliseconds"])


def _score_retrieval(texts: list[str], relevant: dict[str, set[int]]) -> tuple[float, float]:
    """Return micro-averaged recall and precision of the top results that have a positive score."""
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, show_progress=False), show_progress=False)
    queries = bm25s.tokenize(list(relevant), return_ids=False, show_progress=False)
    hit_count = result_count = 0
    for query, expected in zip(queries, relevant.values()):
        scores = index.get_scores(query) if query else np.zeros(0)
        results = [i for i in np.argsort(-scores, kind="stable")[:_RESULT_COUNT] if scores[i] > 0]
        hit_count += len(expected.intersection(results))
        result_count += len(results)
    return 100 * hit_count / sum(map(len, relevant.values())), 100 * hit_count / result_count
