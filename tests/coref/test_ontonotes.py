import json

import numpy as np
import pytest
import spacy
from builders import get_chain_texts, get_results, make_parsed_doc
from spacy.tokens import DocBin

from spacy_refchoice import read_docs, set_chains
from spacy_refchoice.coref.ontonotes import convert_to_ontonotes
from spacy_refchoice.pipeline.doc_reader import read_document

TEXT = "Ann Lee, our director, left early. She is a good swimmer. Later she phoned us."
GUM_CHAIN = ["Ann Lee", "our director", "She", "a good swimmer", "she"]
ONTONOTES_CHAIN = ["Ann Lee, our director", "She", "she"]


class FakeClassifier:
    """Accepts every link, except for an anaphor with an indefinite article."""

    def predict_proba(self, rows, classes):
        probs = np.array([0.1 if row["anaphor_start"] == "a" else 0.9 for row in rows])
        return np.column_stack([1 - probs, probs])


def convert_chain(sentences, word_ranges):
    doc = make_parsed_doc(spacy.blank("en").vocab, *sentences)
    set_chains(doc, [[doc[start:end] for start, end in word_ranges]])
    document = read_document(doc)
    for index, mention in enumerate(document.mentions[1:]):
        mention.link, mention.rivals = index, ((index, 0.1),)
    return doc, convert_to_ontonotes(document, FakeClassifier())


def make_pipeline(*components):
    nlp = spacy.blank("en")
    for factory, scheme in components:
        nlp.add_pipe(factory, config={"scheme": scheme})
    return nlp


@pytest.fixture(scope="module")
def ontonotes_nlp():
    return make_pipeline(("ref_choice", "ontonotes"))


SHE_LEFT = "She/PRP/2/nsubj left/VBD/0/ROOT"
THAT_HELPED = "That/DT/2/nsubj helped/VBD/0/ROOT"
CONVERSIONS = {
    "apposition": (
        ["Ann/NNP/5/nsubj ,/,/4/punct a/DT/4/det vet/NN/1/appos came/VBD/0/ROOT", SHE_LEFT],
        [(0, 1), (2, 4), (5, 6)],
        [["Ann , a vet", "She"]],
    ),
    "bracketed apposition": (
        ["Ann/NNP/0/ROOT (/-LRB-/3/punct AL/NNP/1/appos )/-RRB-/3/punct", SHE_LEFT],
        [(0, 1), (2, 3), (4, 5)],
        [["Ann ( AL )", "She"]],
    ),
    "apposition that does not fill its brackets": (
        ["Ann/NNP/0/ROOT (/-LRB-/3/punct AL/NNP/1/appos 1990/CD/3/dep )/-RRB-/3/punct", SHE_LEFT],
        [(0, 1), (2, 3), (5, 6)],
        [["Ann", "She"]],
    ),
    "predicate": (
        ["Ann/NNP/4/nsubj is/VBZ/4/cop the/DT/4/det vet/NN/0/ROOT", SHE_LEFT],
        [(0, 1), (2, 4), (4, 5)],
        [["Ann", "She"]],
    ),
    "noun modifier": (
        ["Tax/NN/2/compound laws/NNS/0/ROOT", "The/DT/2/det tax/NN/3/nsubj rose/VBD/0/ROOT"],
        [(0, 1), (2, 4)],
        [["The tax"]],
    ),
    "name modifier": (
        ["Ohio/NNP/2/compound laws/NNS/0/ROOT", "Ohio/NNP/2/nsubj grew/VBD/0/ROOT"],
        [(0, 1), (2, 3)],
        [["Ohio", "Ohio"]],
    ),
    "clause": ([SHE_LEFT, THAT_HELPED], [(0, 2), (2, 3)], [["left", "That"]]),
    "copular clause": (
        ["Ann/NNP/3/nsubj was/VBD/3/cop calm/JJ/0/ROOT", THAT_HELPED],
        [(0, 3), (3, 4)],
        [["was", "That"]],
    ),
    "rejected link": (
        ["A/DT/2/det vet/NN/0/ROOT", "A/DT/2/det vet/NN/0/ROOT", SHE_LEFT],
        [(0, 2), (2, 4), (4, 5)],
        [["A vet"], ["A vet", "She"]],
    ),
}


@pytest.mark.parametrize("name", CONVERSIONS)
def test_conversion(name):
    sentences, word_ranges, expected = CONVERSIONS[name]
    doc, mentions = convert_chain(sentences, word_ranges)
    chains = {}
    for mention in mentions:
        chains.setdefault(mention.chain, []).append(doc.text[mention.start_char : mention.end_char])
    assert list(chains.values()) == expected


