"""The shipped form classifier. Chains are given, so only the encoder's parse is predicted."""

import numpy as np
import pytest
from builders import annotate_marked_text, parse_marked_text

from spacy_refchoice import set_chains
from spacy_refchoice.prediction.form import uses_optional_factors

#: A text with a slot, and the pronoun, name and description that could fill it.
SLOTS = [
    ("[Ann Lee]0 came in. [{}]0 sat down by the fire.", "She", "Lee", "The doctor"),
    ("[Tom Hale]0 resigned. The board thanked [{}]0 in a letter.", "him", "Hale", "the director"),
    ("[Acme]0 lost money. Investors sold [{}]0 shares.", "its", "Acme's", "the firm's"),
    ("We flew to [Oslo]0 in May. Snow was still falling on [{}]0.", "it", "Oslo", "the city"),
    ("[Mary Fox]0 called. Rain fell. We waited.\n\n[{}]0 was late.", "She", "Fox", "The lawyer"),
    ("I bought [a Kindle]0 last week. [{}]0 works well.", "It", "Kindle", "The device"),
]


def get_last_probs(nlp, marked):
    return np.array(list(annotate_marked_text(nlp, marked)._.ref_choices[-1].probs.values()))


def test_swapping_the_form_does_not_move_the_prediction(nlp):
    probs = np.array(
        [[get_last_probs(nlp, text.format(form)) for form in forms] for text, *forms in SLOTS]
    )
    # probs[text, written form, predicted form]
    assert np.ptp(probs, axis=1).mean(axis=0).max() < 0.025


@pytest.mark.parametrize(
    "marked",
    [
        "[Maria Lopez]0 opened the door. [She]0 looked tired.",
        "I bought [a lamp]0 yesterday. [It]0 was cheap.",
        "[The children]0 ran outside. [They]0 wanted to play.",
    ],
)
def test_short_text_predicts_pronoun(nlp, marked):
    assert get_last_probs(nlp, marked)[0] > 0.5


def test_genre_is_case_insensitive(nlp):
    def get_probs(genre):
        text, chains = parse_marked_text("[Ann Lee]0 came in. [She]0 sat down.")
        doc = nlp.make_doc(text)
        set_chains(doc, chains)
        doc._.ref_genre = genre
        return nlp(doc)._.ref_choices[0].probs

    assert get_probs("News") == get_probs("news") != get_probs(None)


def test_optional_factors_are_unused(nlp):
    assert not uses_optional_factors(nlp.get_pipe("ref_choice").form_classifier)
