"""Gradually removes the neurons and attention heads that the losses depend on least."""

from typing import Any, cast

import torch
from torch import Tensor, nn

from spacy_refchoice.encoder.modules.backbone import Backbone

_PRUNING_INTERVAL = 25
_EMA_DECAY = 0.99


class Pruner:
    """Prunes a unit by zeroing its columns in the layer that reads it.

    A unit's importance is the squared first-order change in the loss if it were pruned
    (Molchanov et al. 2019). The zeros are the only state that a checkpoint needs.
    """

    def __init__(self, layers: list[nn.Linear], *, unit_width: int) -> None:
        self.layers = layers
        self.weights = [layer.weight.detach().unflatten(1, (-1, unit_width)) for layer in layers]
        self.is_active = torch.stack([weight.any(dim=(0, 2)) for weight in self.weights])
        self.importance = self.is_active * 0.0
        self.step_count = 0

    @torch.no_grad()
    def prune_units(self, fraction: float) -> None:
        """Call after each update, before the gradients are cleared."""
        gradients = (cast(Tensor, layer.weight.grad) for layer in self.layers)
        effects = [
            (w * grad.view_as(w)).sum(dim=(0, 2)) for w, grad in zip(self.weights, gradients)
        ]
        self.importance = _EMA_DECAY * self.importance + torch.stack(effects).square().nan_to_num(
            0, 0
        )
        self.step_count += 1
        if self.step_count % _PRUNING_INTERVAL == 0:
            importance = torch.where(self.is_active, self.importance, -1)
            # Every layer keeps its most important unit.
            importance.scatter_(1, importance.argmax(dim=1, keepdim=True), torch.inf)
            pruned = importance.flatten().argsort()[: round(fraction * importance.numel())]
            self.is_active.view(-1)[pruned] = False
        for weight, is_active in zip(self.weights, self.is_active):
            weight *= is_active[:, None]


def make_pruner(backbone: Backbone, unit_type: str) -> Pruner:
    """`unit_type` is "neurons" or "heads"."""
    layers: list[Any] = list(backbone.layers)
    if unit_type == "neurons":
        return Pruner([layer.ffn_output for layer in layers], unit_width=1)
    return Pruner([layer.attention_output for layer in layers], unit_width=layers[0].head_width)


@torch.no_grad()
def remove_pruned_units(backbone: Backbone) -> None:
    """Shrink the matrices, which changes no output."""
    layers: list[Any] = list(backbone.layers)
    for layer in layers:
        _remove_zero_columns(layer.ffn_input, layer.ffn_output)
        _remove_zero_columns(layer.qkv, layer.attention_output)


def _remove_zero_columns(producer: nn.Linear, consumer: nn.Linear) -> None:
    columns = consumer.weight.any(dim=0)
    rows = columns.repeat(len(producer.bias) // len(columns))
    producer.weight = nn.Parameter(producer.weight[rows])
    producer.bias = nn.Parameter(producer.bias[rows])
    consumer.weight = nn.Parameter(consumer.weight[:, columns])
