"""Loads an exported student into PyTorch again, so that training can resume from the package."""

import re

import onnx
import torch
from torch import Tensor

from spacy_refchoice.encoder.modules.model import EncoderModel
from spacy_refchoice.model_archive import ModelArchive


def load_exported_weights(model: EncoderModel, archive: ModelArchive) -> None:
    """Replace the parameters of `model`, which take on the archive's pruned shapes."""
    arrays = {
        re.sub(r"^word_graph\.|_Transposed", "", initializer.name): torch.tensor(
            onnx.numpy_helper.to_array(initializer)
        )
        for graph in archive.meta["outputs"]
        for initializer in onnx.load_from_string(archive.files[f"{graph}.onnx"]).graph.initializer
    }
    for name, parameter in model.named_parameters():
        if f"{name}_quantized" in arrays:
            parameter.data = _dequantize_weight(arrays, name).contiguous()
        # Prediction does not use `scheme_offset`, so it is not exported.
        elif name != "scheme_offset":
            parameter.data = arrays[name]


def _dequantize_weight(arrays: dict[str, Tensor], name: str) -> Tensor:
    codes = arrays[f"{name}_quantized"].float() - arrays[f"{name}_zero_point"].float()
    weight = codes * arrays[f"{name}_scale"]
    # The weights of linear layers are stored transposed.
    return weight if name == "backbone.pieces.weight" else weight.T
