"""The options that all commands share, and error reporting."""

import inspect
import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from ..formats.input_records import ReadOptions
from ..formats.readers import FORMATS, Annotation
from ..formats.terminal import strip_control_characters
from ..formats.text_encoding import normalize_codec
from .pipeline_loader import RESOLVERS, Settings

#: The exit code for invalid input. Typer uses the same one for invalid options.
ERROR_EXIT_CODE = 2
STANDARD_OUTPUT = Path("-")
ENCODING_HELP = "The encoding of text files. UTF-8, UTF-16 and Windows-1252 are detected."
_STUDY_MODULES = "joblib matplotlib onnx pandas readability scipy skl2onnx statsmodels".split()
_PARAMETER_HINT = re.compile(r"pass (encoding|format|text_column)=")
_LARGE_MODULES = ("safetensors", "torch")
_INPUT, _PIPELINE = "Input", "Pipeline"

Inputs = Annotated[list[Path], Argument(help="Files and directories; - is standard input.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON Lines.")]
ProcessCount = Annotated[int, Option(min=1, help="The number of processes to use.")]


def _make_option(panel: str, text: str, **settings: Any) -> Any:
    return Option(help=text, rich_help_panel=panel, **settings)


def _build_settings(
    encoding: Annotated[str | None, _make_option(_INPUT, ENCODING_HELP)] = None,
    format: Annotated[
        str | None,
        _make_option(_INPUT, f"One of {', '.join(FORMATS)}. By default, the extension decides."),
    ] = None,
    text_column: Annotated[
        str, _make_option(_INPUT, "The CSV column or JSON key with the text.")
    ] = "text",
    predict: Annotated[
        list[Annotation] | None,
        _make_option(_INPUT, "Predict this annotation even where the input has it."),
    ] = None,
    model: Annotated[str | None, _make_option(_PIPELINE, "A spaCy pipeline to run first.")] = None,
    encoder: Annotated[
        str | None, _make_option(_PIPELINE, "default, large, or a trained encoder's directory.")
    ] = None,
    base_model: Annotated[
        Path | None, _make_option(_PIPELINE, "A copy of roberta-large, instead of the download.")
    ] = None,
    classifiers: Annotated[
        Path | None, _make_option(_PIPELINE, "A directory from `refchoice train`.")
    ] = None,
    resolver: Annotated[
        str | None, _make_option(_PIPELINE, f"One of {', '.join(RESOLVERS)}.")
    ] = None,
    threshold: Annotated[
        float | None, _make_option(_PIPELINE, "The confidence that a link needs.", min=0, max=1)
    ] = None,
    scheme: Annotated[
        str | None,
        _make_option(_PIPELINE, "The guidelines for predicted chains: gum or ontonotes."),
    ] = None,
    genre: Annotated[
        str | None, _make_option(_PIPELINE, "The genre of texts that give none.")
    ] = None,
    variety: Annotated[str | None, _make_option(_PIPELINE, "american or british.")] = None,
) -> Settings:
    read_options = ReadOptions(encoding and normalize_codec(encoding), text_column, format)
    annotations = frozenset(predict or ())
    return Settings(
        read_options,
        annotations,
        model,
        classifiers,
        resolver,
        threshold,
        scheme,
        genre,
        variety,
        encoder=encoder,
        base_model=base_model,
    )


@contextmanager
def ignore_broken_pipe() -> Iterator[None]:
    """Leave the block without an error if the reader of stdout, such as `head`, exits."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def wrap_command(function: Callable[..., None]) -> Callable[..., None]:
    """Expand a `settings` parameter into the shared options, and report input errors briefly."""
    command_parameters = dict(inspect.signature(function).parameters)
    shared = (
        inspect.signature(_build_settings).parameters
        if command_parameters.pop("settings", None)
        else {}
    )

    @wraps(function)
    def run_command(**options: Any) -> None:
        try:
            if shared:
                options["settings"] = _build_settings(
                    **{name: options.pop(name) for name in shared}
                )
            with ignore_broken_pipe():
                function(**options)
        except ModuleNotFoundError as error:
            module = (error.name or "").partition(".")[0]
            if module not in (*_STUDY_MODULES, *_LARGE_MODULES):
                raise
            extra = "large" if module in _LARGE_MODULES else "study"
            exit_with_error(f"this command needs {error.name}: install the '{extra}' extra")
        except (ValueError, OSError, BrokenExecutor) as error:
            exit_with_error(str(error))

    parameters = [
        p.replace(kind=p.KEYWORD_ONLY) for p in (*command_parameters.values(), *shared.values())
    ]
    run_command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run_command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run_command


def format_error_message(message: str) -> str:
    """Return a message for the terminal, with the readers' parameters replaced by their flags."""
    message = _PARAMETER_HINT.sub(lambda match: f"pass --{match[1].replace('_', '-')} ", message)
    return f"error: {strip_control_characters(message)}"


def exit_with_error(message: str) -> None:
    typer.echo(format_error_message(message), err=True)
    raise typer.Exit(ERROR_EXIT_CODE)


def report_failed_records(results: list[tuple[Path | None, int]]) -> None:
    """Exit with an error if any record failed, and print the path of the other records."""
    problems = [
        f"{error_count} failed; "
        + (f"the other records are in {path}" if path else "nothing was written")
        for path, error_count in results
        if error_count
    ]
    if problems:
        exit_with_error("\n".join(problems))
