"""The interface of a trained network, in PyTorch or in ONNX."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Protocol, Self

import numpy as np

from ..model_archive import ModelArchive
from .windows import Window, WindowSplitter

#: The number of content words compared per mention.
BAG_SIZE = 5


class FeatureColumn(IntEnum):
    """The columns of the attribute matrix. String ids start at 1; 0 matches nothing."""

    ORDINAL = 0
    START = 1
    END = 2
    SENTENCE = 3
    PARAGRAPH = 4
    QUOTATION = 5
    SPEAKER = 6
    WORD = 7
    STEM = 8
    LAST_WORD = 9
    TEXT = 10
    INITIALS = 11
    #: The ordinal of the latest mention with the same anchor word, or -1.
    SAME_WORD = 12
    SAME_LAST_WORD = 13
    SAME_TEXT = 14
    BAG = 15


class PronounErrorType(IntEnum):
    """The columns of the output that rates third-person pronouns and bare demonstratives."""

    NONE = 0
    #: A writer would have used a full phrase.
    UNCLEAR = 1
    #: It is "they" for what should be "it".
    SWITCHED = 2
    #: Its antecedent is near, but a writer would have used a noun because of a competitor.
    AMBIGUOUS = 3


@dataclass(frozen=True)
class Labels:
    """The names of the network's output columns."""

    tags: list[str]
    deps: list[str]
    entity_types: list[str]
    relations: list[str]


class Network(Protocol):
    """Three graphs: `words` reads a window, `links` ranks antecedents, `units` attaches units."""

    #: Another network whose probabilities of pronoun errors replace this one's.
    pronoun_error_network: "Network | None" = None

    @property
    def labels(self) -> Labels: ...

    @property
    def window_splitter(self) -> WindowSplitter: ...

    @property
    def calibration(self) -> tuple[float, float]:
        """The slope and intercept that correct the log-odds of a link."""

    def encode_windows(self, windows: Iterable[Window]) -> Iterator[dict[str, np.ndarray]]:
        """Yield the outputs of the `words` graph for each window, in order."""

    def run(self, graph: str, **inputs: np.ndarray) -> dict[str, np.ndarray]: ...


class ArchivedNetwork(Network):
    """A network that a component saves and loads as one archive."""

    archive: ModelArchive

    @cached_property
    def labels(self) -> Labels:
        return Labels(**self.archive.meta["labels"])

    @property
    def calibration(self) -> tuple[float, float]:
        slope, intercept = self.archive.meta["calibration"]
        return slope, intercept

    @abstractmethod
    def copy_with_archive(self, archive: ModelArchive) -> Self:
        """Return a network with the same settings and the weights in `archive`."""

    @abstractmethod
    def load_model(self) -> None:
        """Read and verify the model now, instead of on first use."""
