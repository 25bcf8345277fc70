"""A pretrained BERT or RoBERTa that encodes packed windows without padding."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention.varlen import varlen_attn

from ..windows import SHAPE_COUNT

#: Maps query, key and value, each of shape (pieces, heads, head width), to a tensor of that shape.
Attention = Callable[[Tensor, Tensor, Tensor], Tensor]
_MAX_WINDOW_SIZE = 512


class PretrainedWeights:
    """The configuration and parameters of a model directory in the Hugging Face layout."""

    def __init__(self, directory: Path) -> None:
        self.config = json.loads((directory / "config.json").read_text("utf-8"))
        prefix = self.config["model_type"] + "."
        tensors = load_file(directory / "model.safetensors")
        self.tensors = {name.removeprefix(prefix): value for name, value in tensors.items()}

    def build_linear(self, *names: str) -> nn.Linear:
        """One layer whose output concatenates the outputs of the named layers."""
        weight = torch.cat([self.tensors[f"{name}.weight"] for name in names])
        linear = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
        linear.weight = nn.Parameter(weight)
        linear.bias = nn.Parameter(torch.cat([self.tensors[f"{name}.bias"] for name in names]))
        return linear

    def build_norm(self, name: str) -> nn.LayerNorm:
        norm = nn.LayerNorm(self.config["hidden_size"], eps=self.config["layer_norm_eps"])
        norm.load_state_dict({key: self.tensors[f"{name}.{key}"] for key in ("weight", "bias")})
        return norm


class Layer(nn.Module):
    def __init__(self, weights: PretrainedWeights, index: int) -> None:
        super().__init__()
        prefix = f"encoder.layer.{index}"
        projections = (f"{prefix}.attention.self.{name}" for name in ("query", "key", "value"))
        self.qkv = weights.build_linear(*projections)
        self.attention_output = weights.build_linear(f"{prefix}.attention.output.dense")
        self.attention_norm = weights.build_norm(f"{prefix}.attention.output.LayerNorm")
        self.ffn_input = weights.build_linear(f"{prefix}.intermediate.dense")
        self.ffn_output = weights.build_linear(f"{prefix}.output.dense")
        self.ffn_norm = weights.build_norm(f"{prefix}.output.LayerNorm")
        self.head_width = weights.config["hidden_size"] // weights.config["num_attention_heads"]

    def forward(self, states: Tensor, attend: Attention, dropout: float) -> Tensor:
        qkv = self.qkv(states).view(len(states), 3, -1, self.head_width)
        update = self.attention_output(attend(*qkv.unbind(1)).flatten(1))
        states = self.attention_norm(states + functional.dropout(update, dropout))
        update = self.ffn_output(functional.gelu(self.ffn_input(states)))
        return self.ffn_norm(states + functional.dropout(update, dropout))


class Backbone(nn.Module):
    """Computes word vectors from pieces and their shapes (case, spacing, first names).

    layer_range: The first layer to train, and the end of the layers to keep. The layers below
        the first stay frozen and do not read the shapes, so they need no backward pass.
    """

    def __init__(self, weights: PretrainedWeights, width: int, layer_range: Sequence[int]) -> None:
        super().__init__()
        config, tensors = weights.config, weights.tensors
        # RoBERTa counts positions from after its padding index.
        first_position = config["pad_token_id"] + 1 if config["model_type"] == "roberta" else 0
        positions = tensors["embeddings.position_embeddings.weight"][first_position:]
        segment = tensors["embeddings.token_type_embeddings.weight"][0]
        embed = partial(nn.Embedding.from_pretrained, freeze=False)
        self.pieces = embed(tensors["embeddings.word_embeddings.weight"])
        self.positions = embed(positions + segment)
        self.norm = weights.build_norm("embeddings.LayerNorm")
        self.shapes = embed(torch.zeros(SHAPE_COUNT, config["hidden_size"]))
        self.frozen_layer_count, layer_count = layer_range
        self.layers = nn.ModuleList(Layer(weights, index) for index in range(layer_count))
        if self.frozen_layer_count:
            for module in (self.pieces, self.positions, self.norm, self.layers[: layer_range[0]]):
                module.requires_grad_(False)
        self.projection = nn.Linear(config["hidden_size"], width)
        self.output_norm = nn.LayerNorm(width)

    def forward(self, batch: dict[str, Tensor], dropout: float = 0.0) -> Tensor:
        """`batch` holds the arrays of `pack_windows`."""
        device = batch["pieces"].device
        with torch.autocast(device.type, torch.bfloat16, enabled=supports_bfloat16(device)):
            attend = partial(_attend_within_windows, batch["boundaries"])
            states = self.encode_pieces(batch, attend, dropout)
        return self.project_words(states, batch["first_pieces"])

    def encode_pieces(self, batch: dict[str, Tensor], attend: Attention, dropout: float) -> Tensor:
        states = self.norm(self.pieces(batch["pieces"]) + self.positions(batch["positions"]))
        for index, layer in enumerate(self.layers):
            if index == self.frozen_layer_count:
                states = states + self.shapes(batch["shapes"])
            states = layer(states, attend, dropout)
        return states

    def project_words(self, states: Tensor, first_pieces: Tensor) -> Tensor:
        return self.output_norm(self.projection(states.index_select(0, first_pieces).float()))

    def convert_layers_to_bfloat16(self) -> None:
        """Convert the frozen matrices once, which autocast would otherwise do on every call."""
        for module in self.layers.modules():
            is_frozen = isinstance(module, nn.Linear) and not module.weight.requires_grad
            if is_frozen and supports_bfloat16(self.norm.weight.device):
                module.bfloat16()


def supports_bfloat16(device: torch.device) -> bool:
    """Whether bfloat16 is native. Emulated, it is much slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _attend_within_windows(boundaries: Tensor, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    if query.is_cuda and query.dtype == torch.bfloat16:
        size = _MAX_WINDOW_SIZE
        output = varlen_attn(query, key, value, boundaries, boundaries, size, size)
        assert isinstance(output, Tensor)
        return output
    lengths = boundaries.diff().tolist()
    windows = zip(*(part.transpose(0, 1)[None].split(lengths, 2) for part in (query, key, value)))
    outputs = [functional.scaled_dot_product_attention(*window) for window in windows]
    return torch.cat(outputs, dim=2)[0].transpose(0, 1)
