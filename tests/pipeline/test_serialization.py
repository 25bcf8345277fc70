import json
import pickle

import pytest
import spacy
from builders import annotate_marked_text, get_chain_texts, get_results
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

TEXT = "Our neighbour owns a parrot. She feeds it grapes. The council say they object."
TEXT_FRAGMENTS = [
    "Ann",
    "she",
    "her",
    "the team",
    "they",
    "it",
    "said",
    "saw",
    ".",
    ",",
    '"',
    "\n\n",
    "é",
    "🙂",
]
ROUND_TRIPS = {
    "bytes": lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    "docbin": lambda doc: next(
        DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab)
    ),
    "json": lambda doc: Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(["ref_data"])))),
    "copy": Doc.copy,
}


@pytest.mark.parametrize("method", ROUND_TRIPS)
@given(pieces=st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=25))
def test_doc_round_trip(nlp, method, pieces):
    doc = nlp(" ".join(pieces))
    assert (
        get_results(ROUND_TRIPS[method](doc))
        == get_results(nlp(ROUND_TRIPS[method](doc)))
        == get_results(doc)
    )


def test_docs_and_pipelines_pickle(nlp):
    doc = nlp(TEXT)
    assert get_results(pickle.loads(pickle.dumps(doc))) == get_results(doc)
    assert get_results(pickle.loads(pickle.dumps(nlp))(TEXT)) == get_results(doc)


def test_a_docbin_without_user_data_raises_and_keeps_given_chains(nlp):
    doc = annotate_marked_text(nlp, "[Ann]0 met Bob. [He]0 left.")
    [bare] = DocBin(docs=[doc]).get_docs(nlp.vocab)
    with pytest.raises(ValueError, match="store_user_data"):
        _ = bare._.ref_choices
    assert get_chain_texts(nlp(bare)) == [["Ann", "He"]]


def test_pipeline_round_trip(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    assert get_results(spacy.load(tmp_path)(TEXT)) == get_results(nlp(TEXT))
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert get_results(rebuilt(TEXT)) == get_results(nlp(TEXT))


@pytest.mark.parametrize("name", ["form/model.onnx", "encoder/meta.json", "encoder/tokenizer.json"])
def test_corrupt_model_error_names_the_file(nlp, tmp_path, name):
    nlp.to_disk(tmp_path)
    path = tmp_path / "ref_choice" / name
    path.write_bytes(path.read_bytes()[:-7])
    with pytest.raises(ValueError, match=f"corrupt: .*{path.name}"):
        spacy.load(tmp_path)


def test_later_formats_are_refused(nlp, tmp_path):
    doc = nlp(TEXT)
    doc._.ref_data["format"] = 99
    with pytest.raises(ValueError, match="format 99"):
        _ = doc._.ref_chains
    nlp.to_disk(tmp_path)
    meta = tmp_path / "ref_choice" / "form" / "meta.json"
    meta.write_text(json.dumps(json.loads(meta.read_text()) | {"format": 99}))
    with pytest.raises(ValueError, match="format 99"):
        spacy.load(tmp_path)


def test_initializing_without_data_keeps_the_shipped_weights(nlp):
    fresh = spacy.blank("en")
    fresh.add_pipe("ref_choice")
    fresh.initialize()
    assert get_results(fresh(TEXT)) == get_results(nlp(TEXT))
