"""The chain errors that readers notice first: names, and "I" and "you" in dialogue."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from pandas import DataFrame

from spacy_refchoice.document import Document
from spacy_refchoice.linguistics.heads import find_phrase_head
from spacy_refchoice.linguistics.phrases import Form, read_phrases
from spacy_refchoice.linguistics.slots import Role
from spacy_refchoice.pipeline.annotator import Annotator

from ..training.corpus.transcripts import add_speaker_labels
from .accuracy import iter_link_outcomes
from .raw_text import annotate_text

_MIN_SPEAKER_COVERAGE = 0.8


def build_chain_tables(documents: list[Document], annotator: Annotator) -> dict[str, DataFrame]:
    is_merged: list[bool] = []
    is_split: list[bool] = []
    for gold in documents:
        entities = _find_name_chains(gold, annotate_text(gold.words.text, annotator))
        entity_counts = Counter(chain for chains in entities for chain in set(chains))
        is_merged += [any(entity_counts[chain] > 1 for chain in chains) for chains in entities]
        is_split += [len(set(chains)) > 1 for chains in entities if len(chains) > 1]
    names = [
        ("merged", len(is_merged), 100 * np.mean(is_merged)),
        ("split", len(is_split), 100 * np.mean(is_split)),
    ]
    return {
        "names": DataFrame(names, columns=["error", "entities", "%"]),
        "dialogue": _build_dialogue_table(list(filter(_is_dialogue, documents)), annotator),
    }


def _find_name_chains(gold: Document, predicted: Document) -> list[list[Hashable]]:
    """Return, per gold entity, the predicted chain of each name that is not a modifier or list."""
    assert gold.parse is not None
    chain_by_head = {}
    # Mentions are sorted outermost first, so the shortest one with each head remains.
    for mention in predicted.mentions or ():
        if span := gold.words.get_word_range(mention.start_char, mention.end_char):
            chain_by_head[find_phrase_head(gold.parse, span.start, span.stop)] = mention.chain
    entities: dict[int, list[Hashable]] = {}
    for phrase in read_phrases(gold):
        is_plain = phrase.slot.role is not Role.ATTRIBUTE and not phrase.is_coordination
        if phrase.kind is Form.NAME and is_plain:
            chain = chain_by_head.get(phrase.head, ("unlinked", phrase.head))
            entities.setdefault(phrase.mention.chain, []).append(chain)
    return list(entities.values())


def _is_dialogue(document: Document) -> bool:
    speaker_ids = np.array(document.get_speaker_ids())
    return bool(speaker_ids.max() > 1 and np.mean(speaker_ids > 0) >= _MIN_SPEAKER_COVERAGE)


def _build_dialogue_table(dialogues: list[Document], annotator: Annotator) -> DataFrame:
    """Return the accuracy of first and second person links, by the source of the speakers."""
    rows = []
    for source in ("none", "ref_speakers", "labels"):
        for gold in map(add_speaker_labels, dialogues) if source == "labels" else dialogues:
            speakers = gold.speakers if source == "ref_speakers" else None
            predicted = annotate_text(gold.words.text, annotator, speakers)
            if source == "labels":
                gold = _remove_labels(gold, predicted)
                predicted = _remove_labels(predicted, predicted)
            rows += [
                (source, 100 * (link["outcome"] == "right"))
                for link in iter_link_outcomes(gold, predicted)
                if link["kind"] == "other pronoun"
            ]
    outcomes = DataFrame(rows, columns=["speakers", "%"]).groupby("speakers", sort=False)["%"]
    return outcomes.agg(pronouns="size", accuracy="mean").reset_index()


def _remove_labels(document: Document, labeled: Document) -> Document:
    """Drop the mentions at the turn starts of `labeled`: a link to a label is trivial."""
    starts = {labeled.words.starts[turn.start] for turn in labeled.turns}
    mentions = [m for m in document.mentions or () if m.start_char not in starts]
    return replace(document, mentions=mentions)
