import subprocess
import sys
import unicodedata

import pytest
import spacy
from builders import annotate_marked_text, get_chain_texts, get_results, make_parsed_doc
from spacy.tokens import Doc, Span

from spacy_refchoice import set_chains

TEXT = "The committee met on Monday. They approved the plan. Maria Lopez said that she liked it."


@pytest.mark.shipped_weights
def test_default_annotations(nlp):
    doc = nlp(TEXT)
    assert get_chain_texts(doc) == [
        ["The committee", "They"],
        ["the plan", "it"],
        ["Maria Lopez", "she"],
    ]
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["The committee", "They"]
    choice = doc._.ref_choices[1]
    assert (choice.span.text, choice.antecedent.text, choice.chain) == ("she", "Maria Lopez", 2)
    assert choice.observed == choice.predicted == "pronoun"
    assert sum(choice.probs.values()) == pytest.approx(1)
    assert [(a.span.text, a.notional, a.type) for a in doc._.ref_agreement] == [
        ("They", True, "collective"),
        ("she", False, None),
        ("it", False, None),
    ]
    assert not doc.has_annotation("DEP")


@pytest.mark.shipped_weights
def test_span_and_token_extensions_return_the_same_records(nlp):
    doc = nlp(TEXT)
    assert doc[6]._.ref_choice == doc[6:7]._.ref_choice == doc._.ref_choices[0]
    assert doc[6]._.ref_agreement == doc._.ref_agreement[0]
    assert doc[0]._.ref_chain == doc[0:2]._.ref_chain == doc._.ref_chains[0]
    assert doc[0:2]._.ref_chain.representative.text == "The committee"
    assert [doc[i]._.ref_mention.status for i in (1, 6)] == ["new", "old"]
    assert doc[2]._.ref_chain is doc[0:1]._.ref_mention is doc[1]._.ref_choice is None


@pytest.mark.parametrize("text", ["", " ", "\n\n\t", "Thanks", "\ufeff", "🙂🙂 🙂", "x" * 5000])
def test_texts_without_reference_give_empty_results(nlp, text):
    doc = nlp(text)
    assert doc._.ref_chains == doc._.ref_choices == doc._.ref_agreement == doc._.ref_groups == []
    assert doc._.ref_verb_agreement == doc._.ref_bridges == []
    assert all(token._.ref_choice is None for token in doc)


def test_pipe_matches_single_calls(nlp):
    texts = [TEXT * 30, "Fine.", "", "Yusuf sold his van.", TEXT]
    expected = [get_results(nlp(text)) for text in texts]
    assert [get_results(doc) for doc in nlp.pipe(texts)] == expected
    assert [get_results(doc) for doc in nlp.pipe(texts, n_process=2, batch_size=2)] == expected


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace(" said ", "\nsaid\r\n"),
        lambda text: text.replace("\n\n", "\n \n\n\n"),
        lambda text: text.replace("'", "’").replace(' "', " “").replace('"', "”"),
        lambda text: text.replace(" ", "\u00a0"),
        lambda text: text.replace(" ", "  "),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\ufeff" + text,
    ],
)
@pytest.mark.shipped_weights
def test_typography_changes_no_result(nlp, change):
    text = "Renée Côté said \"it isn't mine.\"\n\nShe gave Zoë's coat back to her."
    clean, changed = nlp(text), nlp(change(text))
    assert [c.probs for c in changed._.ref_choices] == [c.probs for c in clean._.ref_choices] != []
    assert [m.chain for m in changed._.ref_mentions] == [m.chain for m in clean._.ref_mentions]


def test_given_chains_are_not_modified(nlp):
    doc = annotate_marked_text(
        nlp, "[Ann]0 met [Bob]1 in [Rome]2. [He]0 paid for the un[Roman]2 meal."
    )
    assert get_chain_texts(doc) == [["Ann", "He"], ["Bob"], ["Rome", "unRoman"]]
    assert doc._.ref_data["source"] == "given"


@pytest.mark.parametrize("prefix", ["coref_clusters", "coref_head_clusters"])
@pytest.mark.shipped_weights
def test_head_tokens_in_span_groups_are_read_as_phrases(nlp, prefix):
    doc = nlp.make_doc("A pilot waved. Later the pilot left.")
    doc.spans[f"{prefix}_1"] = [doc[1:2], doc[6:7]]
    [choice] = nlp(doc)._.ref_choices
    assert (choice.span.text, choice.observed) == ("pilot", "description")
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["pilot", "pilot"]


def test_a_parse_and_entities_are_kept_and_used(nlp):
    doc = make_parsed_doc(
        nlp.vocab, "Blue/NNP/2/nsubj won/VBD/0/ROOT", "They/PRP/2/nsubj sang/VBD/0/ROOT"
    )
    doc.ents = [Span(doc, 0, 1, "ORG")]
    before = doc.to_array(["TAG", "HEAD", "DEP", "ENT_TYPE"]).tolist()
    set_chains(doc, [[doc[0:1], doc[2:3]]])
    doc = nlp(doc)
    assert doc.to_array(["TAG", "HEAD", "DEP", "ENT_TYPE"]).tolist() == before
    assert (doc._.ref_mentions[0].kind, doc._.ref_mentions[0].entity_type) == (
        "name",
        "organization",
    )


