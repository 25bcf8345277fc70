"""The heads as the three graphs that prediction calls, in PyTorch or exported to ONNX."""

import torch
from torch import Tensor, nn

from .link_head import CANDIDATE_COUNT, LinkHead
from .unit_head import UnitHead
from .word_heads import WordHeads

#: A word with these log-odds of anchoring a mention is passed to the link head.
CANDIDATE_LOGIT = -1.4


class WordGraph(nn.Module):
    output_names = (
        "sentence_starts tags arcs deps entity_types mention_spans mention_probs mention_vectors"
        " unit_starts unit_vectors oddities"
    ).split()

    def __init__(self, word_heads: WordHeads) -> None:
        super().__init__()
        self.word_heads = word_heads

    def forward(self, vectors: Tensor, preset_starts: Tensor) -> tuple[Tensor, ...]:
        heads, indices = self.word_heads, torch.arange(vectors.shape[0])
        scores = heads(vectors)
        starts = (preset_starts > 0) | ((preset_starts == 0) & (scores.sentence_starts > 0))
        sentence_ids = starts.long().cumsum(dim=0).int()
        arcs = heads.arcs(vectors, sentence_ids, indices)
        anchors = (scores.mentions > CANDIDATE_LOGIT).nonzero()[:, 0]
        spans = heads.predict_spans(vectors, sentence_ids, anchors)
        unit_starts = (starts | (scores.unit_starts > 0)).nonzero()[:, 0]
        unit_lasts = torch.cat([unit_starts[1:] - 1, indices[-1:]])
        return (
            starts,
            scores.tags.argmax(dim=1),
            arcs.log_softmax(dim=1),
            heads.score_deps(vectors, arcs.argmax(dim=1)).argmax(dim=1),
            scores.entity_types.argmax(dim=1),
            spans,
            scores.mentions[anchors].sigmoid(),
            heads.embed_mentions(vectors, spans),
            unit_starts,
            heads.embed_units(vectors, torch.stack([unit_starts, unit_lasts], dim=1)),
            heads.error_classifier(vectors).softmax(dim=1),
        )


class LinkGraph(nn.Module):
    output_names = ["candidates", "probs"]

    def __init__(self, link_head: LinkHead) -> None:
        super().__init__()
        self.link_head = link_head

    def forward(self, vectors: Tensor, attributes: Tensor, anaphors: Tensor) -> tuple[Tensor, ...]:
        head, features = self.link_head, (attributes[anaphors].T[:, :, None], attributes.T)
        scores = head.score_coarse(vectors[anaphors], head.key(vectors).T, *features)
        scores, candidates = scores.topk(torch.sym_min(CANDIDATE_COUNT, scores.shape[1]))
        scores = head.score_fine(vectors, attributes, anaphors, scores, candidates)
        return candidates, scores.softmax(dim=1)


class UnitGraph(nn.Module):
    output_names = ["scores", "relations"]

    def __init__(self, unit_head: UnitHead) -> None:
        super().__init__()
        self.unit_head = unit_head

    def forward(self, vectors: Tensor, places: Tensor, candidates: Tensor) -> tuple[Tensor, ...]:
        scores, relations = self.unit_head(vectors, places, candidates)
        return scores.log_softmax(dim=1), relations.argmax(dim=2)