@pytest.mark.parametrize(
    ("name", "links", "rivals"),
    [
        ("predicate", [None, 0], [(), ()]),
        ("rejected link", [None, None, 1], [(), ((0, 0.1),), ((1, 0.1),)]),
    ],
)
def test_links_and_rivals_are_reindexed(name, links, rivals):
    _, mentions = convert_chain(*CONVERSIONS[name][:2])
    assert [mention.link for mention in mentions] == links
    assert [mention.rivals for mention in mentions] == rivals


@pytest.mark.shipped_weights
@pytest.mark.parametrize(
    ("components", "expected"),
    [
        ([("ref_coref", "gum")], GUM_CHAIN),
        ([("ref_coref", "ontonotes")], ONTONOTES_CHAIN),
        ([("ref_choice", "ontonotes")], ONTONOTES_CHAIN),
    ],
)
def test_components(components, expected):
    doc = make_pipeline(*components)(TEXT)
    assert get_chain_texts(doc)[0] == [s.text for s in doc.spans["coref_clusters_1"]] == expected


@pytest.mark.parametrize(
    "schemes", [("ontonotes", "gum"), ("gum", "ontonotes"), ("ontonotes", "ontonotes")]
)
def test_chains_are_converted_once_by_either_component(ontonotes_nlp, schemes):
    nlp = make_pipeline(*zip(("ref_coref", "ref_choice"), schemes))
    assert get_results(nlp(TEXT)) == get_results(ontonotes_nlp(TEXT))


def test_classifiers_use_the_gum_chains(nlp, ontonotes_nlp):
    doc = ontonotes_nlp(TEXT)
    choice = doc._.ref_choices[-1]
    assert choice.probs == nlp(TEXT)._.ref_choices[-1].probs
    assert choice.antecedent.text == "She"
    explanation = ontonotes_nlp.get_pipe("ref_choice").explain(doc, by_group=True)[-1]
    assert explanation.activation == pytest.approx(choice.activation, abs=1e-3)


def test_chain_name_from_an_apposition(nlp):
    sentence = "My/PRP$/2/nmod:poss vet/NN/0/ROOT ,/,/4/punct Ann/NNP/2/appos Lee/NNP/4/flat"
    doc = make_parsed_doc(nlp.vocab, sentence, SHE_LEFT)
    set_chains(doc, [[doc[0:5], doc[5:6]]])
    assert nlp(doc)._.ref_chains[0].name == "Ann Lee"


def test_given_chains_are_not_converted(ontonotes_nlp):
    doc = ontonotes_nlp.make_doc("Ann is a vet.")
    set_chains(doc, [[doc[0:1], doc[2:4]]])
    assert get_chain_texts(ontonotes_nlp(doc)) == [["Ann", "a vet"]]


@pytest.mark.parametrize("text", ["", " ", "Go!"])
def test_text_without_mentions(ontonotes_nlp, text):
    assert ontonotes_nlp(text)._.ref_chains == []


def test_serialization(ontonotes_nlp, tmp_path):
    doc = ontonotes_nlp(TEXT)
    ontonotes_nlp.to_disk(tmp_path)
    loaded_nlp = spacy.load(tmp_path)
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [loaded_doc] = DocBin().from_bytes(data).get_docs(loaded_nlp.vocab)
    assert get_results(loaded_doc) == get_results(loaded_nlp(TEXT)) == get_results(doc)
    assert get_results(loaded_nlp(loaded_doc)) == get_results(doc)


@pytest.mark.parametrize("suffix", ["jsonl", "conllu", "spacy"])
def test_output_formats(refchoice, ontonotes_nlp, tmp_path, suffix):
    path = tmp_path / f"output.{suffix}"
    refchoice("annotate", "-", "--scheme", "ontonotes", "--output", path, stdin=TEXT)
    expected = get_chain_texts(ontonotes_nlp(TEXT))
    if suffix == "jsonl":
        chains = json.loads(path.read_text())["chains"]
        assert [[TEXT[start:end] for start, end in chain] for chain in chains] == expected
        return
    if suffix == "conllu":
        path.write_text(path.read_text().replace("predicted_chains_checksum", "comment"))
    [doc] = read_docs(ontonotes_nlp, path)
    assert sorted(chain for chain in get_chain_texts(doc) if len(chain) > 1) == sorted(expected)


def test_scheme_option_replaces_stored_predictions(refchoice, nlp):
    refchoice("annotate", "-", "--scheme", "ontonotes", "--output", "first.spacy", stdin=TEXT)
    refchoice("annotate", "first.spacy", "--scheme", "gum", "--output", "second.spacy")
    [doc] = read_docs(nlp, "second.spacy")
    assert get_chain_texts(doc) == get_chain_texts(nlp(TEXT))


def test_unknown_scheme(refchoice):
    result = refchoice("annotate", "-", "--scheme", "ace", stdin=TEXT, code=2)
    assert "'gum' or 'ontonotes', not 'ace'" in result.output
    with pytest.raises(ValueError, match="ontonotes"):
        make_pipeline(("ref_coref", "ace"))
