"""Divides work among the CPU's cores."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

import torch

Input = TypeVar("Input")
Output = TypeVar("Output")


def get_worker_count(device: torch.device) -> int:
    """With a GPU, each core runs a process that feeds it. Otherwise one process uses them all."""
    return max(1, (os.cpu_count() or 1) - 1) if device.type == "cuda" else 1


def map_in_processes(
    function: Callable[[Input], Output], inputs: Iterable[Input], process_count: int
) -> list[Output]:
    if process_count == 1:
        return list(map(function, inputs))
    # A forked process cannot use CUDA once its parent has.
    with ProcessPoolExecutor(process_count, get_context("spawn")) as executor:
        return list(executor.map(function, inputs))
