"""The teacher stage: trains the large encoder's adapter and heads on the annotated corpora."""

from pathlib import Path

from spacy_refchoice.encoder.modules.adapter_archive import (
    create_adapter_archive,
    load_adapted_model,
)
from spacy_refchoice.encoder.modules.adapters import add_adapters
from spacy_refchoice.encoder.modules.model import EncoderModel
from spacy_refchoice.model_archive import ModelArchive

from ..corpus.document_store import read_stored_documents
from .config import TrainingConfig, get_base_directory
from .evaluation import fit_calibration
from .examples import collect_labels
from .sampling import load_corpora
from .trainer import Trainer

_ADAPTER_RANK = 32


def train_teacher(config: TrainingConfig, corpus: Path, checkpoint: Path, output: Path) -> None:
    """Continue from the archive in `output` if there is one, and replace it."""
    base_directory = get_base_directory(config)
    corpora = load_corpora(corpus, config)
    dev = list(read_stored_documents(corpus / "annotated" / "dev.jsonl.gz"))
    if output.is_dir():
        model = load_adapted_model(ModelArchive(output), base_directory)
    else:
        gum = list(read_stored_documents(corpus / "annotated" / "gum.jsonl.gz"))
        model = EncoderModel(collect_labels(gum), base_directory, config.layer_range)
        add_adapters(model.backbone, _ADAPTER_RANK)
    model.to(config.device).backbone.convert_layers_to_bfloat16()
    trainer = Trainer(model, config)
    trainer.train(corpora, dev, checkpoint)
    create_adapter_archive(
        model,
        base_directory,
        base_model=config.base_model,
        base_revision=config.base_revision,
        window=config.window_size,
        context=config.window_context,
        calibration=fit_calibration(trainer.make_network(), dev),
    ).write(output)
    checkpoint.unlink()
