"""The large encoder's code path, with a tiny base model and random weights."""

import json
import pickle
import shutil

import pytest
import spacy
from builders import get_results

from spacy_refchoice import check, resolve
from spacy_refchoice.model_archive import MODEL_DIRECTORY, ModelArchive

pytestmark = pytest.mark.extras
TEXTS = ["Ann lost her hat. She found it.", "", "The board met. They agreed. " * 12]


@pytest.fixture(scope="module")
def adapter(nlp, tiny_base_model, tmp_path_factory):
    import torch

    from spacy_refchoice.encoder.modules.adapter_archive import create_adapter_archive
    from spacy_refchoice.encoder.modules.adapters import add_adapters
    from spacy_refchoice.encoder.modules.model import EncoderModel

    torch.manual_seed(0)
    model = EncoderModel(
        nlp.get_pipe("ref_choice").network.labels, tiny_base_model, layer_range=(1, 2)
    )
    add_adapters(model.backbone, rank=2)
    meta = {"base_model": "example/tiny", "base_revision": "0" * 40, "calibration": (1, 0)}
    directory = tmp_path_factory.mktemp("adapter")
    create_adapter_archive(model, tiny_base_model, window=48, context=(8, 4), **meta).write(
        directory
    )
    return directory


def make_pipeline(adapter, base_model):
    nlp = spacy.blank("en")
    encoder = {"@misc": "refchoice.LargeEncoder.v1", "path": str(adapter), "device": "cpu"}
    nlp.add_pipe(
        "ref_choice", config={"encoder": encoder | {"base_model": base_model and str(base_model)}}
    )
    return nlp


def get_offsets(doc):
    return [(mention.span.start_char, mention.span.end_char) for mention in doc._.ref_mentions]


def test_backbone_matches_transformers(tiny_base_model):
    import torch
    from transformers import BertModel

    from spacy_refchoice.encoder.modules.backbone import Backbone, PretrainedWeights

    backbone = Backbone(PretrainedWeights(tiny_base_model), width=8, layer_range=(0, 2))
    backbone.projection = backbone.output_norm = torch.nn.Identity()
    windows = [torch.arange(1000, 1005), torch.arange(2000, 2003)]
    batch = {
        "pieces": torch.cat(windows),
        "shapes": torch.zeros(8, dtype=torch.long),
        "positions": torch.tensor([0, 1, 2, 3, 4, 0, 1, 2]),
        "first_pieces": torch.arange(8),
        "boundaries": torch.tensor([0, 5, 8]),
    }
    reference = BertModel.from_pretrained(tiny_base_model)
    expected = torch.cat([reference(window[None]).last_hidden_state[0] for window in windows])
    # The tolerance allows for processors that compute in bfloat16.
    torch.testing.assert_close(backbone(batch), expected, atol=2e-3, rtol=0)


def test_pipe_matches_single_calls(adapter, tiny_base_model):
    nlp = make_pipeline(adapter, tiny_base_model)
    expected = [get_offsets(nlp(text)) for text in TEXTS]
    assert expected[0]
    assert list(map(get_offsets, nlp.pipe(TEXTS))) == expected
    assert list(map(get_offsets, nlp.pipe(TEXTS, n_process=2))) == expected


def test_saved_and_pickled_pipelines_load_again(adapter, tiny_base_model, tmp_path):
    shutil.copytree(adapter, tmp_path / "adapter")
    nlp = make_pipeline(tmp_path / "adapter", tiny_base_model)
    expected = get_results(nlp(TEXTS[0]))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "adapter")
    for loaded in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        assert get_results(loaded(TEXTS[0])) == expected


def test_the_command_line_uses_the_chosen_encoder(refchoice, adapter, tiny_base_model, tmp_path):
    (tmp_path / "text.txt").write_text(TEXTS[0])
    options = ("--encoder", adapter, "--base-model", tiny_base_model)
    refchoice("annotate", "text.txt", "--output", "out.jsonl", *options)
    doc = make_pipeline(adapter, tiny_base_model)(TEXTS[0])
    mentions = json.loads((tmp_path / "out.jsonl").read_text())["mentions"]
    assert [(mention["start"], mention["end"]) for mention in mentions] == get_offsets(doc)
    assert (
        refchoice("rewrite", "text.txt", "--mode", "resolve", *options).stdout.strip()
        == resolve(doc).text
    )
    refchoice("check", "text.txt", *options, code=int(bool(check(doc))))


def test_offline_the_error_says_what_to_fetch(adapter, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(
        FileNotFoundError, match="model.safetensors.*huggingface.co/example/tiny/tree/0{40}"
    ):
        make_pipeline(adapter, None)(TEXTS[0])


def test_another_base_model_is_refused(adapter, tiny_base_model, tmp_path):
    from safetensors.torch import load_file, save_file

    with pytest.raises(FileNotFoundError, match="lacks config.json"):
        make_pipeline(adapter, tmp_path)(TEXTS[0])
    shutil.copytree(tiny_base_model, tmp_path, dirs_exist_ok=True)
    weights = load_file(tiny_base_model / "model.safetensors")
    save_file({name: value + 1 for name, value in weights.items()}, tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match="does not hold example/tiny"):
        make_pipeline(adapter, tmp_path)(TEXTS[0])


def test_the_shipped_adapter_pins_its_base_model():
    meta = ModelArchive(MODEL_DIRECTORY / "large_encoder").meta
    assert (meta["base_model"], len(meta["base_revision"])) == ("FacebookAI/roberta-large", 40)
