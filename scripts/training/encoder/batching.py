"""Collates examples into flat arrays of inputs and targets."""

import random
from collections import defaultdict

import numpy as np

from spacy_refchoice.coref.mention_features import argsort_spans, compute_mention_features
from spacy_refchoice.document import Document, Mention, Parse
from spacy_refchoice.encoder.discourse_parser import (
    HEAD_OFFSETS,
    get_head_candidates,
    get_unit_positions,
)
from spacy_refchoice.encoder.inference import get_preset_starts
from spacy_refchoice.encoder.network import Labels, PronounErrorType
from spacy_refchoice.encoder.windows import Window, WindowSplitter, pack_windows
from spacy_refchoice.linguistics.pronouns import THIRD_PERSON

from .examples import IGNORED, TrainingExample, anchor_mentions

#: The chain id of a distractor, and the padding of `target_chains`. They must differ.
_DISTRACTOR, _NO_CHAIN = -1, -2
_TARGET_COUNT = 4
#: Softens the teacher's distribution over chains. Gold links are unaffected.
_TEMPERATURE = 1.5
_EDGE_DEPS = frozenset(("case", "cc", "mark", "punct"))
_FUNCTION_DEPS = frozenset("aux aux:pass cop flat det case amod nummod".split())
_DISTRACTOR_TAGS = ("NN", "PRP", "CD", "VB", "DT")


class BatchBuilder:
    """Concatenates examples. Indices in the result refer to the whole batch."""

    def __init__(
        self, window_splitter: WindowSplitter, labels: Labels, window_sizes: list[int]
    ) -> None:
        """`window_sizes` is the range from which each example's window size is drawn."""
        self.window_splitter, self.labels, self.window_sizes = window_splitter, labels, window_sizes
        self.windows: list[Window] = []
        self.columns: dict[str, list[np.ndarray]] = defaultdict(list)
        self.word_count = self.unit_count = self.example_count = 0

    def build_arrays(self) -> dict[str, np.ndarray]:
        targets = {name: np.concatenate(parts) for name, parts in self.columns.items()}
        return pack_windows(self.windows) | targets

    def add_example(self, example: TrainingExample) -> None:
        document, parse = example.document, example.document.parse
        assert parse is not None and document.mentions is not None
        self.window_splitter.size = random.randint(*self.window_sizes)
        self.windows += self.window_splitter(document.words, get_preset_starts(document))
        size = len(document.words)
        anchored = anchor_mentions(parse, document.mentions)
        vector_rows = (
            np.full(size, -1) if example.vector_rows is None else example.vector_rows.copy()
        )
        vector_rows[list(example.injected)] = -1
        self._append_columns(
            is_annotated=np.full(size, not example.is_links_only),
            sentence_starts=parse.sentence_starts,
            tags=_encode_labels(parse.tags, self.labels.tags),
            deps=_encode_labels(parse.deps, self.labels.deps),
            heads=np.array(parse.heads) + self.word_count,
            is_anchor=_build_mask(size, list(anchored)),
            vector_rows=vector_rows,
            pronoun_errors=_get_error_targets(example, parse),
        )
        if anchored:
            self._add_candidates(example, parse, anchored)
        self._add_units(document, parse)
        self.word_count += size
        self.example_count += 1

    def _append_columns(self, **arrays: object) -> None:
        for name, array in arrays.items():
            self.columns[name].append(np.asarray(array))

    def _add_candidates(
        self, example: TrainingExample, parse: Parse, anchored: dict[int, Mention]
    ) -> None:
        """Add the mentions, and distractors that the loss keeps where the model proposes them."""
        document = example.document
        rows = [(anchor, mention.start, mention.end - 1) for anchor, mention in anchored.items()]
        spans = np.array(rows + _find_distractors(parse, anchored))
        spans = spans[argsort_spans(spans)]
        anchors = spans[:, 0].tolist()
        mentions = list(map(anchored.get, anchors))
        target_chains, target_probs = _get_link_targets(mentions, document.mentions or [])
        entity_types = [mention.entity_type if mention else "" for mention in mentions]
        self._append_columns(
            spans=spans + self.word_count,
            attributes=compute_mention_features(document, parse.sentences, spans),
            example_ids=np.full(len(spans), self.example_count),
            chains=[mention.chain if mention else _DISTRACTOR for mention in mentions],
            target_chains=target_chains,
            target_probs=target_probs,
            is_other_scheme=[
                example.injected.get(anchor, PronounErrorType.NONE) is not PronounErrorType.NONE
                or (example.is_other_scheme and not parse.tags[anchor].startswith("PRP"))
                for anchor in anchors
            ],
            entity_types=_encode_labels(entity_types, self.labels.entity_types),
        )

    def _add_units(self, document: Document, parse: Parse) -> None:
        size, discourse = len(document.words), document.discourse
        self._append_columns(
            has_units=np.full(size, discourse is not None),
            is_unit_start=_build_mask(size, discourse.starts if discourse else []),
        )
        if not discourse:
            return
        starts = np.array(discourse.starts)
        offsets = np.array(discourse.heads) - np.arange(len(starts))
        self._append_columns(
            unit_spans=np.stack([starts, np.append(starts[1:], size) - 1], axis=1)
            + self.word_count,
            unit_positions=get_unit_positions(document.words, parse.sentences, discourse.starts),
            unit_candidates=get_head_candidates(len(starts)) + self.unit_count,
            # A head that is out of range counts as none.
            unit_heads=offsets * ((offsets >= HEAD_OFFSETS[0]) & (offsets <= HEAD_OFFSETS[-1]))
            - HEAD_OFFSETS[0],
            relations=_encode_labels(discourse.relations, self.labels.relations),
        )
        self.unit_count += len(starts)


