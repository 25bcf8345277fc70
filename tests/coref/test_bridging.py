import numpy as np
import pytest
from builders import annotate_marked_text, read_marked_text

from spacy_refchoice.coref.bridging import find_bridges
from spacy_refchoice.coref.bridging_features import BridgingFeatureExtractor

EXAMPLES = {
    "comparison": "There are [fairies]0 here. [Other fairies]1 live elsewhere.",
    "part": "We bought [a car]0. [The brakes]1 were squeaking.",
    "set": "We read [five books]0. [The first book]1 was short.",
    "association": "We attended [a wedding]0. [The bride]1 was late.",
}


class FakeClassifier:
    def __init__(self, score):
        self.score = score

    def predict_proba(self, rows, classes):
        return np.tile([1 - self.score, self.score], (len(rows), 1))


def get_candidates(nlp, marked):
    extractor = BridgingFeatureExtractor(*read_marked_text(nlp, marked))
    return {anaphor: list(rows) for anaphor, rows in extractor.iter_candidates()}


@pytest.mark.parametrize("kind", EXAMPLES)
def test_relation_kind(nlp, kind):
    arguments = read_marked_text(nlp, EXAMPLES[kind])
    assert list(find_bridges(*arguments, FakeClassifier(0.9))) == [(1, 0, kind)]
    assert list(find_bridges(*arguments, FakeClassifier(0.1))) == []


def test_anaphors_are_chain_initial_noun_phrases(nlp):
    marked = "[A car]0 came. [It]0 hit [the door of [a shop]2]1. [He]3 fixed [the door]1."
    assert get_candidates(nlp, marked) == {2: [1], 3: [1]}


def test_candidates_include_a_distant_head_match(nlp):
    first, second = ("".join(f"[Rain]{i} fell. " for i in range(n, n + 30)) for n in (0, 30))
    candidates = get_candidates(nlp, f"{first}[A car]60 came. {second}[Another car]61 left.")
    assert 30 in candidates[61]
    assert 29 not in candidates[61]


@pytest.mark.shipped_weights
@pytest.mark.parametrize("kind", ["comparison", "part", "set"])
def test_extension(nlp, kind):
    doc = annotate_marked_text(nlp, EXAMPLES[kind])
    antecedent, anaphor = (mention.span for mention in doc._.ref_mentions)
    assert [(b.span, b.antecedent, b.kind) for b in doc._.ref_bridges] == [
        (anaphor, antecedent, kind)
    ]
