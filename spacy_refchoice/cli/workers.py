"""Processes batches of records in this process, a process pool or Dask, preserving order."""

import multiprocessing
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from spacy.tokens import Doc

from ..errors import InputError
from ..formats.input_records import InputRecord
from ..pipeline.components import RefChoice
from .pipeline_loader import Settings, get_pipeline

#: Computes the result for (component, Doc, index of the Doc).
DocProcessor = Callable[[RefChoice, Doc, int], Any]
Batch = list[tuple[int, InputRecord]]
_BATCH_BYTES = 20_000
_BATCH_RECORDS = 200
_POLL_SECONDS = 10
_WORKER_TIMEOUT_SECONDS = 120
# Dask may run several tasks in one process, and a spaCy pipeline is not thread-safe.
_PIPELINE_LOCK = threading.Lock()


class Job(NamedTuple):
    """What a worker does with each record."""

    settings: Settings
    processor: DocProcessor
    #: Whether the component runs before `processor`. The other components always do.
    annotate: bool = True


class RecordResult(NamedTuple):
    """The result of one record, or its error message."""

    result: Any
    error: str | None


class Pool(NamedTuple):
    executor: Executor
    worker_count: int
    #: Called while a result is pending. Raises if the pool has no workers and gets none.
    wait_for_workers: Callable[[], None] = lambda: None

    def wait_for_result(self, future: Future[list[RecordResult]]) -> list[RecordResult]:
        while not wait([future], timeout=_POLL_SECONDS).done:
            self.wait_for_workers()
        return future.result()


def process_batch(job: Job, batch: Batch) -> list[RecordResult]:
    """Return a result per record. If one fails, the batch is retried record by record."""
    try:
        with _PIPELINE_LOCK:
            return [RecordResult(result, None) for result in _compute_results(job, batch)]
    except ValueError as error:
        if len(batch) == 1:
            [(_, input_record)] = batch
            if isinstance(error, InputError):
                return [RecordResult(None, input_record.format_error(error))]
            # The command line would print a ValueError as a usage error, with no traceback.
            raise RuntimeError(f"internal error at {input_record.format_error(error)}") from error
    return [result for entry in batch for result in process_batch(job, [entry])]


def _compute_results(job: Job, batch: Batch) -> Iterator[Any]:
    pipeline = get_pipeline(job.settings)
    docs = [pipeline.read_doc(input_record) for _, input_record in batch]
    for (doc_index, _), doc in zip(batch, pipeline.component.pipe(docs) if job.annotate else docs):
        yield job.processor(pipeline.component, doc, doc_index)


def process_records(
    input_records: Iterable[tuple[int, InputRecord]],
    job: Job,
    pool: Pool | None = None,
    *,
    is_stream: bool = False,
) -> Iterator[RecordResult]:
    """Yield results in input order. The number of pending batches is limited, to bound memory.

    is_stream: Reading may block, so without `pool`, no record waits for a batch to fill.
    """
    if pool is None:
        for batch in _iter_batches(input_records, 1 if is_stream else _BATCH_RECORDS):
            yield from process_batch(job, batch)
        return
    pending: deque[Any] = deque()
    for batch in _iter_batches(input_records, _BATCH_RECORDS):
        pending.append(pool.executor.submit(process_batch, job, batch))
        if len(pending) > 4 * pool.worker_count:
            yield from pool.wait_for_result(pending.popleft())
    while pending:
        yield from pool.wait_for_result(pending.popleft())


def _iter_batches(
    input_records: Iterable[tuple[int, InputRecord]], max_records: int
) -> Iterator[Batch]:
    batch, size = [], 0
    for doc_index, input_record in input_records:
        batch.append((doc_index, input_record))
        size += input_record.size
        if size >= _BATCH_BYTES or len(batch) >= max_records:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@contextmanager
def open_pool(n_process: int = 1, scheduler: str | None = None) -> Iterator[Pool | None]:
    """Yield a Dask pool if `scheduler` is set, a process pool if `n_process` > 1, or None."""
    if scheduler:
        try:
            from distributed import Client
        except ImportError as error:
            raise ValueError("--scheduler needs Dask: install the 'dask' extra") from error
        with Client(scheduler, set_as_default=False) as client:
            wait_for_workers = partial(_wait_for_dask_workers, client, scheduler)
            wait_for_workers()
            yield Pool(client.get_executor(pure=False), len(client.nthreads()), wait_for_workers)
    elif n_process > 1:
        executor = ProcessPoolExecutor(n_process, initializer=_exit_with_parent)
        try:
            yield Pool(executor, n_process)
        finally:
            executor.shutdown(cancel_futures=True)
    else:
        yield None


def _wait_for_dask_workers(client: Any, scheduler: str) -> None:
    if client.nthreads():
        return
    timeout = _WORKER_TIMEOUT_SECONDS
    print(f"waiting up to {timeout} s for a Dask worker at {scheduler}", file=sys.stderr)
    try:
        client.wait_for_workers(1, timeout=timeout)
    except TimeoutError as error:
        raise TimeoutError(f"no Dask worker joined {scheduler} within {timeout} s") from error


def _exit_with_parent() -> None:
    """Exit when the parent process is killed. A worker would otherwise block indefinitely."""

    def wait_for_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=wait_for_parent, daemon=True).start()
