"""The heads that work within one window: tags, trees, mentions, pronoun errors and unit starts."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..network import Labels, PronounErrorType

#: A score that loses every softmax, yet stays finite in half precision and in sums.
MASK_VALUE = -1e4
MENTION_WIDTH = 256
UNIT_WIDTH = 128
_POINTER_WIDTH = 64
_HIDDEN_WIDTH = 192
_MAX_OFFSET = 24


class WordScores(NamedTuple):
    sentence_starts: Tensor
    unit_starts: Tensor
    mentions: Tensor
    tags: Tensor
    entity_types: Tensor


class Pointer(nn.Module):
    """Scores the words of a sentence as targets of a source word.

    direction: -1 or 1 allows only targets at or before, or at or after, the source.
    """

    offset_mask: Tensor

    def __init__(self, width: int, *, direction: int = 0) -> None:
        super().__init__()
        self.query = nn.Linear(width, _POINTER_WIDTH)
        self.key = nn.Linear(width, _POINTER_WIDTH)
        self.distance = nn.Linear(_POINTER_WIDTH, 2 * _MAX_OFFSET + 1)
        is_excluded = torch.arange(-_MAX_OFFSET, _MAX_OFFSET + 1) * direction < 0
        self.register_buffer("offset_mask", MASK_VALUE * is_excluded, persistent=False)

    def forward(self, vectors: Tensor, sentence_ids: Tensor, sources: Tensor) -> Tensor:
        offsets = torch.arange(vectors.shape[0]) - sources[:, None]
        is_same_sentence = sentence_ids[sources][:, None] == sentence_ids
        queries, keys = self.query(vectors[sources]), self.key(vectors).T
        return self.score_targets(queries, keys, offsets, is_same_sentence)

    def score_targets(
        self, queries: Tensor, keys: Tensor, offsets: Tensor, is_same_sentence: Tensor
    ) -> Tensor:
        """Return scores of shape (..., sources, targets). `keys` is (..., width, targets)."""
        offset_scores = self.distance(functional.relu(queries)) + self.offset_mask
        columns = offsets.clamp(-_MAX_OFFSET, _MAX_OFFSET) + _MAX_OFFSET
        scores = queries @ keys * _POINTER_WIDTH**-0.5 + offset_scores.gather(-1, columns)
        return torch.where(is_same_sentence, scores, MASK_VALUE)


class WordHeads(nn.Module):
    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.output_sizes = [1, 1, 1, len(labels.tags), len(labels.entity_types)]
        self.classifier = _build_mlp(width, _HIDDEN_WIDTH, sum(self.output_sizes))
        self.arcs = Pointer(width)
        self.first_words = Pointer(width, direction=-1)
        self.last_words = Pointer(width, direction=1)
        self.dep_classifier = _build_mlp(2 * width, _HIDDEN_WIDTH // 2, len(labels.deps))
        self.error_classifier = _build_mlp(width, _HIDDEN_WIDTH // 2, len(PronounErrorType))
        self.mention = _build_projection(4 * width, MENTION_WIDTH)
        self.unit = _build_projection(3 * width, UNIT_WIDTH)

    def forward(self, vectors: Tensor) -> WordScores:
        sentences, units, mentions, *rest = self.classifier(vectors).split(self.output_sizes, dim=1)
        return WordScores(sentences[:, 0], units[:, 0], mentions[:, 0], *rest)

    def score_deps(self, vectors: Tensor, heads: Tensor) -> Tensor:
        return self.dep_classifier(
            torch.cat([vectors, functional.embedding(heads, vectors)], dim=1)
        )

    def predict_spans(self, vectors: Tensor, sentence_ids: Tensor, anchors: Tensor) -> Tensor:
        """Return the most probable (anchor, first word, last word) of each mention."""
        firsts = self.first_words(vectors, sentence_ids, anchors).argmax(dim=1)
        lasts = self.last_words(vectors, sentence_ids, anchors).argmax(dim=1)
        return torch.stack([anchors, firsts, lasts], dim=1)

    def embed_mentions(self, vectors: Tensor, spans: Tensor) -> Tensor:
        return self.mention(_pool_spans(vectors, spans))

    def embed_units(self, vectors: Tensor, spans: Tensor) -> Tensor:
        return self.unit(_pool_spans(vectors, spans))


def _build_mlp(input_width: int, hidden_width: int, output_width: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(input_width, hidden_width), nn.ReLU(), nn.Linear(hidden_width, output_width)
    )


def _build_projection(input_width: int, output_width: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(input_width, output_width), nn.LayerNorm(output_width))


def _pool_spans(vectors: Tensor, spans: Tensor) -> Tensor:
    """The vectors at each row's indices, and the mean over the range that its last two bound."""
    firsts, lasts = spans[:, -2, None], spans[:, -1, None]
    indices = torch.arange(vectors.shape[0], device=vectors.device)
    is_inside = (indices >= firsts) & (indices <= lasts)
    means = is_inside.float() @ vectors / (lasts - firsts + 1)
    return torch.cat([functional.embedding(spans, vectors).flatten(1), means], dim=1)
