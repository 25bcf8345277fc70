"""`refchoice study`. Each command imports the libraries of the `study` extra when it runs."""

import json
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..formats.readers import find_files
from ..prediction.datasets import Task
from ..studies.review import Decision, compare_decisions, read_decisions
from ..studies.samples import Sample, make_sample
from ..studies.selection import Criteria, select_cases
from ..studies.tables import read_word_list
from . import provenance
from .corpus import OutputDirectory, process_corpus, write_files
from .options import ENCODING_HELP, Inputs, ProcessCount, wrap_command
from .pipeline_loader import Settings, get_pipeline

study = typer.Typer(help="Run a study on a corpus, or evaluate its review.", no_args_is_help=True)

FoldCount = Annotated[int, Option(min=2, help="The number of folds.")]
ByDocument = Annotated[bool, Option(help="Keep each document within one fold.")]
Encoding = Annotated[str | None, Option(help=ENCODING_HELP)]
Reviews = Annotated[
    list[Path] | None,
    Option(help="A case table with decisions. Repeatable; a later file takes precedence."),
]
Groupings = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Give the rates by this metadata field or factor. Repeatable."),
]
Predictors = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Regress on this column instead of the defaults. Repeatable."),
]
MinConfidence = Annotated[
    float, Option(min=0, max=1, help="Drop the cases whose predicted link is less confident.")
]


def _read_reviews(paths: list[Path]) -> dict[str, Decision]:
    decisions: dict[str, Decision] = {}
    for path in paths:
        if not (file_decisions := read_decisions(path)):
            raise ValueError(f"{path} has no 'decision': fill in keep, drop or 'new_antecedent'")
        decisions |= file_decisions
    return decisions


def _write_study(
    files: dict[str, bytes],
    output: Path,
    inputs: list[Path],
    settings: Settings,
    samples: list[Sample],
) -> None:
    # A table may have been filled in while the study ran.
    provenance.check_unedited(output)
    component = get_pipeline(settings).component
    content = provenance.render_provenance(files, find_files(inputs), component, samples)
    write_files({provenance.FILE_NAME: content, **files}, output, inputs)


@study.command()
@wrap_command
def choice(
    settings: Settings,
    inputs: Inputs,
    output: OutputDirectory,
    review: Reviews = None,
    by: Groupings = None,
    predictor: Predictors = None,
    choice_only: Annotated[
        bool,
        Option("--choice-only", help="Drop predicates, appositions, modifiers and reflexives."),
    ] = False,
    min_confidence: MinConfidence = 0.0,
    folds: FoldCount = 10,
    by_document: ByDocument = True,
    n_process: ProcessCount = 2,
) -> None:
    """Referential choice, after Kibrik et al. (2016)."""
    from ..studies.choice import build_choice_report
    from ..studies.cross_validation import Folds
    from ..studies.sections import Design

    provenance.check_unedited(output)
    criteria = Criteria(
        decisions=_read_reviews(review or []),
        min_confidence=min_confidence,
        choice_only=choice_only,
    )
    samples = process_corpus(inputs, settings, make_sample, n_process)
    design = Design(Folds(folds, by_document, n_process), by or (), predictor or ())
    report = build_choice_report(select_cases(samples, Task.CHOICE, criteria), design)
    _write_study(report.render_files(), output, inputs + (review or []), settings, samples)


