"""Tables counted from corpora: name variants, and word pairs that signal a relation."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import ceil
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from spacy_refchoice.baselines.cue_phrases import (
    CONNECTIVES,
    extract_word_pairs,
    find_discourse_cue,
)
from spacy_refchoice.document import Document
from spacy_refchoice.linguistics.phrases import read_phrases

_VARIANTS = ("first_and_last_name", "first_name", "last_name")
_MIN_PAIR_COUNT = 6
_MIN_RELATION_COUNT = 100
_FULL_EXAMPLE_COUNT = 1000


def count_name_variants(documents: Iterable[Document]) -> dict[str, Counter[str]]:
    """How often each variant of a name follows each other, where both long and short occur."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        chains = defaultdict(list)
        for phrase in read_phrases(document):
            if phrase.subtype in _VARIANTS:
                chains[phrase.mention.chain].append(phrase.subtype)
        for variants in chains.values():
            if _VARIANTS[0] in variants and len(set(variants)) > 1:
                for previous, variant in pairwise(["none", *variants]):
                    counts[previous][variant] += 1
    return counts


def fit_word_pair_model(documents: Iterable[Document]) -> dict[str, Any]:
    """Naive Bayes on pairs of sentences that a cue labels, with the cue taken away."""
    examples = []
    for document in documents:
        words, parse = document.words, document.parse
        assert parse is not None
        bounds = parse.sentence_bounds
        for before, start, end in zip(bounds, bounds[1:], bounds[2:]):
            if (cue := find_discourse_cue(words, parse, start)) and cue in CONNECTIVES:
                rest = words.lower[start + len(cue.split()) : end]
                examples.append(
                    (extract_word_pairs(words.lower[before:start], rest), CONNECTIVES[cue])
                )
    sizes = Counter(relation for _, relation in examples)
    # A shortened run has too few examples for the full minimum counts.
    scale = min(1.0, len(examples) / _FULL_EXAMPLE_COUNT)
    pairs, relations = zip(*(e for e in examples if sizes[e[1]] >= scale * _MIN_RELATION_COUNT))
    vectorizer = CountVectorizer(analyzer=sorted, min_df=ceil(scale * _MIN_PAIR_COUNT))
    model = MultinomialNB().fit(vectorizer.fit_transform(pairs), relations)
    weights = model.feature_log_prob_ - model.feature_log_prob_.mean(axis=0)
    names = vectorizer.get_feature_names_out()
    return {
        "relations": model.classes_.tolist(),
        "pairs": dict(zip(names, weights.T.round(1).tolist())),
    }
