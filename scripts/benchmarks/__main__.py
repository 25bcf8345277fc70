"""The benchmarks that project.yml runs. Each prints its tables, and writes them as CSV."""

from pathlib import Path

import spacy
import typer
from pandas import DataFrame
from spacy.language import Language

from spacy_refchoice.editing.edits import EditContext
from spacy_refchoice.formats.readers import read_docs
from spacy_refchoice.pipeline.components import find_component

from ..training.clarity import MissingSourceError, read_passages
from ..training.classifiers import extract_predicted_instances
from ..training.corpora import read_corpus, read_documents
from ..training.corpus.conversion import find_litbank_files
from ..training.pair_models import build_pair_dataset
from .accuracy import build_accuracy_tables
from .baselines import build_baseline_tables
from .bias import build_bias_tables
from .chains import build_chain_tables
from .check import build_check_tables
from .cotraining import compute_learning_curve
from .form import build_form_tables
from .link_classifiers import build_link_tables
from .methods import build_choice_table
from .retrieval import build_retrieval_table, measure_message_cost
from .rewriting import annotate_doc_pairs, build_rewrite_table, fit_calibration
from .speed import (
    build_inputs,
    build_length_table,
    build_parallel_table,
    build_speed_table,
    build_stage_table,
)
from .studies import build_study_tables
from .tuning import iter_tuning_tables

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _make_pipeline(*, large: bool = False) -> Language:
    nlp = spacy.blank("en")
    encoder = "refchoice.LargeEncoder.v1" if large else "refchoice.Encoder.v1"
    nlp.add_pipe("ref_choice", config={"encoder": {"@misc": encoder}})
    return nlp


