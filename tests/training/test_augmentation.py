import random

import numpy as np
import pytest
from builders import annotate_marked_text

from scripts.training.encoder.augmentation import split_into_passages
from scripts.training.encoder.error_injection import inject_errors
from scripts.training.encoder.examples import TrainingExample
from scripts.training.encoder.gender_augmentation import GENDERS, swap_genders, use_neutral_pronouns
from spacy_refchoice.document import Document
from spacy_refchoice.encoder.network import PronounErrorType
from spacy_refchoice.linguistics.lexicon import get_name_gender
from spacy_refchoice.pipeline.doc_reader import read_document


@pytest.fixture
def example(nlp):
    def make_example(marked):
        document = read_document(annotate_marked_text(nlp, marked))
        return TrainingExample(document, vector_rows=np.arange(len(document.words)))

    return make_example


def get_mention_texts(document: Document):
    return [" ".join(document.words.forms[m.start : m.end]) for m in document.mentions]


def test_injection_updates_every_annotation(example, monkeypatch):
    monkeypatch.setattr(random, "random", lambda: 0.2)
    marked = "[The old lamp]0 fell. [Rain]1 came. [Wind]2 blew. [The old lamp]0 hit [a chair]3."
    result = inject_errors(example(marked))
    words, parse = result.document.words, result.document.parse
    assert words.forms[11:] == ["It", "hit", "a", "chair", "."]
    assert result.injected == {11: PronounErrorType.UNCLEAR}
    assert (parse.tags[11], parse.deps[11], parse.heads[11]) == ("PRP", "nsubj", 12)
    assert get_mention_texts(result.document) == ["The old lamp", "Rain", "Wind", "It", "a chair"]
    assert result.vector_rows[12:].tolist() == [14, 15, 16, 17]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[It]0 looks old and smells bad.", "They look old and smell bad ."),
        ("[It]0's broken.", "They are broken ."),
        ("[[Its]0 shade]1 is torn.", "Their shade is torn ."),
    ],
)
def test_a_number_switch_reinflects_verbs(example, monkeypatch, marked, expected):
    monkeypatch.setattr(random, "random", lambda: 0.2)
    result = inject_errors(example(f"[The lamp]0 fell, and [it]0 broke. {marked}"))
    assert " ".join(result.document.words.forms[8:]) == expected
    assert result.injected == {8: PronounErrorType.SWITCHED}


def test_an_injected_name_is_not_a_pronoun_error(example, monkeypatch):
    monkeypatch.setattr(random, "random", lambda: 0.99)
    result = inject_errors(example("[Ann Hale]0 lost [[her]0 hat]1."))
    assert get_mention_texts(result.document) == ["Ann Hale", "Ann Hale 's hat", "Ann Hale 's"]
    assert result.document.parse.heads[3:7] == [6, 3, 3, 2]
    assert set(result.injected.values()) == {PronounErrorType.NONE}


def test_swapping_both_genders_changes_pronouns_nouns_and_names(example):
    marked = "[Maria]0 said that [[her]0 son]1 had thanked [her]0. [He]1 likes [Maria]0."
    swapped = swap_genders(example(marked), GENDERS)
    name, *rest = swapped.document.words.forms
    assert get_name_gender(name.lower()) == "masculine"
    assert " ".join(rest) == f"said that his daughter had thanked him . She likes {name} ."
    assert swapped.vector_rows is None


def test_swapping_one_gender_leaves_the_other(example):
    swapped = swap_genders(example("[He]0 thanked [her]1 for [[his]0 hat]2."), ["masculine"])
    assert " ".join(swapped.document.words.forms) == "She thanked her for her hat ."


def test_singular_they_reinflects_verbs(example, monkeypatch):
    monkeypatch.setattr(random, "random", lambda: 0.9)
    result = use_neutral_pronouns(example("[Maria]0 is late. [She]0 has lost [[her]0 hat]1."))
    assert " ".join(result.document.words.forms[4:]) == "They have lost their hat ."


def test_passages_keep_the_augmented_words(example, monkeypatch):
    monkeypatch.setattr(random, "random", lambda: 0.3)
    swapped = swap_genders(example("[He]0 left. [He]0 ran."), GENDERS)
    passages = [passage.document for passage in split_into_passages(swapped)]
    assert [passage.words.text for passage in passages] == ["She left.", "She ran."]
    assert list(map(get_mention_texts, passages)) == [["She"], ["She"]]
