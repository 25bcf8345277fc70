"""The `refchoice` command."""

import gc

import typer

from .annotate import annotate
from .check import check
from .chunk import chunk
from .classifiers import evaluate, features, train
from .generate import generate
from .rewrite import rewrite
from .studies import study

app = typer.Typer(
    help="Coreference, referential choice and notional agreement in English text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for function in (annotate, check, rewrite, chunk, generate, features, train, evaluate):
    app.command()(function)
app.add_typer(study, name="study")


def main() -> None:
    # Otherwise the collector traverses every imported object again, above all on exit.
    gc.freeze()
    app(prog_name="refchoice")
