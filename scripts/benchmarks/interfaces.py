"""The interfaces that the speed benchmarks time, each as a function of a list of texts."""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch
from typer.testing import CliRunner

from spacy_refchoice import resolve_messages
from spacy_refchoice.cli import app, pipeline_loader
from spacy_refchoice.cli.options import ERROR_EXIT_CODE
from spacy_refchoice.cli.output_formats import WRITERS
from spacy_refchoice.pipeline.components import find_component

Interface = Callable[[list[str]], None]
WARM_UP_TEXT = "The jury went out. They came back soon, and Ann told Bo that she had won."
_MESSAGES_PER_CHAT = 6


def make_pipeline(factory: str = "ref_choice", **config: Any) -> Language:
    nlp = spacy.blank("en")
    nlp.max_length = sys.maxsize
    nlp.add_pipe(factory, config=config)
    return nlp


def get_interfaces() -> dict[str, Callable[[], Interface]]:
    """Return a constructor for each interface, so that no cache has seen the texts before."""

    def bind_pipeline(run: Callable[..., None], factory: str = "ref_choice") -> Any:
        return lambda: partial(run, make_pipeline(factory))

    factories = ("ref_choice", "ref_coref", "ref_discourse", "ref_parser")
    return {
        **{f"{name}, nlp.pipe": bind_pipeline(run_pipe, name) for name in factories},
        "ref_choice, nlp(text)": bind_pipeline(run_single_calls),
        "explain": bind_pipeline(run_explain),
        "resolve_messages": bind_pipeline(run_resolve_messages),
        **{
            f"annotate to {ext}": partial(make_command, "annotate", "-o", f"out{ext}")
            for ext in WRITERS
        },
        "check": partial(make_command, "check"),
        "chunk": partial(make_command, "chunk"),
        "features": partial(make_command, "features"),
        "rewrite --mode resolve": partial(make_command, "rewrite", "--mode", "resolve"),
        "rewrite --mode natural": partial(make_command, "rewrite", "--mode", "natural"),
    }


def run_pipe(nlp: Language, texts: list[str], n_process: int = 1) -> None:
    # With spaCy's default of 1,000, one process would get all the articles.
    batch_size = max(1, len(texts) // 20) if n_process > 1 else None
    for doc in nlp.pipe(texts, n_process=n_process, batch_size=batch_size):
        _read_extensions(doc)


def _read_extensions(doc: Doc) -> object:
    return doc._.ref_chains, doc._.ref_choices, doc._.ref_agreement


def run_single_calls(nlp: Language, texts: list[str]) -> None:
    for text in texts:
        _read_extensions(nlp(text))


def run_baseline(nlp: Language, texts: list[str]) -> None:
    for _ in nlp.pipe(texts):
        pass


def run_explain(nlp: Language, texts: list[str]) -> None:
    for doc in nlp.pipe(texts):
        find_component(nlp).explain(doc)


def run_resolve_messages(nlp: Language, texts: list[str]) -> None:
    for chat in minibatch(texts, _MESSAGES_PER_CHAT):
        roles = ("user", "assistant") * len(chat)
        resolve_messages(nlp, [{"role": role, "content": text} for role, text in zip(roles, chat)])


def measure_long_text(text: str) -> tuple[float, float]:
    """Return the CPU seconds of annotating `text`, and this process's peak memory in GB."""
    nlp = make_pipeline()
    nlp(WARM_UP_TEXT)
    start = time.process_time()
    run_pipe(nlp, [text])
    unit = 1 if sys.platform == "darwin" else 1024
    peak_bytes = unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak_bytes / 1e9


def make_command(*arguments: str) -> Interface:
    """Return a function that runs `refchoice` in this process, on a JSON Lines file of texts."""
    pipeline_loader._load_pipeline.cache_clear()

    def run_command(texts: list[str]) -> None:
        with tempfile.TemporaryDirectory() as directory, chdir(directory):
            srsly.write_jsonl("in.jsonl", ({"text": text} for text in texts))
            result = CliRunner().invoke(app, [*arguments, "in.jsonl"], catch_exceptions=False)
        if result.exit_code == ERROR_EXIT_CODE:
            raise RuntimeError(f"refchoice {' '.join(arguments)} failed: {result.stderr}")

    return run_command
