import json
import subprocess
import sys

import spacy
from builders import get_results


def test_the_sample_workflow_trains_and_scores_a_pipeline(project, nlp):
    directory = project("sample")
    scores = json.loads((directory / "metrics" / "sample.json").read_text())
    assert scores["ref_two_way"] > 0.7
    text = "The club lost their ground. Ann Lee said that she was sorry."
    trained, shipped = (
        get_results(spacy.load(directory / "training/sample/model-best")(text)),
        get_results(nlp(text)),
    )
    assert trained[0] == shipped[0]
    assert trained[1] != shipped[1]


def test_spacy_package_requires_this_package(nlp, tmp_path):
    nlp.to_disk(tmp_path / "model")
    command = [
        sys.executable,
        "-m",
        "spacy",
        "package",
        tmp_path / "model",
        tmp_path,
        "--build",
        "none",
    ]
    subprocess.run(command, check=True)
    [meta] = tmp_path.glob("en_pipeline-*/meta.json")
    [packaged] = meta.parent.glob("en_pipeline/en_pipeline-*")
    assert "spacy_refchoice" in " ".join(json.loads(meta.read_text())["requirements"]).replace(
        "-", "_"
    )
    assert get_results(spacy.load(packaged)("Ann lost her hat.")) == get_results(
        nlp("Ann lost her hat.")
    )
