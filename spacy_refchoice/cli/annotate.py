"""`refchoice annotate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..formats.jsonl_writer import render_jsonl
from ..formats.readers import STANDARD_INPUT
from ..formats.terminal import render_terminal
from .options import (
    ERROR_EXIT_CODE,
    STANDARD_OUTPUT,
    ProcessCount,
    ignore_broken_pipe,
    report_failed_records,
    wrap_command,
)
from .output_formats import WRITERS, Writer, get_writer, make_annotation_processor
from .pipeline_loader import Settings
from .runner import process_inputs, write_outputs

Scheduler = Annotated[str | None, Option(help="The address of a Dask scheduler.")]


@wrap_command
def annotate(
    settings: Settings,
    inputs: Annotated[
        list[Path] | None, Argument(help="Files and directories. By default, standard input.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help=f"A file ending in {', '.join(WRITERS)}, or - for JSON Lines on standard output."
            " {} in its name stands for each input's name. An interrupted run resumes.",
        ),
    ] = None,
    n_process: ProcessCount = 1,
    scheduler: Scheduler = None,
) -> None:
    """Find chains, predict each reference's form and flag notional agreement."""
    if not inputs and sys.stdin.isatty():
        raise ValueError("no input: pass a file or directory, or pipe text to standard input")
    inputs = inputs or [STANDARD_INPUT]
    if output and output != STANDARD_OUTPUT:
        writer = get_writer(output)
    else:
        writer = Writer(make_annotation_processor(render_jsonl if output else render_terminal))
    stream_outputs(inputs, output, writer, settings, n_process=n_process, scheduler=scheduler)


def stream_outputs(
    inputs: list[Path],
    output: Path | None,
    writer: Writer,
    settings: Settings,
    *,
    n_process: int,
    scheduler: str | None,
) -> None:
    """Write to `output`, or to the terminal if it is None. Exit with 2 if a record fails."""
    if output and output != STANDARD_OUTPUT:
        report_failed_records(
            write_outputs(
                inputs, output, writer, settings, n_process=n_process, scheduler=scheduler
            )
        )
        return
    failed = False
    with ignore_broken_pipe():
        for _, (content, error) in process_inputs(
            inputs, settings, writer.processor, n_process=n_process, scheduler=scheduler
        ):
            failed |= error is not None
            if content:
                typer.echo(content if output else content.decode(), nl=False)
    if failed:
        raise typer.Exit(ERROR_EXIT_CODE)
