"""The loss of each task, summed over a flat batch."""

import torch
from torch import Tensor
from torch.nn import functional

from spacy_refchoice.encoder.modules.graphs import CANDIDATE_LOGIT
from spacy_refchoice.encoder.modules.model import EncoderModel
from spacy_refchoice.encoder.modules.word_heads import MASK_VALUE, Pointer

from .banding import Band
from .examples import IGNORED
from .link_losses import compute_link_losses

_BAND = Band(block_size=64, left_margin=64, right_margin=64)


def compute_losses(
    model: EncoderModel, batch: dict[str, Tensor], vectors: Tensor
) -> dict[str, Tensor]:
    heads, is_annotated = model.word_heads, batch["is_annotated"]
    scores, sentence_ids = heads(vectors), batch["sentence_starts"].cumsum(0)
    dep_scores, error_scores = (
        heads.score_deps(vectors, batch["heads"]),
        heads.error_classifier(vectors),
    )
    losses = {
        "sentences": _sum_binary_loss(
            scores.sentence_starts, batch["sentence_starts"], is_annotated
        ),
        "mentions": _sum_binary_loss(scores.mentions, batch["is_anchor"], is_annotated),
        "units": _sum_binary_loss(scores.unit_starts, batch["is_unit_start"], batch["has_units"]),
        "tags": _sum_class_loss(scores.tags, batch["tags"], is_annotated),
        "deps": _sum_class_loss(dep_scores, batch["deps"], is_annotated),
        "arcs": _sum_pointer_loss(heads.arcs, vectors, sentence_ids, batch["heads"], is_annotated),
        "pronoun_errors": _sum_class_loss(error_scores, batch["pronoun_errors"]),
    }
    if "unit_spans" in batch:
        losses |= _compute_unit_losses(model, batch, vectors)
    if "spans" in batch:
        anchors, *edges = batch["spans"].T
        is_mention, is_anchor = batch["chains"] >= 0, batch["is_anchor"] & is_annotated
        for name, pointer, edge in zip(
            ("first_words", "last_words"), (heads.first_words, heads.last_words), edges
        ):
            targets = torch.zeros_like(sentence_ids).scatter(0, anchors, edge)
            losses[name] = _sum_pointer_loss(pointer, vectors, sentence_ids, targets, is_anchor)
        type_scores = scores.entity_types.index_select(0, anchors)
        is_typed = is_mention & is_annotated[anchors]
        losses["entity_types"] = _sum_class_loss(type_scores, batch["entity_types"], is_typed)
        is_candidate = is_mention | (scores.mentions.detach()[anchors] > CANDIDATE_LOGIT)
        losses |= compute_link_losses(model, batch, vectors, is_candidate.nonzero()[:, 0])
    return losses


def _sum_binary_loss(scores: Tensor, targets: Tensor, mask: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(
        scores, targets.float(), weight=mask.float(), reduction="sum"
    )


def _sum_class_loss(scores: Tensor, targets: Tensor, mask: Tensor | None = None) -> Tensor:
    targets = targets if mask is None else torch.where(mask, targets, IGNORED)
    return functional.cross_entropy(scores, targets, reduction="sum")


def _sum_pointer_loss(
    pointer: Pointer, vectors: Tensor, sentence_ids: Tensor, targets: Tensor, mask: Tensor
) -> Tensor:
    """Targets that lie outside the band or the source's sentence are ignored."""
    indices = torch.arange(_BAND.width, device=vectors.device)
    offsets = indices - _BAND.left_margin - indices[: _BAND.block_size, None]
    source_ids, target_ids = _BAND.split_rows(sentence_ids), _BAND.split_columns(sentence_ids)
    scores = pointer.score_targets(
        _BAND.split_rows(pointer.query(vectors)),
        _BAND.split_columns(pointer.key(vectors)),
        offsets.expand(len(source_ids), -1, -1),
        source_ids[:, :, None] == target_ids[:, None],
    ).flatten(0, 1)[: len(vectors)]
    columns = targets - _BAND.get_first_columns(len(vectors), vectors.device)
    clamped = columns.clamp(0, _BAND.width - 1)
    is_allowed = scores.detach().gather(1, clamped[:, None])[:, 0] > MASK_VALUE / 2
    return _sum_class_loss(scores, clamped, mask & is_allowed & (clamped == columns))


def _compute_unit_losses(
    model: EncoderModel, batch: dict[str, Tensor], vectors: Tensor
) -> dict[str, Tensor]:
    unit_vectors, targets = (
        model.word_heads.embed_units(vectors, batch["unit_spans"]),
        batch["unit_heads"],
    )
    scores, relations = model.unit_head(
        unit_vectors, batch["unit_positions"], batch["unit_candidates"]
    )
    relation_scores = relations.take_along_dim(targets[:, None, None], dim=1)[:, 0]
    return {
        "attachments": _sum_class_loss(scores, targets),
        "relations": _sum_class_loss(relation_scores, batch["relations"]),
    }
