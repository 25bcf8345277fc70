"""Speed by interface, by stage, by number of cores and by length of text."""

import gc
import multiprocessing
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle
from typing import Any
from unittest.mock import patch

import spacy
from pandas import DataFrame
from spacy.language import Language
from spacy.tokens import Doc

from spacy_refchoice.classifiers.classifier import Classifier
from spacy_refchoice.encoder.onnx_network import OnnxNetwork

from .interfaces import (
    WARM_UP_TEXT,
    Interface,
    get_interfaces,
    make_command,
    make_pipeline,
    measure_long_text,
    run_baseline,
    run_pipe,
)

#: The same tokens, divided into texts in several ways, by name.
Inputs = dict[str, list[str]]


def build_inputs(docs: Iterable[Doc], token_count: int) -> Inputs:
    """Take the first `token_count` tokens of `docs`, which are repeated if they have fewer."""
    sentences, articles = [], []
    for doc in cycle(docs):
        article = doc[:token_count]
        articles.append(article.text)
        bounds = ((s.start, min(s.end, len(article))) for s in doc.sents)
        sentences += [doc[start:end].text for start, end in bounds if start < end]
        token_count -= len(article)
        if not token_count:
            break
    return {"sentences": sentences, "articles": articles}


def build_speed_table(inputs: Inputs, baseline: str, *, large: bool = False) -> DataFrame:
    """Return tokens per CPU-second, with the models already loaded."""
    large_config = {"@misc": "refchoice.LargeEncoder.v1"}
    interfaces: dict[str, Callable[[], Interface]] = {
        "baseline": lambda: partial(run_baseline, spacy.load(baseline)),
        **(
            {"large encoder": lambda: partial(run_pipe, make_pipeline(encoder=large_config))}
            if large
            else get_interfaces()
        ),
    }
    token_count = sum(map(len, spacy.blank("en").pipe(inputs["articles"])))
    rows = []
    for name, make_interface in interfaces.items():
        row: dict[str, Any] = {"interface": name}
        for input_name, texts in inputs.items():
            seconds = _measure_seconds(make_interface(), texts, time.process_time)
            row[input_name] = round(token_count / seconds)
        rows.append(row)
    return DataFrame(rows)


def build_parallel_table(inputs: Inputs) -> DataFrame:
    """Return how many times as fast two processes or threads are as one, by elapsed time."""
    interfaces: dict[str, Callable[[int], Interface]] = {
        "nlp.pipe, n_process": lambda n: partial(run_pipe, make_pipeline(), n_process=n),
        "nlp.pipe, threads": lambda n: partial(run_pipe, make_pipeline(encoder={"threads": n})),
        "annotate --n-process": lambda n: make_command(
            "annotate", "-o", "out.jsonl", f"--n-process={n}"
        ),
    }
    rows = []
    for name, make_interface in interfaces.items():
        row: dict[str, Any] = {"interface": name}
        for input_name, texts in inputs.items():
            one, two = (
                _measure_seconds(make_interface(count), texts, time.perf_counter)
                for count in (1, 2)
            )
            row[input_name] = one / two
        rows.append(row)
    return DataFrame(rows)


def _measure_seconds(run: Interface, texts: list[str], clock: Callable[[], float]) -> float:
    run([WARM_UP_TEXT])
    gc.collect()
    start = clock()
    run(texts)
    return clock() - start


def build_stage_table(inputs: Inputs) -> DataFrame:
    """Return the percentage of the CPU time of `nlp.pipe` in each stage."""
    return DataFrame([{"input": name, **_measure_stages(texts)} for name, texts in inputs.items()])


def _measure_stages(texts: list[str]) -> dict[str, float]:
    seconds: dict[str, float] = defaultdict(float)

    def time_method(owner: type, name: str, stage: str | None = None) -> Any:
        method = getattr(owner, name)

        def call_method(*arguments: Any, **keywords: Any) -> Any:
            start = time.process_time()
            result = method(*arguments, **keywords)
            seconds[stage or f"{arguments[1]} graph"] += time.process_time() - start
            return result

        return patch.object(owner, name, call_method)

    nlp = make_pipeline()
    nlp(WARM_UP_TEXT)
    gc.collect()
    with (
        time_method(Language, "make_doc", "spaCy's tokenizer"),
        time_method(OnnxNetwork, "run"),
        time_method(Classifier, "predict_matrix", "classifiers"),
    ):
        start = time.process_time()
        run_pipe(nlp, texts)
        total = time.process_time() - start
    seconds["Python"] = total - sum(seconds.values())
    return {stage: 100 * value / total for stage, value in seconds.items()}


def build_length_table(docs: list[Doc], token_counts: Iterable[int]) -> DataFrame:
    """Return the CPU time and the peak memory of one text per length, each in a new process."""
    rows = []
    for token_count in token_counts:
        text = "\n\n".join(build_inputs(docs, token_count)["articles"])
        # A forked or spawned process would inherit this one's peak memory.
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as executor:
            rows.append((token_count, *executor.submit(measure_long_text, text).result()))
    return DataFrame(rows, columns=["tokens", "CPU seconds", "peak memory, GB"])
