"""The settings of a training stage. configs/teacher.cfg explains each."""

from dataclasses import dataclass
from pathlib import Path

import torch
from confection import Config

from spacy_refchoice.encoder.base_model import fetch_base_model

from .augmentation import AugmentationRates


@dataclass(frozen=True, kw_only=True)
class TrainingConfig:
    device: torch.device
    base_model: str
    base_revision: str
    layer_range: list[int]
    window_size: int
    window_context: list[int]
    training_window_sizes: list[int]
    seconds: float
    batch_words: int
    backbone_learning_rate: float
    head_learning_rate: float
    warmup_fraction: float
    mask_rate: float
    backbone_dropout: float
    head_dropout: float
    pruned_fractions: dict[str, float]
    corpus_weights: dict[str, float]
    loss_weights: dict[str, float]
    augmentation: AugmentationRates
    source_weights: dict[str, float]


def load_training_config(path: Path, scale: float, base_model: str) -> TrainingConfig:
    """Read `path`. Without a GPU, its `[cpu]` section overrides the others.

    scale: Multiplies the duration.
    base_model: Replaces the setting of that name, unless it is empty.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    sections = Config().from_disk(path)
    overrides = sections.pop("cpu")
    settings = {"source_weights": {}, **sections.pop("training"), **sections}
    settings |= overrides if device.type == "cpu" else {}
    settings["seconds"] *= scale
    settings["base_model"] = base_model or settings["base_model"]
    settings["augmentation"] = AugmentationRates(**settings["augmentation"])
    return TrainingConfig(device=device, **settings)


def get_base_directory(config: TrainingConfig) -> Path:
    """`base_model` is a local directory, or the name of a model on the Hugging Face hub."""
    directory = Path(config.base_model)
    return (
        directory
        if directory.is_dir()
        else fetch_base_model(config.base_model, config.base_revision)
    )
