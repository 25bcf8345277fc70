import numpy as np
import pytest
from builders import read_marked_text

from spacy_refchoice.coref.link_scoring import load_link_classifier
from spacy_refchoice.coref.split_antecedents import find_split_antecedents, iter_candidates


class FakeClassifier:
    """Returns `probs[rank]` for each candidate member."""

    def __init__(self, *probs):
        self.probs = probs

    def predict_proba(self, rows, classes):
        probs = np.array([self.probs[row["member_rank"]] for row in rows])
        return np.column_stack([1 - probs, probs])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Ann]0 met [Bob]1 in [Oslo]2. [They]3 married, and [they]3 left.", {3: [1, 0]}),
        ("[I]0 met [Bob]1. [We]2 talked.", {2: [1, 0]}),
        ("[I]0 met [Bob]1. [They]2 talked.", {}),
        ("[France]0 borders [Spain]1. [Both countries]2 grew.", {2: [1, 0]}),
        ("[Ann]0 met [Bob]1. [The children]2 slept.", {}),
        ("[Ann]0 met [Bob]1 and [his sisters]2. [They]2 left.", {}),
    ],
)
def test_candidates(nlp, marked, expected):
    assert {
        i: list(rows) for i, rows in iter_candidates(*read_marked_text(nlp, marked))
    } == expected


@pytest.mark.parametrize(
    ("probs", "expected"),
    [((0.9, 0.1, 0.6), {3: [0, 2]}), ((0.5, 0.5, 0.5), {3: [0, 1, 2]}), ((0.9, 0.01, 0.01), {})],
)
def test_member_selection(nlp, probs, expected):
    arguments = read_marked_text(nlp, "[Ann]0 introduced [Bob]1 to [Eve]2. [They]3 danced.")
    assert find_split_antecedents(*arguments, FakeClassifier(*probs)) == expected


@pytest.mark.shipped_weights
@pytest.mark.parametrize(
    "marked",
    [
        "[Ann]0 met [Bob]1 in 1990. [They]2 married a year later.",
        "[I]0 called [my sister]1, and [she]1 came over. [We]2 cooked dinner.",
        "[France]0 borders [Spain]1. [Both countries]2 grew.",
    ],
)
def test_shipped_classifier(nlp, marked):
    classifier = load_link_classifier("split_antecedents")
    assert find_split_antecedents(*read_marked_text(nlp, marked), classifier) == {2: [0, 1]}
