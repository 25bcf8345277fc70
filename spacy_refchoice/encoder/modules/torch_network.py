"""Runs an `EncoderModel` for prediction."""

import multiprocessing
from collections.abc import Iterable, Iterator
from copy import deepcopy
from pathlib import Path
from typing import Self

import numpy as np
import torch
from torch import Tensor

from ...model_archive import ModelArchive
from ..network import Network
from ..windows import Window, WindowSplitter, pack_windows
from .adapter_archive import load_adapted_model
from .adapters import merge_adapters
from .model import EncoderModel

#: The pieces per call of the backbone. A CPU gains nothing from larger batches.
_CPU_BATCH_SIZE, _GPU_BATCH_SIZE = 1024, 16_384


class TorchNetwork:
    """Implements `Network`. The backbone runs on the model's device, and the heads on the CPU."""

    calibration = (1.0, 0.0)
    pronoun_error_network: Network | None = None

    def __init__(self, model: EncoderModel, window_splitter: WindowSplitter) -> None:
        self.labels, self.backbone, self.window_splitter = (
            model.labels,
            model.backbone,
            window_splitter,
        )
        self.graphs = {name: deepcopy(graph).cpu() for name, graph in model.build_graphs().items()}
        self.device = model.scheme_offset.device

    @classmethod
    def from_archive(cls, archive: ModelArchive, base_directory: Path, device: str | None) -> Self:
        """Load an adapter for prediction. `device` defaults to a CUDA GPU if there is one."""
        model = load_adapted_model(archive, base_directory)
        model.to(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        merge_adapters(model.backbone)
        model.requires_grad_(False).backbone.convert_layers_to_bfloat16()
        size, context = archive.meta["window"], archive.meta["context"]
        return cls(model, WindowSplitter(model.tokenizer, size=size, context=context))

    def encode_windows(self, windows: Iterable[Window]) -> Iterator[dict[str, np.ndarray]]:
        if multiprocessing.parent_process():
            # Workers share the cores, and a forked one deadlocks on its parent's thread pool.
            torch.set_num_threads(1)
        batch_size = _CPU_BATCH_SIZE if self.device.type == "cpu" else _GPU_BATCH_SIZE
        for batch in _batch_windows(windows, batch_size):
            word_counts = [len(window.first_pieces) for window in batch]
            for window, vectors in zip(batch, self.compute_vectors(batch).split(word_counts)):
                yield self.run("words", vectors=vectors.numpy(), preset_starts=window.preset_starts)

    @torch.no_grad()
    def compute_vectors(self, windows: list[Window]) -> Tensor:
        arrays = pack_windows(windows).items()
        return self.backbone({k: torch.from_numpy(v).to(self.device) for k, v in arrays}).cpu()

    @torch.no_grad()
    def run(self, graph: str, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        module = self.graphs[graph]
        outputs = module(**{name: torch.from_numpy(array) for name, array in inputs.items()})
        return {name: output.numpy() for name, output in zip(module.output_names, outputs)}


def _batch_windows(windows: Iterable[Window], batch_size: int) -> Iterator[list[Window]]:
    batch, piece_count = [], 0
    for window in windows:
        batch.append(window)
        piece_count += len(window.pieces)
        if piece_count >= batch_size:
            yield batch
            batch, piece_count = [], 0
    if batch:
        yield batch
