"""The head that attaches discourse units, across windows."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..discourse_parser import HEAD_OFFSETS
from .word_heads import MASK_VALUE, UNIT_WIDTH

_PAIR_WIDTH = 64


class UnitHead(nn.Module):
    """Scores each nearby unit as a unit's head, and the relation for each such attachment."""

    candidate_offsets: Tensor

    def __init__(self, relation_count: int) -> None:
        super().__init__()
        self.context = nn.Conv1d(UNIT_WIDTH, UNIT_WIDTH, kernel_size=5, padding=2)
        self.dependent = nn.Linear(UNIT_WIDTH, 2 * _PAIR_WIDTH)
        self.head = nn.Linear(UNIT_WIDTH, 2 * _PAIR_WIDTH)
        self.offsets = nn.Parameter(torch.randn(len(HEAD_OFFSETS), _PAIR_WIDTH) / 2)
        self.distances = nn.Embedding(9 * 7, _PAIR_WIDTH)
        self.output = nn.Sequential(
            nn.ReLU(),
            nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH),
            nn.ReLU(),
            nn.Linear(_PAIR_WIDTH, 1 + relation_count),
        )
        self.register_buffer("candidate_offsets", torch.from_numpy(HEAD_OFFSETS), persistent=False)

    def forward(
        self, vectors: Tensor, positions: Tensor, candidates: Tensor
    ) -> tuple[Tensor, Tensor]:
        """`positions` has each unit's sentence index and paragraph index."""
        vectors = vectors + functional.relu(self.context(vectors.T[None]))[0].T
        units = candidates[:, -int(HEAD_OFFSETS[0])]
        dependents = self.dependent(functional.embedding(units, vectors))
        dependent_term, dependent_factor = dependents[:, None].split(_PAIR_WIDTH, dim=-1)
        heads = self.head(vectors).split(_PAIR_WIDTH, dim=-1)
        head_term, head_factor = (functional.embedding(candidates, part) for part in heads)
        distances = positions[units][:, None] - positions[candidates]
        buckets = (distances[..., 0].clamp(-2, 6) + 2) * 7 + distances[..., 1].clamp(-2, 4) + 2
        pairs = dependent_term + head_term + dependent_factor * head_factor + self.offsets
        outputs = self.output(pairs + self.distances(buckets) / 2)
        is_in_text = candidates - units[:, None] == self.candidate_offsets
        return torch.where(is_in_text, outputs[..., 0], MASK_VALUE), outputs[..., 1:]