def test_preset_sentences_are_kept_even_beyond_a_window():
    nlp = spacy.blank("en")
    nlp.add_pipe("ref_parser")
    words = "Ann left . She came back .".split() * 100
    doc = nlp(Doc(nlp.vocab, words=words, sent_starts=[i in (0, 2) for i in range(len(words))]))
    assert [len(sentence) for sentence in doc.sents] == [2, 698]
    assert sum(token.head == token for token in doc) == 2


@pytest.mark.shipped_weights
def test_set_parse_annotates_the_tokens():
    nlp = spacy.blank("en")
    nlp.add_pipe("ref_choice", config={"set_parse": True})
    doc = nlp("The children ate apples.\n\nThey left.")
    assert [(t.lemma_, t.tag_, t.dep_, t.head.text) for t in doc[1:4]] == [
        ("child", "NNS", "nsubj", "ate"),
        ("eat", "VBD", "ROOT", "ate"),
        ("apple", "NNS", "obj", "ate"),
    ]
    assert [sentence.text.strip() for sentence in doc.sents] == [
        "The children ate apples.",
        "They left.",
    ]


def test_stages_running_twice_and_two_instances_agree(nlp):
    staged = spacy.blank("en")
    for name in ("ref_coref", "ref_discourse", "ref_choice"):
        staged.add_pipe(name)
    staged.add_pipe("ref_choice", name="again")
    staged.add_pipe("ref_coref", name="last")
    expected = get_results(nlp(TEXT))
    assert get_results(staged(TEXT)) == get_results(nlp(nlp(TEXT))) == expected


@pytest.mark.shipped_weights
def test_overwrite_predicts_despite_given_chains(nlp):
    fresh = spacy.blank("en")
    fresh.add_pipe("ref_choice", config={"overwrite": True})
    doc = annotate_marked_text(nlp, "[Yusuf]0 sold his [van]0.")
    assert get_chain_texts(fresh(doc)) == [["Yusuf", "his"]]


def test_retokenizing_afterwards_keeps_the_chains(nlp):
    doc = nlp(TEXT)
    expected = get_chain_texts(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[11:13])
    assert get_chain_texts(doc) == get_chain_texts(nlp(doc)) == expected
    assert [span.text for span in doc.spans["coref_clusters_1"]] == expected[0]


def test_span_groups_made_stale_by_retokenizing_are_read_by_characters(nlp):
    doc = nlp.make_doc("The old pilot waved. She left the field at last.")
    doc.spans["coref_clusters_1"] = [doc[0:3], doc[5:6]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:3])
    assert get_chain_texts(nlp(doc)) == [["The old pilot", "She"]]


@pytest.mark.filterwarnings("ignore:.*W10[12]")
@pytest.mark.shipped_weights
def test_joined_docs_never_mix_their_chains(nlp):
    joined = Doc.from_docs([nlp("Yusuf sold his van."), nlp("Greta lost her keys.")])
    with pytest.raises(ValueError, match="run the component on it again"):
        _ = joined._.ref_chains
    assert get_chain_texts(nlp(joined)) == [["Yusuf", "his"], ["Greta", "her"]]
    given = Doc.from_docs(
        [annotate_marked_text(nlp, "[Yusuf]0 sold [his]0 van.") for _ in range(2)]
    )
    with pytest.raises(ValueError, match="set_chains"):
        nlp(given)


@pytest.mark.skipif(spacy.__version__ < "3.8", reason="memory zones came with spaCy 3.8")
def test_memory_zone(nlp):
    text = "Quillon Vark fed his axolotl."
    with nlp.memory_zone():
        inside = get_results(nlp(text))
    assert get_results(nlp(text)) == inside


def test_other_languages_are_refused():
    with pytest.raises(ValueError, match="English only"):
        spacy.blank("de").add_pipe("ref_choice")


def test_an_overlong_parsed_sentence_is_refused(nlp):
    n = 10_001
    with pytest.raises(ValueError, match="limit of 10,000"):
        nlp(Doc(nlp.vocab, words=["a"] * n, heads=[0] * n, deps=["ROOT"] + ["dep"] * (n - 1)))


def test_heavy_imports_are_lazy():
    code = (
        "import sys, spacy; spacy.blank('en');"
        "assert 'spacy_refchoice.pipeline.factories' in sys.modules;"
        "assert not {'onnxruntime', 'tokenizers', 'sklearn'} & set(sys.modules);"
        "nlp = spacy.blank('en'); nlp.add_pipe('ref_choice'); nlp('Ann lost her hat.');"
        "assert not {'sklearn', 'pandas', 'spacy_refchoice.baselines.candidates'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
