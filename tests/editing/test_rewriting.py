import json
from pathlib import Path

import pytest
from builders import annotate_marked_text
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_refchoice import Entity, generate, naturalize, resolve
from spacy_refchoice.editing.descriptions import build_description

IRMA = "Countess Irma of Tavlen (Irma Sofie Adelheid; born 4 March 1931 in Tartu) is a sculptor. "


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ruben painted his fence.", "Ruben painted Ruben's fence."),
        (
            "Hi, tanvir is a pharmacist,he works in Rajshahi.",
            "Hi, tanvir is a pharmacist,tanvir works in Rajshahi.",
        ),
        (IRMA + "She lives in Ghent.", IRMA + "Countess Irma of Tavlen lives in Ghent."),
        ("She rows every morning. Her coach is strict.", None),
        (
            "Please order the painter Okafor catalogue. Please order the painter Lindqvist catalogue.",
            None,
        ),
    ],
)
def test_resolve_from_raw_text(nlp, text, expected):
    assert resolve(nlp(text)).text == (expected or text)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "[A dog]0 barked.  [It]0 ran, and I fed [it]0.",
            "A dog barked.  The dog ran, and I fed the dog.",
        ),
        ("The old [pilot]0 waved. [She]0 left.", "The old pilot waved. The old pilot left."),
        ("[The twins]0 can’t find [their]0 map.", "The twins can’t find the twins’ map."),
        (
            "[Ann]0 left. [She]0's bought a car and [she]0's happy.",
            "Ann left. Ann has bought a car and Ann is happy.",
        ),
        (
            "[Ann]0 left. [She]0'd come if [she]0'd known.",
            "Ann left. Ann would come if Ann had known.",
        ),
        (
            "[The jury]0 met. [They]0're tired and want tea.",
            "The jury met. The jury is tired and wants tea.",
        ),
        ("[The jury]0 met. Do [they]0 agree?", "The jury met. Does the jury agree?"),
        ("[Bob]0 sold [[his]0 car]1. [It]1 was old.", "Bob sold Bob's car. Bob's car was old."),
        (
            "[Ann, who sings]0, won. The prize is [hers]0.",
            "Ann, who sings, won. The prize is Ann's.",
        ),
        ('[Ann]0 hurt [herself]0. Bob said, "[She]0 fell."', None),
        ("[Ann]0 fell. Bob said, ‘[She]0 fell.’", None),
        ("[Each guest]0 brings [their]0 towel.", None),
        ("Before [she]0 left, [Ann]0 locked up.", "Before Ann left, Ann locked up."),
        (
            "[The mayor]0, [Ada Obi]0, spoke. [She]0 left.",
            "The mayor, Ada Obi, spoke. Ada Obi left.",
        ),
        ("[It]0 is [a long trip]0.", None),
        ("[Bob himself]0 came. [His]0 dog stayed.", "Bob himself came. Bob's dog stayed."),
        ("[Rain is a problem]0, and we hate [it]0.", None),
    ],
)
def test_resolve_inflects_replacements(nlp, marked, expected):
    doc = annotate_marked_text(nlp, marked)
    assert resolve(doc).text == (expected or doc.text)


def test_resolve_with_a_parse_that_has_no_tags(nlp):
    words, deps = "Ruben painted his fence".split(), ["nsubj", "ROOT", "poss", "dobj"]
    doc = nlp(Doc(nlp.vocab, words=words, heads=[1, 1, 3, 1], deps=deps))
    assert resolve(doc).text == "Ruben painted Ruben's fence "


def test_resolve_once_per_chunk(nlp):
    doc = annotate_marked_text(nlp, "[Ann]0 left. [She]0 ran.\n\n[She]0 hid. [She]0 slept.")
    expected = "Ann left. She ran.\n\nAnn hid. She slept."
    assert (
        resolve(doc, once_per="paragraph").text == resolve(doc, once_per=[0, 20]).text == expected
    )


