"""The three training stages, with a tiny base model and a corpus of one sentence."""

from dataclasses import replace
from math import log

import pytest
import spacy
from builders import get_chain_texts

from scripts.training.corpus.document_store import read_stored_documents, write_documents
from spacy_refchoice import read_docs
from spacy_refchoice.document import Document
from spacy_refchoice.pipeline.doc_reader import read_document

pytestmark = pytest.mark.extras
_STEP_COUNT = 100


@pytest.fixture
def gold(nlp, root):
    [doc] = read_docs(nlp, root / "tests" / "formats" / "sample.conllu")
    return read_document(doc)


@pytest.fixture
def load_config(root, tiny_base_model, monkeypatch):
    """The schedule's clock advances by one second per reading, so a run has a fixed length."""
    from scripts.training.encoder import trainer
    from scripts.training.encoder.config import load_training_config

    clock = iter(range(1, 10**6))
    monkeypatch.setattr(trainer, "monotonic", lambda: next(clock))

    def load_stage_config(name, **corpus_weights):
        config = load_training_config(root / "configs" / f"{name}.cfg", 1, str(tiny_base_model))
        rates = {"backbone_learning_rate": 3e-3, "head_learning_rate": 3e-3}
        sizes = {"layer_range": [0, 2], "batch_words": 40, "seconds": _STEP_COUNT}
        return replace(config, corpus_weights=corpus_weights, **rates, **sizes)

    return load_stage_config


def test_teacher_label_and_student_stages(
    gold, load_config, tiny_base_model, tmp_path, monkeypatch
):
    import torch

    from scripts.training.encoder.labeling import label_raw_text
    from scripts.training.encoder.onnx_import import load_exported_weights
    from scripts.training.encoder.student import build_student, train_student
    from scripts.training.encoder.teacher import train_teacher
    from scripts.training.encoder.trainer import Trainer
    from spacy_refchoice.encoder.inference import encode_document
    from spacy_refchoice.model_archive import ModelArchive

    torch.manual_seed(0)
    for name in ("gum", "dev"):
        write_documents([gold], tmp_path / "annotated" / f"{name}.jsonl.gz")
    write_documents([Document(gold.words)], tmp_path / "raw" / "0000.jsonl.gz")
    checkpoint, teacher, student = (tmp_path / name for name in ("state.pt", "teacher", "student"))
    config, update_model, updates = load_config("teacher", gum=1), Trainer._update_model, []

    def interrupt_once(trainer, batch):
        updates.append(trainer.step_count)
        if len(updates) == 50:
            raise KeyboardInterrupt
        return update_model(trainer, batch)

    monkeypatch.setattr(Trainer, "_update_model", interrupt_once)
    with pytest.raises(KeyboardInterrupt):
        train_teacher(config, tmp_path, checkpoint, teacher)
    train_teacher(config, tmp_path, checkpoint, teacher)
    assert updates[50] == pytest.approx(_STEP_COUNT / 3, abs=3)

    label_raw_text(config, teacher, tmp_path)
    [labeled] = read_stored_documents(tmp_path / "labelled" / "0000.jsonl.gz")
    assert labeled.parse.tags == gold.parse.tags

    config = load_config("student", labelled=1, gum=1)
    train_student(config, teacher, tmp_path, checkpoint, student)
    nlp = spacy.blank("en")
    component = nlp.add_pipe("ref_coref", config={"encoder": {"path": str(student)}})
    assert get_chain_texts(nlp(gold.words.text)) == [["Ann's", "her"]]

    model = build_student(config, ModelArchive(teacher))
    load_exported_weights(model, ModelArchive(student))
    exported, imported = (
        encode_document(Document(gold.words), network)
        for network in (component.network, Trainer(model, config).make_network())
    )
    assert imported.mention_vectors == pytest.approx(exported.mention_vectors, abs=0.15)
    assert sum(len(layer.ffn_input.bias) for layer in model.backbone.layers) < 80


def test_the_chain_loss_weights_each_chain_by_its_probability():
    import torch

    from scripts.training.encoder.link_losses import sum_chain_loss

    predicted = torch.tensor([[0.1, 0.2, 0.3, 0.4]])
    members = torch.tensor([[[True, True, False], [False, False, True]]])
    loss = sum_chain_loss(predicted.log(), members, torch.tensor([[0.6, 0.3]]))
    assert loss.item() == pytest.approx(-(0.6 * log(0.2 + 0.3) + 0.3 * log(0.4) + 0.1 * log(0.1)))


def test_the_losses_of_a_batch_are_the_sums_over_its_examples(gold, tiny_base_model):
    import torch

    from scripts.training.encoder.batching import BatchBuilder
    from scripts.training.encoder.examples import TrainingExample, collect_labels
    from scripts.training.encoder.losses import compute_losses
    from spacy_refchoice.encoder.modules.model import EncoderModel
    from spacy_refchoice.encoder.windows import WindowSplitter

    model = EncoderModel(collect_labels([gold]), tiny_base_model, (0, 2))

    def compute_mean_losses(count):
        builder = BatchBuilder(WindowSplitter(model.tokenizer, size=64), model.labels, [64, 64])
        for _ in range(count):
            builder.add_example(TrainingExample(replace(gold, discourse=None)))
        batch = {name: torch.from_numpy(array) for name, array in builder.build_arrays().items()}
        losses = compute_losses(model, batch, model.backbone(batch))
        return {task: loss.item() / count for task, loss in losses.items()}

    # Enough examples to span several blocks of words and of mentions.
    assert compute_mean_losses(70) == pytest.approx(compute_mean_losses(1), rel=1e-2)


def test_removing_pruned_units_changes_no_output(tiny_base_model):
    import torch

    from scripts.training.encoder.pruning import make_pruner, remove_pruned_units
    from spacy_refchoice.encoder.modules.backbone import Backbone, PretrainedWeights

    backbone = Backbone(PretrainedWeights(tiny_base_model), width=8, layer_range=(0, 2))
    batch = dict.fromkeys(("pieces", "shapes", "positions", "first_pieces"), torch.arange(7))
    batch["boundaries"] = torch.tensor([0, 7])
    backbone(batch)[:, 0].sum().backward()
    for unit_type in ("neurons", "heads"):
        pruner = make_pruner(backbone, unit_type)
        for _ in range(25):
            pruner.prune_units(0.25)
    expected = backbone(batch)
    remove_pruned_units(backbone)
    assert sum(layer.ffn_output.weight.shape[1] for layer in backbone.layers) == 60
    assert sum(layer.attention_output.weight.shape[1] for layer in backbone.layers) == 48
    torch.testing.assert_close(backbone(batch), expected, atol=1e-3, rtol=0)
