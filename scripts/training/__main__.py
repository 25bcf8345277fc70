"""The steps that project.yml runs. Each imports only what it needs."""

import logging
from pathlib import Path

import typer

#: About two million words. More would make the tables larger than they are useful.
_STATISTICS_SHARD_COUNT = 50
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def unpack(config: Path, downloads: Path, sources: Path) -> None:
    """Unpack the downloads, and verify the sources' checksums."""
    from .sources import unpack_sources, verify_sources

    unpack_sources(config, downloads, sources)
    verify_sources(config, sources)


@app.command()
def convert(sources: Path, templates: Path, corpus: Path, scale: float = 1.0) -> None:
    """Convert the corpora and the raw text. A scale below 1 keeps that fraction of the texts."""
    from .corpus.conversion import convert_sources

    convert_sources(sources, templates, corpus, step=max(1, round(1 / scale)))


@app.command()
def lexicon(sources: Path, tables: Path) -> None:
    """Build the lookup tables."""
    from .lexicon import build_tables

    verbnet, names = sources / "verbnet" / "verbnet3.4", sources / "names" / "first_names.tsv"
    build_tables(verbnet, sources / "wordnet", names, tables)


@app.command()
def teacher(
    config: Path,
    corpus: Path,
    models: Path,
    checkpoint: Path,
    scale: float = 1.0,
    base_model: str = "",
) -> None:
    """Train the large encoder, starting from the one in `models` if there is one."""
    from .encoder.config import load_training_config
    from .encoder.teacher import train_teacher

    settings = load_training_config(config, scale, base_model)
    train_teacher(settings, corpus, checkpoint, models / "large_encoder")


@app.command()
def label(
    config: Path, corpus: Path, models: Path, scale: float = 1.0, base_model: str = ""
) -> None:
    """Have the large encoder label the raw text that it has not labelled yet."""
    from .encoder.config import load_training_config
    from .encoder.labeling import label_raw_text

    label_raw_text(
        load_training_config(config, scale, base_model), models / "large_encoder", corpus
    )


@app.command()
def student(
    config: Path,
    corpus: Path,
    models: Path,
    checkpoint: Path,
    scale: float = 1.0,
    base_model: str = "",
) -> None:
    """Distill and export the default encoder, starting from the one in `models` if there is one."""
    from .encoder.config import load_training_config
    from .encoder.student import train_student

    settings = load_training_config(config, scale, base_model)
    train_student(settings, models / "large_encoder", corpus, checkpoint, models / "encoder")


@app.command()
def statistics(corpus: Path, tables: Path) -> None:
    """Build the tables that are computed from corpora and from a language model."""
    from .corpora import read_documents
    from .corpus.document_store import read_stored_documents
    from .lexicon import write_table
    from .plurality import compute_noun_plurality
    from .statistics import count_name_variants, fit_word_pair_model

    gum = read_documents(corpus / "train.spacy")
    shards = sorted(corpus.glob("labelled/*.jsonl.gz"))[:_STATISTICS_SHARD_COUNT]
    labeled = list(read_stored_documents(*shards))
    write_table(tables, "name_variants", count_name_variants(gum))
    write_table(tables, "word_pairs", fit_word_pair_model(labeled))
    write_table(tables, "noun_plurality", compute_noun_plurality(gum + labeled))


@app.command()
def form(corpus: Path, models: Path, parser: str = "en_core_web_sm") -> None:
    """Fit the form classifier. Run it whenever the encoder changes."""
    from .form.trainer import train_form_classifier

    train_form_classifier(corpus, parser, models / "form")


@app.command()
def agreement(corpus: Path, models: Path) -> None:
    """Fit the agreement classifier. Run it whenever the encoder changes."""
    from .agreement_classifier import train_agreement_classifier

    train_agreement_classifier(corpus, models / "agreement")


@app.command()
def links(sources: Path, corpus: Path, models: Path) -> None:
    """Fit the classifiers of split antecedents, bridging and the OntoNotes scheme."""
    from .link_classifiers import train_link_classifiers

    train_link_classifiers(sources, corpus, models)


@app.command()
def pairs(corpus: Path, models: Path) -> None:
    """Fit the mention-pair baseline."""
    from .corpora import read_documents
    from .pair_models import train_pair_models

    train_pair_models(read_documents(corpus / "train.spacy"), models)


@app.command()
def clarity(ratings: Path, sources: Path, models: Path) -> None:
    """Fit the clarity scorer of `check`. Run it whenever the encoder or a classifier changes."""
    import spacy

    from .clarity import MissingSourceError, read_passages, train_clarity_scorer

    nlp = spacy.blank("en")
    nlp.add_pipe("ref_choice")
    try:
        train_clarity_scorer(read_passages(nlp, ratings, sources), models)
    except MissingSourceError as error:
        typer.echo(f"warning: {error}; the existing clarity scorer is kept", err=True)


@app.command()
def head_clusters(corpus: Path, output: Path) -> None:
    """Convert a corpus with chains to the layout that spacy-experimental trains on."""
    import spacy

    from spacy_refchoice.formats.readers import read_docs

    from . import corpora

    nlp = spacy.blank("en")
    nlp.add_pipe("ref_coref")
    corpora.write_corpus(corpora.convert_to_head_clusters(nlp.pipe(read_docs(nlp, corpus))), output)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("scripts").setLevel(logging.INFO)
    app()
