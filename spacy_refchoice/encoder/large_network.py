"""The large encoder: a pretrained model that the user fetches, plus a shipped adapter."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ..model_archive import MODEL_DIRECTORY, ModelArchive
from .base_model import check_base_directory, fetch_base_model
from .network import ArchivedNetwork
from .onnx_network import OnnxNetwork
from .windows import Window, WindowSplitter

if TYPE_CHECKING:
    from .modules.torch_network import TorchNetwork


class LargeNetwork(ArchivedNetwork):
    """Implements `Network`. The base model is loaded on first use, and never saved or pickled."""

    def __init__(
        self, archive: ModelArchive, *, base_directory: Path | None, device: str | None
    ) -> None:
        for module in ("torch", "safetensors"):
            if find_spec(module) is None:
                raise ModuleNotFoundError(
                    f"the large encoder needs {module}: install the 'large' extra", name=module
                )
        self.archive = archive
        self.base_directory = base_directory
        self.device = device
        # Rating pronouns takes millions of training words, and `check` is fitted to these ratings.
        self.pronoun_error_network = OnnxNetwork(ModelArchive(MODEL_DIRECTORY / "encoder"))

    def copy_with_archive(self, archive: ModelArchive) -> Self:
        return type(self)(archive, base_directory=self.base_directory, device=self.device)

    def load_model(self) -> None:
        _ = self._torch_network

    @property
    def window_splitter(self) -> WindowSplitter:
        return self._torch_network.window_splitter

    def encode_windows(self, windows: Iterable[Window]) -> Iterator[dict[str, np.ndarray]]:
        return self._torch_network.encode_windows(windows)

    def run(self, graph: str, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        return self._torch_network.run(graph, **inputs)

    @cached_property
    def _torch_network(self) -> "TorchNetwork":
        from .modules.torch_network import TorchNetwork

        meta = self.archive.meta
        if "base_model" not in meta:
            raise ValueError("path holds a default encoder, which refchoice.Encoder.v1 loads")
        if self.base_directory:
            base_directory = check_base_directory(self.base_directory)
        else:
            base_directory = fetch_base_model(meta["base_model"], meta["base_revision"])
        return TorchNetwork.from_archive(self.archive, base_directory, self.device)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_torch_network"}