@study.command()
@wrap_command
def notional(
    settings: Settings,
    inputs: Inputs,
    output: OutputDirectory,
    review: Reviews = None,
    by: Groupings = None,
    predictor: Predictors = None,
    attested: Annotated[
        bool, Option("--attested", help="Keep only the nouns attested with a plural pronoun.")
    ] = False,
    nouns: Annotated[Path | None, Option(help="Keep only the nouns in this text file.")] = None,
    min_confidence: MinConfidence = 0.0,
    folds: FoldCount = 5,
    by_document: ByDocument = True,
    n_process: ProcessCount = 2,
) -> None:
    """Notional agreement, after Zeldes (2018)."""
    from ..studies.cross_validation import Folds
    from ..studies.notional import build_notional_report
    from ..studies.sections import Design

    provenance.check_unedited(output)
    criteria = Criteria(
        decisions=_read_reviews(review or []),
        min_confidence=min_confidence,
        attested=attested,
        nouns=read_word_list(nouns) if nouns else None,
    )
    samples = process_corpus(inputs, settings, make_sample, n_process)
    design = Design(Folds(folds, by_document, n_process), by or (), predictor or ())
    report = build_notional_report(select_cases(samples, Task.NOTIONAL, criteria), design)
    sources = [*inputs, *(review or []), *([nouns] if nouns else [])]
    _write_study(report.render_files(), output, sources, settings, samples)


@study.command()
@wrap_command
def kappa(
    first: Annotated[Path, Argument(help="One reviewer's case table.")],
    second: Annotated[Path, Argument(help="The other reviewer's case table.")],
) -> None:
    """Measure the agreement of two reviewers (Cohen's kappa), as JSON."""
    typer.echo(json.dumps(compare_decisions(read_decisions(first), read_decisions(second))))


@study.command()
@wrap_command
def compare(
    settings: Settings,
    first: Annotated[Path, Argument(help="A corpus, as a file or directory.")],
    second: Annotated[Path, Argument(help="The same texts. --predict applies to these only.")],
    output: OutputDirectory,
    task: Annotated[Task, Option(help="The task whose cases to compare.")] = Task.CHOICE,
    n_process: ProcessCount = 2,
) -> None:
    """Compare two annotations of one corpus, case by case and factor by factor."""
    from ..studies.comparison import build_comparison_report

    provenance.check_unedited(output)
    first_settings = replace(settings, predict=frozenset())
    first_samples = process_corpus([first], first_settings, make_sample, n_process)
    second_samples = process_corpus([second], settings, make_sample, n_process)
    files = build_comparison_report(first_samples, second_samples, task).render_files()
    _write_study(files, output, [first, second], settings, first_samples + second_samples)


@study.command()
@wrap_command
def stimuli(
    settings: Settings,
    inputs: Inputs,
    output: OutputDirectory,
    min_words: Annotated[int, Option(help="The minimum length of a text.")] = 140,
    max_words: Annotated[int, Option(help="The maximum length of a text.")] = 260,
) -> None:
    """Write the divergences for an expert to rate, and texts and questions for readers."""
    from ..studies.experiment import build_experiment_files, prepare_material

    provenance.check_unedited(output)
    processor = partial(prepare_material, range(min_words, max_words + 1))
    materials = process_corpus(inputs, settings, processor, 1)
    samples = [material.sample for material in materials]
    _write_study(build_experiment_files(materials), output, inputs, settings, samples)
    stimulus_count = sum(material.stimulus is not None for material in materials)
    typer.echo(f"{stimulus_count} of {len(materials)} texts meet the five criteria", err=True)


@study.command()
@wrap_command
def ratings(
    divergences: Annotated[Path, Argument(help="The kit's divergences.csv, with ratings.")],
    encoding: Encoding = None,
) -> None:
    """Count the divergences that an expert rated as errors, as JSON."""
    from ..studies.responses import summarize_ratings

    typer.echo(json.dumps(summarize_ratings(divergences, encoding)))


@study.command()
@wrap_command
def equivalence(
    responses: Annotated[Path, Argument(help="CSV with the columns condition and correct.")],
    margin: Annotated[
        float, Option(min=0, max=1, help="The largest difference that counts as equivalent.")
    ] = 0.1,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A directory for Tables 10 and 11.", file_okay=False),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Test whether readers understand the modified texts as well as the originals (TOST)."""
    from ..studies.responses import build_response_report, read_responses, run_equivalence_tests

    frame = read_responses(responses, encoding)
    tests = list(run_equivalence_tests(frame, margin))
    if output:
        write_files(build_response_report(frame, tests).render_files(), output, [responses])
    for test in tests:
        typer.echo(json.dumps(test))