def _report_tables(tables: dict[str, DataFrame], output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.round(2).to_csv(output / f"{name}.csv", index=False)
        typer.echo(f"\n{name}\n{table.round(2).to_string(index=False)}")


@app.command()
def accuracy(corpus: Path, output: Path, split: str = "test", large: bool = False) -> None:
    """Chains, syntax and discourse from raw text, with an analysis of the errors."""
    gold_documents = read_documents(corpus / f"{split}.spacy")
    annotator = find_component(_make_pipeline(large=large)).annotator
    _report_tables(build_accuracy_tables(gold_documents, annotator), output)


@app.command()
def chains(corpus: Path, output: Path, split: str = "test") -> None:
    """Merged and split names, and first and second person pronouns in dialogue."""
    documents = read_documents(corpus / f"{split}.spacy")
    annotator = find_component(_make_pipeline()).annotator
    _report_tables(build_chain_tables(documents, annotator), output)


@app.command()
def bias(sources: Path, output: Path, large: bool = False) -> None:
    """GAP and WinoBias."""
    annotator = find_component(_make_pipeline(large=large)).annotator
    _report_tables(build_bias_tables(sources, annotator), output)


@app.command()
def methods(corpus: Path, output: Path, split: str = "test") -> None:
    """The form classifier beside the papers' methods."""
    train = list(
        extract_predicted_instances(read_documents(corpus / "train.spacy"), spacy.blank("en"))
    )
    test = read_documents(corpus / f"{split}.spacy")
    _report_tables(
        {"choice": build_choice_table(train, test, find_component(_make_pipeline()))}, output
    )


@app.command()
def studies(corpus: Path, output: Path) -> None:
    """Notional agreement, the cost of predicted annotations, and the coverage of intervals."""
    _report_tables(build_study_tables(corpus, _make_pipeline()), output)


@app.command()
def form(corpus: Path, output: Path, split: str = "test") -> None:
    """The form classifier on short passages and with swapped forms."""
    component = find_component(_make_pipeline())
    golds = read_documents(corpus / f"{split}.spacy")
    _report_tables(build_form_tables(golds, component.annotator, component.form_classifier), output)


@app.command()
def rewriting(corpus: Path, output: Path, split: str = "test") -> None:
    """`resolve` and `naturalize`. On dev, also the calibration of `resolve`'s confidence."""
    nlp = _make_pipeline()
    doc_pairs = annotate_doc_pairs(nlp, read_corpus(corpus / f"{split}.spacy"))
    pairs = [(EditContext(gold), EditContext(predicted)) for gold, predicted in doc_pairs]
    _report_tables({"rewrite": build_rewrite_table(pairs, nlp)}, output)
    if split == "dev":
        typer.echo(f"CALIBRATION = {fit_calibration(pairs)}")


@app.command()
def retrieval(corpus: Path, sources: Path, output: Path, split: str = "test") -> None:
    """BM25 over original and self-contained chunks of GUM and LitBank, and the cost of chat."""
    nlp = _make_pipeline()
    corpora = {
        "gum": read_corpus(corpus / f"{split}.spacy"),
        "litbank": read_docs(nlp, *find_litbank_files(sources / "litbank", split)),
    }
    for name, docs in corpora.items():
        table = build_retrieval_table(annotate_doc_pairs(nlp, docs))
        _report_tables({f"retrieval_{name}": table}, output)
    costs = measure_message_cost(nlp, read_corpus(corpus / f"{split}.spacy"))
    _report_tables({"message_cost": costs}, output)


@app.command()
def check(ratings: Path, sources: Path, output: Path) -> None:
    """`check` against the ratings and writers' edits."""
    try:
        passages = read_passages(_make_pipeline(), ratings, sources)
    except MissingSourceError as error:
        raise SystemExit(f"error: {error}; see docs/training.md") from None
    _report_tables(build_check_tables(passages), output)


@app.command()
def baselines(corpus: Path, output: Path, split: str = "test") -> None:
    """The classic resolvers, coherence, centering and co-training."""
    docs = list(read_corpus(corpus / f"{split}.spacy"))
    _report_tables(build_baseline_tables(docs, find_component(_make_pipeline()).network), output)
    train, test = (read_documents(corpus / f"{name}.spacy") for name in ("train", split))
    _report_tables(
        {
            "cotraining": compute_learning_curve(
                build_pair_dataset(train[::3]), build_pair_dataset(test)
            )
        },
        output,
    )


@app.command()
def links(sources: Path, corpus: Path, output: Path, split: str = "test") -> None:
    """The OntoNotes scheme, split antecedents and bridging."""
    docs = list(read_corpus(corpus / f"{split}.spacy"))
    annotator = find_component(_make_pipeline()).annotator
    _report_tables(build_link_tables(docs, sources, annotator), output)


@app.command()
def tune(corpus: Path, output: Path, sources: Path | None = None, match: str = "") -> None:
    """The dev scores at several values of each tuned constant whose name contains `match`."""
    docs = list(read_corpus(corpus / "dev.spacy"))
    for name, table in iter_tuning_tables(docs, _make_pipeline(), sources=sources, match=match):
        _report_tables({name: table}, output)


@app.command()
def speed(
    corpus: Path,
    output: Path,
    baseline: str = "en_core_web_sm",
    tokens: int = 10_000,
    large: bool = False,
) -> None:
    """Tokens per CPU-second of every interface or, with --large, of the large encoder."""
    inputs = build_inputs(read_corpus(corpus / "test.spacy"), tokens)
    if large:
        _report_tables({"speed_large": build_speed_table(inputs, baseline, large=True)}, output)
    else:
        _report_tables({"stages": build_stage_table(inputs)}, output)
        _report_tables({"speed": build_speed_table(inputs, baseline)}, output)


@app.command()
def parallel(corpus: Path, output: Path, tokens: int = 50_000) -> None:
    """The gain from two processes or threads. Run it on an idle machine."""
    inputs = build_inputs(read_corpus(corpus / "train.spacy"), tokens)
    _report_tables({"parallel": build_parallel_table(inputs)}, output)


@app.command()
def length(corpus: Path, output: Path, tokens: int = 1_000_000) -> None:
    """Time and memory for one text of --tokens, and for one of a tenth of that."""
    docs = list(read_corpus(corpus / "train.spacy"))
    _report_tables({"length": build_length_table(docs, (tokens // 10, tokens))}, output)


if __name__ == "__main__":
    app()
