"""The trained network, run by onnxruntime."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..model_archive import ModelArchive
from .network import ArchivedNetwork
from .windows import Window, WindowSplitter, load_tokenizer


class OnnxNetwork(ArchivedNetwork):
    """Implements `Network`. Each call encodes one window, so results do not depend on batching."""

    def __init__(
        self, archive: ModelArchive, *, threads: int = 1, provider: str = "CPUExecutionProvider"
    ) -> None:
        if threads < 1:
            raise ValueError(f"threads must be 1 or more, not {threads}")
        self.archive = archive
        self.threads = threads
        self.provider = provider

    def copy_with_archive(self, archive: ModelArchive) -> Self:
        return type(self)(archive, threads=self.threads, provider=self.provider)

    def load_model(self) -> None:
        _ = self.window_splitter

    @cached_property
    def window_splitter(self) -> WindowSplitter:
        if "base_model" in self.archive.meta:
            raise ValueError("path holds a large encoder, which refchoice.LargeEncoder.v1 loads")
        tokenizer = load_tokenizer(self.archive.files["tokenizer.json"].decode())
        return WindowSplitter(tokenizer, size=self.archive.meta["window"])

    def encode_windows(self, windows: Iterable[Window]) -> Iterator[dict[str, np.ndarray]]:
        for window in windows:
            yield self.run(
                "words",
                pieces=window.pieces,
                shapes=window.shapes,
                first_pieces=window.first_pieces,
                preset_starts=window.preset_starts,
            )

    def run(self, graph: str, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        session = self.archive.get_session(graph, threads=self.threads, provider=self.provider)
        names = self.archive.meta["outputs"][graph]
        return dict(zip(names, session.run(names, inputs)))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "window_splitter"}
