"""Stores a fine-tuned `EncoderModel` as its adapter and heads, without the base model."""

import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import safetensors.torch
from torch import Tensor

from ...model_archive import ModelArchive
from ..network import Labels
from .adapters import add_adapters
from .model import EncoderModel

_FILE_NAME = "adapter.safetensors"


def create_adapter_archive(model: EncoderModel, base_directory: Path, **meta: Any) -> ModelArchive:
    weights = {name: value.half().cpu() for name, value in model.get_trainable_weights().items()}
    return ModelArchive.create(
        {_FILE_NAME: safetensors.torch.save(weights)},
        labels=asdict(model.labels),
        layer_range=model.layer_range,
        base_checksum=_compute_base_checksum(base_directory),
        **meta,
    )


def read_adapter_weights(archive: ModelArchive) -> dict[str, Tensor]:
    return safetensors.torch.load(archive.files[_FILE_NAME])


def load_adapted_model(archive: ModelArchive, base_directory: Path) -> EncoderModel:
    """Return the model with separate, trainable adapters."""
    if _compute_base_checksum(base_directory) != archive.meta["base_checksum"]:
        raise ValueError(
            f"{base_directory} does not hold {archive.meta['base_model']},"
            " which is the base model that the adapter was trained on"
        )
    weights = read_adapter_weights(archive)
    model = EncoderModel(
        Labels(**archive.meta["labels"]), base_directory, archive.meta["layer_range"]
    )
    add_adapters(
        model.backbone, rank=next(len(v) for name, v in weights.items() if name.endswith(".down"))
    )
    model.load_trainable_weights(weights)
    return model


def _compute_base_checksum(base_directory: Path) -> int:
    """Checksum one small parameter, which any other training of the model would have changed."""
    with safetensors.safe_open(base_directory / "model.safetensors", "pt") as file:
        names = (name for name in sorted(file.keys()) if name.endswith("embeddings.LayerNorm.bias"))
        return zlib.crc32(
            b"".join(file.get_tensor(name).float().numpy().tobytes() for name in names)
        )
