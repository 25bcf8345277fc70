"""`refchoice features`, `train` and `evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer
from spacy.util import registry
from typer import Option

from ..classifiers.classifier import Classifier
from ..formats.csv_writer import render_csv_file
from ..prediction.datasets import Task, score_classifiers
from ..prediction.registry import METHODS
from ..studies.cases import build_dataset, build_records, collect_cases, require_cases
from ..studies.samples import make_sample
from .corpus import OutputDirectory, process_corpus, write_files
from .options import STANDARD_OUTPUT, Inputs, ProcessCount, wrap_command
from .pipeline_loader import Settings, get_pipeline

_SUBDIRECTORY_BY_TASK = {Task.CHOICE: "form", Task.NOTIONAL: "agreement"}


@wrap_command
def features(
    settings: Settings,
    inputs: Inputs,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A CSV file; - is standard output.")
    ] = None,
    task: Annotated[Task, Option(help="The task whose factors to write.")] = Task.CHOICE,
    n_process: ProcessCount = 1,
) -> None:
    """Write each anaphor's factors as one row of CSV."""
    samples = process_corpus(inputs, settings, make_sample, n_process)
    records = build_records(require_cases(collect_cases(samples, task), task))
    table = render_csv_file(records[0], (record.values() for record in records))
    if output and output != STANDARD_OUTPUT:
        write_files({output.name: table}, output.parent, inputs)
    else:
        typer.echo(table.decode("utf-8-sig"), nl=False)


@wrap_command
def train(
    settings: Settings,
    inputs: Inputs,
    output: OutputDirectory,
    task: Annotated[Task, Option(help="The task to learn.")] = Task.CHOICE,
    method: Annotated[
        str,
        Option(
            help="default, tree, logistic, bagging, boosting, extra-trees or a registered name."
        ),
    ] = "default",
    two_way: Annotated[
        bool, Option("--two-way", help="Learn only pronoun or full phrase.")
    ] = False,
    n_process: ProcessCount = 1,
) -> None:
    """Fit a classifier on a corpus."""
    if two_way and task is not Task.CHOICE:
        raise ValueError("--two-way requires --task choice")
    classifier = _make_classifier(task, method)
    samples = process_corpus(inputs, settings, make_sample, n_process)
    dataset = build_dataset(require_cases(collect_cases(samples, task), task))
    dataset = dataset.to_two_way() if two_way else dataset
    classifier.fit(dataset.rows, dataset.labels)
    write_files(classifier.fitted_archive.files, output / _SUBDIRECTORY_BY_TASK[task], inputs)


def _make_classifier(task: Task, method: str) -> Classifier:
    if method in METHODS[task]:
        return METHODS[task][method]()
    if not registry.has("misc", method):
        raise ValueError(f"--method must be one of {', '.join(METHODS[task])} or a registered name")
    return registry.get("misc", method)()


@wrap_command
def evaluate(settings: Settings, inputs: Inputs, n_process: ProcessCount = 1) -> None:
    """Score the classifiers on a corpus, as JSON."""
    instances = [
        sample.instances for sample in process_corpus(inputs, settings, make_sample, n_process)
    ]
    component = get_pipeline(settings).component
    scores = score_classifiers(instances, component.form_classifier, component.agreement_classifier)
    if not scores:
        raise ValueError("the corpus has no usable anaphors")
    typer.echo(json.dumps({name: round(value, 4) for name, value in scores.items()}))
