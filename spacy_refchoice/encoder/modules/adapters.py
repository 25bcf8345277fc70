"""Low-rank adapters (Hu et al. 2022), which store a fine-tuned model as a small difference."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .backbone import Backbone

_ADAPTED_MODULES = ("qkv", "attention_output", "ffn_input", "ffn_output")


class AdaptedLinear(nn.Module):
    """A frozen linear layer plus the trainable product `up @ down`."""

    def __init__(self, base: nn.Linear, rank: int) -> None:
        super().__init__()
        self.base = base.requires_grad_(False)
        self.down = nn.Parameter(torch.randn(rank, base.in_features) * base.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(base.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.addmm(self.base(inputs), functional.linear(inputs, self.down), self.up.T)


def add_adapters(backbone: Backbone, rank: int) -> None:
    """Freeze the pretrained matrices. The parameters that stay trainable are the adapter."""
    backbone.pieces.requires_grad_(False)
    backbone.positions.requires_grad_(False)
    for layer in backbone.layers[backbone.frozen_layer_count :]:
        for name in _ADAPTED_MODULES:
            setattr(layer, name, AdaptedLinear(getattr(layer, name), rank))


@torch.no_grad()
def merge_adapters(backbone: Backbone) -> None:
    for layer in backbone.layers[backbone.frozen_layer_count :]:
        for name in _ADAPTED_MODULES:
            adapted = getattr(layer, name)
            adapted.base.weight.addmm_(adapted.up, adapted.down)
            setattr(layer, name, adapted.base)
