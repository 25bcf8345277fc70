import ast
from pathlib import Path

import pytest
import spacy
from builders import get_chain_texts, get_results, parse_marked_text
from spacy.cli.evaluate import evaluate
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import ignore_error

import spacy_refchoice
from spacy_refchoice import check, resolve, set_chains, show

TEXTS = ["Yusuf sold his van.", "", "Greta lost her keys. She found them.", "Fine."]


def make_pipeline(factory, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=config)
    return nlp


def make_reference(nlp, marked):
    text, chains = parse_marked_text(marked)
    doc = nlp.make_doc(text)
    set_chains(doc, chains)
    return doc


def test_predict_does_not_modify_docs_and_set_annotations_completes_the_call(nlp):
    component, docs = nlp.get_pipe("ref_choice"), list(map(nlp.make_doc, TEXTS))
    serialized = [doc.to_bytes() for doc in docs]
    predictions = component.predict(docs)
    assert [doc.to_bytes() for doc in docs] == serialized
    component.set_annotations(docs, predictions)
    assert list(map(get_results, docs)) == [get_results(nlp(text)) for text in TEXTS]
    assert component.predict([]) == []


@pytest.mark.parametrize(
    ("text", "expected_sizes"), [("Fine.", [3, 3, 1]), ("Fine. " * 2_500, [2, 2, 2, 1])]
)
def test_batches_are_limited_by_batch_size_and_token_count(nlp, monkeypatch, text, expected_sizes):
    component, sizes = nlp.get_pipe("ref_choice"), []
    monkeypatch.setattr(component, "predict", lambda docs: sizes.append(len(docs)))
    monkeypatch.setattr(component, "set_annotations", lambda docs, predictions: None)
    assert len(list(nlp.pipe([text] * 7, batch_size=3))) == 7
    assert sizes == expected_sizes


def test_an_invalid_doc_does_not_affect_the_rest_of_its_batch():
    nlp = make_pipeline("ref_choice")
    docs = list(map(nlp.make_doc, TEXTS))
    docs[2]._.ref_variety = "martian"
    stream = nlp.pipe(docs)
    assert [next(stream), next(stream)] == docs[:2]
    with pytest.raises(ValueError, match="martian"):
        next(stream)
    nlp.set_error_handler(ignore_error)
    assert list(nlp.pipe(docs)) == [docs[0], docs[1], docs[3]]


@pytest.mark.shipped_weights
@pytest.mark.parametrize("factory", ["ref_coref", "ref_choice"])
@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Yusuf]0 sold [his]0 van.", 1),
        ("[Yusuf]0  sold\n[his]0 van.", 1),
        ("Yusuf [sold]0 his [van]0.", 0),
    ],
)
def test_evaluate_reports_conll_f1(factory, marked, expected):
    nlp = make_pipeline(factory)
    scores = nlp.evaluate([Example(nlp.make_doc(TEXTS[0]), make_reference(nlp, marked))])
    assert scores["ref_conll_f1"] == scores["spans_ref_f"] == expected


@pytest.mark.shipped_weights
def test_evaluate_does_not_score_given_chains(nlp):
    reference = make_reference(nlp, "[Yusuf]0 sold [his]0 van.")
    scores = nlp.evaluate([Example(reference.copy(), reference)])
    assert "ref_conll_f1" not in scores
    assert scores["ref_two_way"] == 1


def test_spacy_evaluate_prints_the_chain_and_classifier_scores(nlp, tmp_path, capsys):
    nlp.to_disk(tmp_path / "model")
    reference = make_reference(nlp, "[The club]0 sold [their]0 van.")
    DocBin(docs=[reference], store_user_data=True).to_disk(tmp_path / "dev.spacy")
    scores = evaluate(tmp_path / "model", tmp_path / "dev.spacy", spans_key="ref", silent=False)
    rows = {line.split()[0] for line in capsys.readouterr().out.splitlines() if line.strip()}
    assert rows >= {"conll", "muc", "b_cubed", "ceaf_e", "pronoun", "name", "notional"}
    assert scores.keys() >= {"ref_conll_f1", "ref_two_way", "ref_three_way", "ref_notional_ap"}


def test_serialization_honors_exclude(nlp, tmp_path):
    component = nlp.get_pipe("ref_choice")
    component.to_disk(tmp_path, exclude=["encoder"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["agreement", "form"]
    restored = make_pipeline("ref_choice").get_pipe("ref_choice")
    encoder, form = restored.get_archive("encoder"), restored.get_archive("form")
    restored.from_disk(tmp_path, exclude=["encoder", "form"])
    restored.from_bytes(component.to_bytes(exclude=["encoder"]), exclude=["form"])
    assert restored.get_archive("encoder") is encoder
    assert restored.get_archive("form") is form
    restored.from_disk(tmp_path, exclude=["encoder"])
    assert restored.get_archive("form") is not form


@pytest.mark.parametrize("type_name", ["str", "Span"])
@pytest.mark.parametrize("name", ["check", "resolve", "set_chains", "show", "explain", "call"])
def test_a_str_or_span_for_a_doc_raises_type_error(nlp, name, type_name):
    component = nlp.get_pipe("ref_choice")
    functions = {
        "check": check,
        "resolve": resolve,
        "set_chains": lambda doc: set_chains(doc, []),
        "show": lambda doc: show(nlp, doc),
        "explain": component.explain,
        "call": component,
    }
    with pytest.raises(TypeError, match=f"doc must be a Doc, not {type_name}"):
        functions[name](TEXTS[0] if type_name == "str" else nlp(TEXTS[0])[:2])


def test_the_extensions_of_an_unannotated_doc_are_empty(nlp):
    doc = nlp.make_doc(TEXTS[0])
    names = [name for name in dir(doc._) if name.startswith("ref_")]
    assert not any(getattr(doc._, name) for name in names)
    assert doc.to_json(underscore=["ref_chains"])["_"] == {"ref_chains": []}
    assert doc[0]._.ref_chain is doc[:1]._.ref_mention is None


@pytest.mark.parametrize("copy_user_data", [False, True])
def test_a_slice_of_an_annotated_doc_must_be_annotated_again(nlp, copy_user_data):
    doc = nlp(TEXTS[2])[:5].as_doc(copy_user_data=copy_user_data)
    with pytest.raises(ValueError, match="run the component on it again"):
        _ = doc._.ref_chains
    assert get_chain_texts(nlp(doc)) == get_chain_texts(nlp(doc.text))


@pytest.mark.filterwarnings("error")
def test_serializing_an_annotated_doc_gives_no_warning(nlp):
    assert nlp(TEXTS[0]).to_bytes()


def test_annotating_a_slice_does_not_affect_its_source(nlp):
    doc = Doc(nlp.vocab, words=["Yusuf", "left"])
    nlp(doc[:1].as_doc())
    assert doc._.ref_chains == []


def test_exports_are_listed_and_declared_for_type_checkers():
    tree = ast.parse(Path(spacy_refchoice.__file__).read_text())
    [block] = [node for node in tree.body if isinstance(node, ast.If)]
    imports = [node for node in block.body if isinstance(node, ast.ImportFrom)]
    declared = {alias.asname: node.module for node in imports for alias in node.names}
    assert declared == spacy_refchoice._EXPORT_MODULES
    assert {*declared, "__version__"} <= set(dir(spacy_refchoice))
    assert spacy_refchoice.__version__ == spacy.util.get_package_version("spacy_refchoice")