def _encode_labels(values: list[str], labels: list[str]) -> np.ndarray:
    ids = {label: index for index, label in enumerate(labels)}
    return np.array([ids.get(value, IGNORED) for value in values], dtype=np.int64)


def _build_mask(size: int, indices: list[int]) -> np.ndarray:
    mask = np.zeros(size, dtype=bool)
    mask[indices] = True
    return mask


def _get_link_targets(
    candidates: list[Mention | None], mentions: list[Mention]
) -> tuple[np.ndarray, np.ndarray]:
    """Per candidate, the chains that it may join and their probabilities."""
    chains = np.full((len(candidates), _TARGET_COUNT), _NO_CHAIN)
    probs = np.zeros(chains.shape, dtype=np.float32)
    for row, mention in enumerate(candidates):
        if mention:
            chains[row, 0], probs[row, 0] = mention.chain, mention.confidence
            for column, (rival, prob) in enumerate(mention.rivals[: _TARGET_COUNT - 1], start=1):
                chains[row, column], probs[row, column] = mentions[rival].chain, prob
    remainder = (1 - probs.sum(axis=1, keepdims=True)).clip(min=0) ** (1 / _TEMPERATURE)
    probs **= 1 / _TEMPERATURE
    return chains, probs / (probs.sum(axis=1, keepdims=True) + remainder)


def _get_error_targets(example: TrainingExample, parse: Parse) -> np.ndarray:
    targets = np.full(len(parse.deps), IGNORED)
    for index, word in enumerate(example.document.words.lower if example.injected else ()):
        if word in THIRD_PERSON or (word in ("this", "these") and parse.deps[index] != "det"):
            error_type = example.injected.get(index, PronounErrorType.NONE)
            targets[index] = IGNORED if error_type is None else error_type
    return targets


def _find_distractors(parse: Parse, anchored: dict[int, Mention]) -> list[tuple[int, int, int]]:
    """Return (anchor, first, last) for the nouns, pronouns and verbs that anchor no mention."""
    children, deps = parse.children, parse.deps
    distractors = []
    for anchor, (tag, dep) in enumerate(zip(parse.tags, deps)):
        if (
            tag.startswith(_DISTRACTOR_TAGS)
            and dep not in _FUNCTION_DEPS
            and anchor not in anchored
        ):
            first = last = anchor
            while left := [i for i in children[first] if i < first and deps[i] not in _EDGE_DEPS]:
                first = left[0]
            while is_correct := [i for i in children[last] if i > last and deps[i] != "punct"]:
                last = is_correct[-1]
            distractors.append((anchor, first, last))
    return distractors
