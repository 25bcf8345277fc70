"""The losses of the link head, summed over a flat batch."""

import torch
from torch import Tensor
from torch.nn import functional

from spacy_refchoice.encoder.modules.link_head import CANDIDATE_COUNT
from spacy_refchoice.encoder.modules.model import EncoderModel
from spacy_refchoice.encoder.modules.word_heads import MASK_VALUE
from spacy_refchoice.encoder.network import FeatureColumn

from .banding import Band

_BAND = Band(block_size=128, left_margin=384, right_margin=0)


def compute_link_losses(
    model: EncoderModel, batch: dict[str, Tensor], word_vectors: Tensor, rows: Tensor
) -> dict[str, Tensor]:
    """`rows` selects the batch's mentions and the distractors that the model proposes."""
    head, count, device = model.link_head, len(rows), rows.device
    spans, chains, example_ids = (batch[name][rows] for name in ("spans", "chains", "example_ids"))
    attributes = _renumber_attributes(batch["attributes"][rows], example_ids)
    vectors = model.word_heads.embed_mentions(word_vectors, spans)
    vectors = vectors + model.scheme_offset * batch["is_other_scheme"][rows, None]
    scores = head.score_coarse(
        _BAND.split_rows(vectors),
        _BAND.split_columns(head.key(vectors)),
        _BAND.split_rows(attributes).permute(2, 0, 1)[..., None],
        _BAND.split_columns(attributes).permute(1, 0, 2)[:, :, None],
    ).flatten(0, 1)[:count]
    anaphors, first_columns = (
        torch.arange(count, device=device),
        _BAND.get_first_columns(count, device),
    )
    unclamped = first_columns[:, None] + torch.arange(_BAND.width, device=device)
    antecedents = unclamped.clamp(0, count - 1)
    is_valid = (unclamped >= 0) & (unclamped < anaphors[:, None])
    is_valid &= example_ids[antecedents] == example_ids[:, None]
    scores = torch.where(is_valid, scores, MASK_VALUE)
    members = (batch["target_chains"][rows, :, None] == chains[antecedents][:, None]) & is_valid[
        :, None
    ]
    # To join a chain that has no earlier member is to have no antecedent.
    probs = batch["target_probs"][rows] * members.any(dim=2)
    # Where only some mentions are annotated, links to or from the others are unknown.
    is_known = (chains >= 0) | batch["is_annotated"][spans[:, 0]]
    unknown_mask = MASK_VALUE * ~(is_known[antecedents] & is_known[:, None])
    coarse_loss = sum_chain_loss(functional.pad(scores + unknown_mask, (1, 0)), members, probs)

    top_scores, columns = scores.topk(CANDIDATE_COUNT)
    is_candidate = top_scores > MASK_VALUE / 2
    candidates = torch.where(is_candidate, antecedents.gather(1, columns), anaphors[:, None])
    scores = head.score_fine(vectors, attributes, anaphors, top_scores, candidates)
    scores = scores + functional.pad(unknown_mask.gather(1, columns), (1, 0))
    members = members.take_along_dim(columns[:, None], dim=2)
    return {"coarse_links": coarse_loss, "links": sum_chain_loss(scores, members, probs)}


def sum_chain_loss(scores: Tensor, members: Tensor, probs: Tensor) -> Tensor:
    """Cross-entropy over chains, where a chain's probability is the sum over its members.

    scores: (anaphors, 1 + candidates). Column 0 is for no antecedent.
    members: (anaphors, target chains, candidates). Whether the candidate is in the chain.
    probs: (anaphors, target chains). A chain with no member among the candidates is ignored.
    """
    log_probs = scores.log_softmax(dim=1)
    chain_log_probs = log_probs[:, None, 1:].masked_fill(~members, 3 * MASK_VALUE).logsumexp(dim=2)
    remainder = (1 - probs.sum(dim=1)).clamp(min=0)
    return (
        -(probs * members.any(dim=2) * chain_log_probs).sum() - (remainder * log_probs[:, 0]).sum()
    )


def _renumber_attributes(attributes: Tensor, example_ids: Tensor) -> Tensor:
    """Recompute the columns that hold ordinals, after distractors have been dropped."""
    attributes[:, FeatureColumn.ORDINAL] = torch.arange(len(attributes), device=attributes.device)
    for source, target in (
        (FeatureColumn.WORD, FeatureColumn.SAME_WORD),
        (FeatureColumn.LAST_WORD, FeatureColumn.SAME_LAST_WORD),
        (FeatureColumn.TEXT, FeatureColumn.SAME_TEXT),
    ):
        keys, order = (example_ids * 2**24 + attributes[:, source]).sort(stable=True)
        previous = torch.where(keys == keys.roll(1), order.roll(1), -1)
        previous[:1].fill_(-1)
        attributes[:, target] = torch.empty_like(order).scatter(0, order, previous)
    return attributes
