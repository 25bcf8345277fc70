"""Runs a `DocProcessor` on every record of the inputs, and yields or writes the results."""

import hashlib
import sys
from collections.abc import Collection, Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from itertools import chain, islice, tee
from pathlib import Path

from tqdm import tqdm

from ..formats.input_records import InputRecord
from ..formats.output_manifest import register_outputs
from ..formats.readers import (
    FORMATS,
    STANDARD_INPUT,
    find_files,
    split_files,
    strip_compression_suffix,
)
from .options import format_error_message
from .output_files import check_outputs, get_file_ids, lock_output
from .output_formats import Writer
from .pipeline_loader import Settings, get_pipeline
from .resumable_output import Progress, ResumableOutput
from .workers import DocProcessor, Job, Pool, RecordResult, open_pool, process_records

#: In an output's name, this is replaced by each input's stem, giving one output per input.
SHARD_PLACEHOLDER = "{}"
# The progress bar updates once per record, so for large input it is shown without a delay.
_LARGE_INPUT_BYTES = 100_000


def process_inputs(
    inputs: list[Path],
    settings: Settings,
    processor: DocProcessor,
    *,
    annotate: bool = True,
    formats: Collection[str] = FORMATS,
    n_process: int = 1,
    scheduler: str | None = None,
) -> Iterator[tuple[InputRecord, RecordResult]]:
    """Find the files in `inputs`, and yield each record with the result of `processor`, in order.

    annotate: Run the component on each Doc before `processor`.
    formats: The formats to select from a directory.
    """
    with _start_job(inputs, settings, formats, n_process, scheduler) as (files, pool):
        yield from _process_files(files, Job(settings, processor, annotate), pool)


@contextmanager
def _start_job(
    inputs: list[Path],
    settings: Settings,
    formats: Collection[str],
    n_process: int,
    scheduler: str | None,
) -> Iterator[tuple[list[Path], Pool | None]]:
    files = find_files(inputs, formats)
    # Invalid settings fail once here, not in every worker. Forked workers inherit the pipeline.
    get_pipeline(settings)
    with open_pool(n_process, scheduler) as pool:
        yield files, pool


def _process_files(
    files: list[Path], job: Job, pool: Pool | None = None, progress: Progress | None = None
) -> Iterator[tuple[InputRecord, RecordResult]]:
    """Yield each record with its result. Progress and errors go to standard error."""
    progress = progress or Progress(None)
    numbered_records = enumerate(split_files(files, job.settings.read_options))
    input_records, queued = tee(islice(numbered_records, progress.record_count, None))
    is_stream = _includes_stream(files)
    total = None if is_stream else sum(file.stat().st_size for file in files)
    with tqdm(
        total=total,
        initial=progress.bytes_read,
        unit="B",
        unit_scale=True,
        delay=0 if (total or 0) > _LARGE_INPUT_BYTES else 1,
        disable=None,
        leave=False,
    ) as bar:
        for record_result, (_, input_record) in zip(
            process_records(queued, job, pool, is_stream=is_stream), input_records
        ):
            if record_result.error:
                bar.write(format_error_message(record_result.error), file=sys.stderr)
            bar.update(input_record.size)
            yield input_record, record_result


def _includes_stream(files: list[Path]) -> bool:
    return not all(file.is_file() and file != STANDARD_INPUT for file in files)


def write_outputs(
    inputs: list[Path],
    output: Path,
    writer: Writer,
    settings: Settings,
    *,
    n_process: int = 1,
    scheduler: str | None = None,
) -> list[tuple[Path | None, int]]:
    """Write or resume each output shard. Return each one's path and count of failed records."""
    with _start_job(inputs, settings, FORMATS, n_process, scheduler) as (files, pool):
        return _write_shards(inputs, _map_shards(files, output), writer, settings, pool)


def _map_shards(files: list[Path], output: Path) -> dict[Path, list[Path]]:
    """Map each output path to its input files."""
    shards = {output: files}
    if SHARD_PLACEHOLDER in output.name:
        shards = {
            output.with_name(
                output.name.replace(SHARD_PLACEHOLDER, strip_compression_suffix(file).stem)
            ): [file]
            for file in files
        }
        if len(shards) < len(files):
            raise ValueError("two inputs have the same name, so their outputs would have too")
    check_outputs(shards, files)
    return shards


def _write_shards(
    inputs: list[Path],
    shards: dict[Path, list[Path]],
    writer: Writer,
    settings: Settings,
    pool: Pool | None,
) -> list[tuple[Path | None, int]]:
    register_outputs(shards, inputs)
    input_ids = get_file_ids(chain.from_iterable(shards.values()))
    resumable_outputs, results = [], []
    for target, sources in shards.items():
        with lock_output(target):
            resumable_output = ResumableOutput(
                target, writer, _compute_fingerprint(sources, settings, writer)
            )
            if not resumable_output.progress.finished:
                for input_record, record_result in _process_files(
                    sources, Job(settings, writer.processor), pool, resumable_output.progress
                ):
                    resumable_output.add_record(record_result.result, input_record.size)
            path = resumable_output.finish_output(
                _choose_incomplete_path(target, input_ids, shards)
            )
        if path and path != target:
            register_outputs([path], inputs)
        results.append((path, resumable_output.progress.error_count))
        resumable_outputs.append(resumable_output)
    for resumable_output in resumable_outputs:
        resumable_output.delete_checkpoint()
    return results


def _choose_incomplete_path(
    output: Path, input_ids: set[tuple[int, int]], outputs: Container[Path]
) -> Path:
    """Return NAME.incomplete.EXT, with the infix repeated while that is an input or an output."""
    path = output
    while path in outputs or get_file_ids([path]) & input_ids:
        path = path.with_suffix(f".incomplete{path.suffix}")
    return path


def _compute_fingerprint(files: list[Path], settings: Settings, writer: Writer) -> str | None:
    """Return a hash of the inputs and settings, or None for a stream, which cannot be resumed."""
    if _includes_stream(files):
        return None
    directories = [
        Path(directory) for directory in (settings.classifiers, settings.model) if directory
    ]
    models = [meta for directory in directories for meta in sorted(directory.rglob("meta.json"))]
    states = [(str(f), f.stat().st_size, f.stat().st_mtime_ns) for f in (*files, *models)]
    options = replace(settings, predict=frozenset()), sorted(settings.predict), writer.header
    job = version("spacy_refchoice"), states, options, writer.options
    return hashlib.sha256(repr(job).encode()).hexdigest()
