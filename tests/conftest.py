import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from hypothesis import settings
from typer.testing import CliRunner

from spacy_refchoice.cli import app

ROOT = Path(__file__).parent.parent
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("ref_choice")
    return nlp


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def sample():
    return ROOT / "assets" / "sample.jsonl"


@pytest.fixture
def refchoice(tmp_path, monkeypatch):
    """Runs the command line in an empty directory, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, code=0, stdin=None):
        result = CliRunner().invoke(
            app, list(map(str, arguments)), input=stdin, catch_exceptions=False
        )
        assert result.exit_code == code, result.output
        return result

    return run_command


@pytest.fixture
def project(tmp_path):
    """Runs a workflow of project.yml on a copy of the project's files."""
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    shutil.copytree(
        ROOT / "assets", tmp_path / "assets", ignore=shutil.ignore_patterns("downloads", "sources")
    )

    def run_workflow(workflow, *overrides):
        command = [sys.executable, "-m", "spacy", "project", "run", workflow, tmp_path, *overrides]
        subprocess.run(command, check=True)
        return tmp_path

    return run_workflow


@pytest.fixture(scope="session")
def tiny_base_model(tmp_path_factory):
    """A random two-layer BERT with the default encoder's tokenizer."""
    import torch
    from transformers import BertConfig, BertModel

    directory = tmp_path_factory.mktemp("tiny_base_model")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 40, "num_attention_heads": 4}
    BertModel(BertConfig(num_hidden_layers=2, **sizes)).save_pretrained(directory)
    shutil.copy(ROOT / "spacy_refchoice" / "models" / "encoder" / "tokenizer.json", directory)
    return directory
