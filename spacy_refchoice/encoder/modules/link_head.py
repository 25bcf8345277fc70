"""The head that scores antecedents, across windows."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..network import FeatureColumn
from .word_heads import MASK_VALUE, MENTION_WIDTH

CANDIDATE_COUNT = 20
_COARSE_WIDTH = 96
_LINK_WIDTH = 128
_BUCKET_COUNT = 16
_CATEGORY_COUNT = 7
_FLAG_COUNT = 13


class LinkHead(nn.Module):
    """Scores all earlier mentions coarsely, then the top candidates finely (Lee et al. 2018)."""

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(MENTION_WIDTH, _COARSE_WIDTH)
        self.key = nn.Linear(MENTION_WIDTH, _COARSE_WIDTH)
        # Each anaphor's weights for distance and for three string matches.
        self.preferences = nn.Linear(MENTION_WIDTH, 4)
        self.preferences.bias.data = torch.tensor([-0.7, 2.0, 2.0, 2.0])
        self.anaphor = nn.Linear(MENTION_WIDTH, 3 * _LINK_WIDTH)
        self.antecedent = nn.Linear(MENTION_WIDTH, 3 * _LINK_WIDTH)
        self.features = nn.Linear(_CATEGORY_COUNT * _BUCKET_COUNT + _FLAG_COUNT, _LINK_WIDTH)
        self.products = nn.Linear(2 * _LINK_WIDTH, _LINK_WIDTH)
        self.pair = nn.Linear(_LINK_WIDTH, _LINK_WIDTH)
        self.rivals = nn.Linear(_LINK_WIDTH, _LINK_WIDTH)
        self.score = nn.Linear(_LINK_WIDTH, 1)
        self.no_antecedent = nn.Sequential(
            nn.Linear(MENTION_WIDTH + _LINK_WIDTH, _LINK_WIDTH),
            nn.ReLU(),
            nn.Linear(_LINK_WIDTH, 1),
        )

    def score_coarse(
        self, anaphors: Tensor, keys: Tensor, anaphor_features: Tensor, mention_features: Tensor
    ) -> Tensor:
        """Return scores of shape (..., anaphors, mentions).

        anaphors: Mention vectors of shape (..., anaphors, width).
        keys: The transposed output of `self.key`, of shape (..., width, mentions).
        anaphor_features, mention_features: With the columns on the first axis.
        """
        distances = (
            anaphor_features[FeatureColumn.ORDINAL] - mention_features[FeatureColumn.ORDINAL]
        ).float()
        weights = self.preferences(anaphors).split(1, dim=-1)
        scores = self.query(anaphors) @ keys * _COARSE_WIDTH**-0.5
        # Training documents are short, so all longer distances score the same.
        scores = scores + weights[0] * distances.clamp(1, 256).log()
        for weight, column in zip(
            weights[1:], (FeatureColumn.WORD, FeatureColumn.LAST_WORD, FeatureColumn.TEXT)
        ):
            scores = (
                scores + weight * (anaphor_features[column] == mention_features[column]).float()
            )
        return torch.where(distances > 0, scores, MASK_VALUE)

    def score_fine(
        self,
        vectors: Tensor,
        attributes: Tensor,
        anaphors: Tensor,
        coarse_scores: Tensor,
        candidates: Tensor,
    ) -> Tensor:
        """Return scores of shape (anaphors, 1 + candidates). Column 0 is for no antecedent."""
        sizes = [_LINK_WIDTH, 2 * _LINK_WIDTH]
        anaphor_vectors = functional.embedding(anaphors, vectors)
        anaphor_term, anaphor_factor = self.anaphor(anaphor_vectors)[:, None].split(sizes, dim=-1)
        antecedents = self.antecedent(vectors).split(sizes, dim=-1)
        antecedent_term, antecedent_factor = (
            functional.embedding(candidates, part) for part in antecedents
        )
        features = _compute_pair_features(attributes[anaphors], attributes[candidates])
        pairs = (
            anaphor_term
            + antecedent_term
            + self.products(anaphor_factor * antecedent_factor)
            + 2 * self.features(features)
        )
        pairs = functional.relu(pairs) * (coarse_scores > MASK_VALUE / 2).float()[..., None]
        pooled = pairs.amax(dim=1)
        pairs = functional.relu(self.pair(pairs) + self.rivals(pooled)[:, None])
        no_antecedent = self.no_antecedent(torch.cat([anaphor_vectors, pooled], dim=1))
        return torch.cat([no_antecedent, coarse_scores + self.score(pairs)[..., 0]], dim=1)


def _compute_pair_features(anaphors: Tensor, antecedents: Tensor) -> Tensor:
    anaphor, antecedent = anaphors.T[:, :, None], antecedents.permute(2, 0, 1)

    def is_same(column: int, antecedent_column: int | None = None) -> Tensor:
        return (anaphor[column] == antecedent[antecedent_column or column]) & (anaphor[column] > 0)

    def encode_presence(column: int) -> Tensor:
        return (
            (anaphor[column] > 0).int()
            + 2 * (antecedent[column] > 0).int()
            + 4 * is_same(column).int()
        )

    anaphor_bag, antecedent_bag = anaphor[FeatureColumn.BAG :], antecedent[FeatureColumn.BAG :]
    matches = (anaphor_bag[:, None] == antecedent_bag[None]).float() * (anaphor_bag > 0).float()[
        :, None
    ]
    shared = matches.amax(dim=1).sum(dim=0).int()
    anaphor_extra = ((anaphor_bag > 0).float().sum(dim=0).int() - shared).clamp(0, 3)
    antecedent_extra = ((antecedent_bag > 0).float().sum(dim=0).int() - shared).clamp(0, 3)
    overlap = 4 * shared.clamp(0, 3)
    categories = [
        _bucket_distances(anaphor[FeatureColumn.ORDINAL] - antecedent[FeatureColumn.ORDINAL]),
        _bucket_distances(anaphor[FeatureColumn.SENTENCE] - antecedent[FeatureColumn.SENTENCE]),
        _bucket_distances(anaphor[FeatureColumn.START] - antecedent[FeatureColumn.END]),
        (anaphor[FeatureColumn.PARAGRAPH] - antecedent[FeatureColumn.PARAGRAPH]).clamp(0, 7)
        + 8
        * (anaphor[FeatureColumn.SPEAKER] > 0).int()
        * (1 - is_same(FeatureColumn.SPEAKER).int()),
        encode_presence(FeatureColumn.QUOTATION) + 8 * is_same(FeatureColumn.SPEAKER).int(),
        overlap + anaphor_extra,
        overlap + antecedent_extra,
    ]
    flags = [
        *(
            is_same(column)
            for column in (
                FeatureColumn.WORD,
                FeatureColumn.STEM,
                FeatureColumn.LAST_WORD,
                FeatureColumn.TEXT,
            )
        ),
        is_same(FeatureColumn.WORD, FeatureColumn.LAST_WORD)
        | is_same(FeatureColumn.LAST_WORD, FeatureColumn.WORD),
        is_same(FeatureColumn.WORD, FeatureColumn.INITIALS)
        | is_same(FeatureColumn.INITIALS, FeatureColumn.WORD),
        anaphor[FeatureColumn.SAME_WORD] == antecedent[FeatureColumn.ORDINAL],
        anaphor[FeatureColumn.SAME_TEXT] == antecedent[FeatureColumn.ORDINAL],
        (anaphor[FeatureColumn.SAME_WORD] >= 0) & ~is_same(FeatureColumn.WORD),
        (antecedent[FeatureColumn.SAME_WORD] >= 0),
        anaphor[FeatureColumn.END] <= antecedent[FeatureColumn.END],
        ((anaphor[FeatureColumn.STEM] == antecedent_bag).float().amax(dim=0) > 0)
        & (anaphor[FeatureColumn.STEM] > 0),
        ((antecedent[FeatureColumn.STEM] == anaphor_bag).float().amax(dim=0) > 0)
        & (antecedent[FeatureColumn.STEM] > 0),
    ]
    buckets = torch.arange(_BUCKET_COUNT, dtype=torch.int32, device=anaphors.device)
    one_hot = torch.stack(categories, dim=-1)[..., None] == buckets
    return torch.cat([one_hot.flatten(2), torch.stack(flags, dim=-1)], dim=-1).float()


def _bucket_distances(distance: Tensor) -> Tensor:
    """Map distances from 0 to 200 or more onto logarithmic buckets from 0 to 15."""
    return (2.9 * (distance.float().clamp(0, 200) + 1).log()).int()
