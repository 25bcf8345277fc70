"""Banded views of a flat batch, which make the cost of pairwise scores linear in its length."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional


@dataclass(frozen=True)
class Band:
    """Each block of `block_size` rows is paired with itself and the rows in its two margins."""

    block_size: int
    left_margin: int
    right_margin: int

    @property
    def width(self) -> int:
        return self.left_margin + self.block_size + self.right_margin

    def split_rows(self, tensor: Tensor) -> Tensor:
        """Reshape (rows, ...) to (blocks, block_size, ...), padding with zeros."""
        return self._pad_rows(tensor, 0, 0).unflatten(0, (-1, self.block_size))

    def split_columns(self, tensor: Tensor) -> Tensor:
        """Reshape (rows, ...) to (blocks, ..., width), padding with zeros."""
        padded = self._pad_rows(tensor, self.left_margin, self.right_margin)
        return padded.unfold(0, self.width, self.block_size)

    def get_first_columns(self, row_count: int, device: torch.device) -> Tensor:
        """Per row, the index of the row that the first column of its band stands for."""
        batches = torch.arange(row_count, device=device) // self.block_size
        return batches * self.block_size - self.left_margin

    def _pad_rows(self, tensor: Tensor, before: int, after: int) -> Tensor:
        after += -len(tensor) % self.block_size
        return functional.pad(tensor, (0, 0) * (tensor.dim() - 1) + (before, after))
