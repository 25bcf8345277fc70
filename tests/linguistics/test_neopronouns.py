import re

import pytest
from builders import annotate_marked_text

from spacy_refchoice import naturalize, resolve
from spacy_refchoice.document import Words
from spacy_refchoice.linguistics.neopronouns import find_neopronoun, substitute_neopronouns


def make_words(text):
    return Words.from_offsets(text, (match.span() for match in re.finditer(r"\w+|\S", text)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Noor is a pilot. Xe flies.", ["xe/xem"]),
        ("Ze sold zir car.", ["ze/zir"] * 2),
        ("Ze sold hir car.", ["ze/hir"] * 2),
        ("Robin said ey hurt emself.", ["ey/em"] * 2),
        ("Ze Ming is a pilot. Ze flies.", []),
        ("Xenon is a gas. Xe has no colour.", []),
        ("Anna sagte, dass sie morgen kommt.", []),
        ("Anna denkt dat ze komt.", []),
        ("The fae danced, and I ve seen em vis-a-vis.", []),
    ],
)
def test_find_neopronoun(text, expected):
    words = make_words(text)
    pronouns = filter(None, (find_neopronoun(words, index) for index in range(len(words))))
    assert [pronoun.lemma for pronoun in pronouns] == expected


def test_encoder_input_has_known_pronouns():
    words = substitute_neopronouns(make_words("Xe sold xyr car"))
    assert (words.forms, words.text) == (["She", "sold", "her", "car"], "Xe sold xyr car")


def test_neopronoun_is_pronoun_in_records_and_rewrites(nlp):
    doc = annotate_marked_text(nlp, "[Noor]0 is a pilot. [Xe]0 flies daily. I know [xyr]0 plane.")
    assert [choice.observed for choice in doc._.ref_choices] == ["pronoun"] * 2
    assert doc._.ref_chains[0].pronouns == ("xe/xem",)
    assert resolve(doc).text == "Noor is a pilot. Noor flies daily. I know Noor's plane."


def test_naturalize_writes_the_chains_neopronoun(nlp):
    marked = "[Noor]0 is a pilot. [Xe]0 flies daily. [Noor]0 sold [Noor's]0 plane."
    assert naturalize(annotate_marked_text(nlp, marked)).text.endswith("sold xyr plane.")