@pytest.mark.parametrize(
    ("marked", "pronouns", "expected"),
    [
        (
            "[Ann]0 lost [Ann's]0 hat. [Ann]0 wept.",
            {"Ann": "she/her"},
            "Ann lost her hat. She wept.",
        ),
        ("[Ann]0 lost [Ann's]0 hat. [Ann]0 wept.", {}, None),
        ("[Mr. Oki]0 blamed [Mr. Oki]0.", {}, "Mr. Oki blamed himself."),
        (
            "[Sam]0 came in. [Sam]0 is tired and wants tea.",
            {"Sam": "they"},
            "Sam came in. They are tired and want tea.",
        ),
        ("[The lamp]0 fell, and [the lamp]0 broke.", {}, "The lamp fell, and it broke."),
        ("[The lamp]0 fell, and [the costly lamp]0 broke.", {}, None),
        ("[Ann]0 came in. [Eve]1 waved. [Ann]0 sat down.", {"Ann": "she", "Eve": "she"}, None),
    ],
)
def test_naturalize(nlp, marked, pronouns, expected):
    doc = annotate_marked_text(nlp, marked)
    assert naturalize(doc, pronouns=pronouns).text == (expected or doc.text)


@pytest.mark.parametrize("rewrite", [resolve, naturalize])
@given(
    st.lists(
        st.sampled_from(
            ["Mrs. Hale", "the dog", "she", "it", "its", "'s", "fed", "saw", ".", "\r\n", " "]
        )
    )
)
def test_edits_account_for_every_change(nlp, rewrite, tokens):
    text = " ".join(tokens)
    result = rewrite(nlp(text))
    for edit in reversed(result.edits):
        assert text[edit.start : edit.end] == edit.old
        text = text[: edit.start] + edit.new + text[edit.end :]
    assert text == result.text


def test_rewrite_command_preserves_unedited_bytes(refchoice):
    source = "\ufeff# Notes\r\n\r\n*Ruben* painted his fence.  \r\n\r\n    print(his)\r\n"
    Path("a.md").write_bytes(source.encode())
    refchoice("rewrite", "a.md", "--mode", "resolve", "--output", "b.md")
    assert Path("b.md").read_bytes() == source.replace("his fence", "Ruben's fence").encode()
    assert (
        "also an input"
        in refchoice("rewrite", "a.md", "--mode", "resolve", "-o", "a.md", code=2).stderr
    )


def test_generate(nlp):
    entities = {
        "a": Entity(name="Ada Obi", description="engineer", pronouns="she"),
        "b": Entity(name="Eve Lund", pronouns="she"),
    }
    result = generate(
        nlp, "{a} lost {a's} keys. {b} came by and laughed. {a} blamed {a}.", entities
    )
    assert result.text == "Ada Obi lost her keys. Eve Lund came by and laughed. Obi blamed herself."
    assert [slot.form for slot in result.slots] == ["name", "pronoun", "name", "name", "pronoun"]
    assert result.slots[0].probs is None
    assert result.slots[1].probs["pronoun"] > 0.5


def test_descriptions_include_only_distinguishing_attributes():
    target, *others = (
        Entity(description=noun, attributes={"colour": color, "age": "old", "size": size})
        for noun, color, size in (
            ("dog", "black", "small"),
            ("dog", "white", "small"),
            ("dog", "black", "large"),
            ("cat", "black", "small"),
        )
    )
    assert build_description(target, others) == "small black dog"
    assert build_description(target, others[:1]) == "black dog"
    assert build_description(target, others[2:]) == "dog"


def test_generate_command(refchoice):
    request = {
        "template": "{x} fell and broke {x's} glass.",
        "entities": {"x": {"description": "lamp", "pronouns": "it"}},
    }
    Path("a.json").write_text(json.dumps(request))
    assert refchoice("generate", "a.json").stdout == "The lamp fell and broke its glass.\n"
    Path("a.json").write_text(json.dumps(request | {"entities": {}}))
    assert "no such entity" in refchoice("generate", "a.json", code=2).stderr


def test_resolve_multiplies_link_confidences(nlp):
    doc = annotate_marked_text(nlp, "[Ann]0 met [Eve]0. [She]0 left. [She]0 ran.")
    doc._.ref_data["mentions"] |= {"link": [None, 0, 0, 2], "confidence": [1, 0.3, 0.7, 0.7]}
    assert resolve(doc, min_confidence=0.6).text == "Ann met Eve. Ann left. She ran."
    assert resolve(doc, min_confidence=0.5).text == "Ann met Eve. Ann left. Ann ran."
