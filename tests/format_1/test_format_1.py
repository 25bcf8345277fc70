"""Files written by release 0.1.0 must load completely in every later release.

Never regenerate `data/`: `expected.json` holds the values that 0.1.0 read from those files.
"""

import dataclasses
import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin, Span, Token

from spacy_refchoice import read_docs

DATA_DIRECTORY = Path(__file__).parent / "data"
EXPECTED = json.loads((DATA_DIRECTORY / "expected.json").read_text("utf-8"))


def serialize_value(value, expected):
    """Convert `value` to JSON types. Record fields that `expected` lacks are newer, and skipped."""
    if isinstance(value, Span):
        return [value.start_char, value.end_char]
    if isinstance(value, Token):
        return value.idx
    if dataclasses.is_dataclass(value):
        return {name: serialize_value(getattr(value, name), expected[name]) for name in expected}
    if isinstance(value, list | tuple):
        return [serialize_value(*pair) for pair in zip(value, expected, strict=True)]
    return json.loads(json.dumps(value))


def get_chain_offsets(doc):
    return [[[span.start_char, span.end_char] for span in chain] for chain in doc._.ref_chains]


def load_docs(nlp):
    return list(DocBin().from_disk(DATA_DIRECTORY / "annotated.spacy").get_docs(nlp.vocab))


@pytest.fixture
def configured_nlp(monkeypatch):
    monkeypatch.chdir(DATA_DIRECTORY)
    return spacy.util.load_model_from_config(spacy.util.load_config("saved_classifiers.cfg"))


# Bridges are not stored: the installed classifier computes them from the stored chains.
@pytest.mark.parametrize("extension", sorted(EXPECTED["docs"][0].keys() - {"ref_bridges"}))
def test_docbin_keeps_extension_values(nlp, extension):
    for doc, expected_values in zip(load_docs(nlp), EXPECTED["docs"], strict=True):
        expected = expected_values[extension]
        assert serialize_value(doc._.get(extension), expected) == expected


@pytest.mark.shipped_weights
def test_docbin_supports_bridging(nlp):
    [expected] = EXPECTED["docs"][1]["ref_bridges"]
    bridges = load_docs(nlp)[1]._.ref_bridges
    assert expected in [serialize_value(bridge, expected) for bridge in bridges]


def test_docbin_keeps_chains_when_annotated_again(nlp):
    docs = nlp.pipe(read_docs(nlp, DATA_DIRECTORY / "annotated.spacy"))
    assert [get_chain_offsets(doc) for doc in docs] == [
        [chain["spans"] for chain in values["ref_chains"]] for values in EXPECTED["docs"]
    ]


@pytest.mark.parametrize("name", ["form", "agreement"])
def test_classifier_keeps_probabilities(configured_nlp, name):
    classifier = getattr(configured_nlp.get_pipe("ref_choice"), f"{name}_classifier")
    expected = EXPECTED["classifiers"][name]
    probabilities = classifier.predict_proba(expected["rows"], expected["classes"])
    np.testing.assert_allclose(probabilities, expected["probabilities"], atol=1e-5)


def test_classifiers_accept_current_factors(configured_nlp):
    doc = configured_nlp(next(read_docs(configured_nlp, "annotated.jsonl")))
    expected = EXPECTED["docs"][0]
    assert [choice.span.start_char for choice in doc._.ref_choices] == [
        choice["span"][0] for choice in expected["ref_choices"]
    ]
    assert doc._.ref_agreement


def test_config_keeps_settings(configured_nlp):
    component = configured_nlp.get_pipe("ref_choice")
    assert (component.flexible, component.genre, component.variety) == (True, "news", "british")


def test_default_config_builds_every_factory():
    config = spacy.util.load_config(DATA_DIRECTORY / "defaults.cfg")
    nlp = spacy.util.load_model_from_config(config)
    assert nlp.pipe_names == ["ref_parser", "ref_coref", "ref_discourse", "ref_choice"]
    assert get_chain_offsets(nlp("Maria Lopez lost her hat.")) == [[[0, 11], [17, 20]]]


def test_jsonl_keeps_text_fields_and_input_chains(nlp):
    docs = list(read_docs(nlp, DATA_DIRECTORY / "annotated.jsonl"))
    assert [doc.text for doc in docs] == EXPECTED["texts"]
    expected = EXPECTED["docs"][0]
    assert get_chain_offsets(docs[0]) == [chain["spans"] for chain in expected["ref_chains"]]
    assert docs[0]._.ref_fields["desk"] == "local"
    for extension in ("ref_genre", "ref_variety", "ref_speakers"):
        expected_value = expected[extension]
        assert serialize_value(docs[0]._.get(extension), expected_value) == expected_value


def test_conllu_keeps_text_syntax_chains_and_units(nlp):
    docs = list(nlp.pipe(read_docs(nlp, DATA_DIRECTORY / "annotated.conllu")))
    assert [doc.text for doc in docs] == EXPECTED["texts"]
    for doc, expected in zip(docs, EXPECTED["conllu"], strict=True):
        assert [[token.tag_, token.dep_, token.head.i] for token in doc] == expected["tokens"]
        assert get_chain_offsets(doc) == expected["chains"]
        assert serialize_value(doc._.ref_units, expected["units"]) == expected["units"]
