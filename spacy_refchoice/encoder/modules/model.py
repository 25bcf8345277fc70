"""The whole network: a backbone and its heads."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from ..network import Labels
from ..windows import load_tokenizer
from .backbone import Backbone, PretrainedWeights
from .graphs import LinkGraph, UnitGraph, WordGraph
from .link_head import LinkHead
from .unit_head import UnitHead
from .word_heads import MENTION_WIDTH, WordHeads

#: Both encoders have word vectors of this width, so that the student can start from the
#: teacher's heads and regress on its vectors.
WORD_WIDTH = 384


class EncoderModel(nn.Module):
    """base_directory: A BERT or RoBERTa model in the Hugging Face layout."""

    def __init__(self, labels: Labels, base_directory: Path, layer_range: Sequence[int]) -> None:
        super().__init__()
        self.labels, self.layer_range = labels, list(layer_range)
        settings = json.loads((base_directory / "tokenizer.json").read_text("utf-8"))
        self.tokenizer_json = json.dumps(settings | {"truncation": None, "padding": None})
        self.tokenizer = load_tokenizer(self.tokenizer_json)
        self.backbone = Backbone(PretrainedWeights(base_directory), WORD_WIDTH, layer_range)
        self.word_heads = WordHeads(WORD_WIDTH, labels)
        self.link_head = LinkHead()
        self.unit_head = UnitHead(len(labels.relations))
        # In training, this is added to the mentions whose links do not follow GUM's distribution.
        self.scheme_offset = nn.Parameter(torch.zeros(MENTION_WIDTH))

    def build_graphs(self) -> dict[str, WordGraph | LinkGraph | UnitGraph]:
        return {
            "words": WordGraph(self.word_heads),
            "links": LinkGraph(self.link_head),
            "units": UnitGraph(self.unit_head),
        }

    def get_trainable_weights(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}

    def load_trainable_weights(self, weights: dict[str, Tensor]) -> None:
        expected = {name: value.shape for name, value in self.get_trainable_weights().items()}
        if expected != {name: value.shape for name, value in weights.items()}:
            raise ValueError("the weights were trained on a base model of another architecture")
        self.load_state_dict(weights, strict=False)
