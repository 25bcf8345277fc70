"""The scorer against scorch's metrics, on mentions that are matched by udapi's heads."""

import pytest
import spacy
import udapi
from hypothesis import given
from hypothesis import strategies as st
from scorch import scores
from udapi.block.corefud.movehead import MoveHead

from spacy_refchoice import read_docs
from spacy_refchoice.coref.scorer import compute_chain_scores, score_chains
from spacy_refchoice.document import Mention
from spacy_refchoice.pipeline.doc_reader import read_document

# Form, tag, 1-based head and label.
WORDS = [
    word.split("/")
    for word in """The/DT/3/det old/JJ/3/amod pilot/NN/7/nsubj of/IN/6/case the/DT/6/det
    ferry/NN/3/nmod gave/VBD/0/root his/PRP$/10/nmod:poss young/JJ/10/amod niece/NN/7/iobj
    a/DT/12/det map/NN/7/obj of/IN/14/case it/PRP/12/nmod in/IN/16/case Leeds/NNP/7/obl""".split()
]
#: Word ranges. Those in one list have the same head.
SPANS_BY_HEAD = [
    [(0, 6), (0, 3), (1, 3), (2, 3)],
    [(4, 6), (3, 6), (5, 6)],
    [(6, 7), (0, 16)],
    [(7, 8)],
    [(7, 10), (8, 10), (9, 10)],
    [(10, 14), (10, 12), (11, 12)],
    [(13, 14), (12, 14)],
    [(15, 16), (14, 16)],
]
#: For each head, either no mention or (span, chain id).
MENTIONS = st.tuples(
    *(st.none() | st.tuples(st.sampled_from(spans), st.integers(0, 2)) for spans in SPANS_BY_HEAD)
).map(lambda mentions: list(filter(None, mentions)))


@pytest.fixture(scope="module")
def conllu_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("scorer") / "gold.conllu"
    rows = (
        f"{index}\t{form}\t_\t_\t{tag}\t_\t{head}\t{dep}\t_\t_\n"
        for index, (form, tag, head, dep) in enumerate(WORDS, start=1)
    )
    path.write_text("".join(rows) + "\n")
    return path


@pytest.fixture(scope="module")
def make_pair(conllu_path):
    [doc] = read_docs(spacy.blank("en"), conllu_path)

    def build_pair(key, response):
        gold = read_document(doc)
        gold.mentions, predicted = (
            [Mention(*span, *gold.words.get_char_offsets(*span), chain) for span, chain in side]
            for side in (key, response)
        )
        return gold, predicted

    return build_pair


@pytest.fixture(scope="module")
def udapi_heads(conllu_path):
    document = udapi.Document(str(conllu_path))
    nodes, entity, heads = list(document.nodes), document.create_coref_entity(), {}
    for start, end in (span for spans in SPANS_BY_HEAD for span in spans):
        mention = entity.create_mention(words=nodes[start:end])
        heads[start, end] = MoveHead().find_head(mention)[0].ord
    return heads


def build_clusters(documents, heads):
    """Return the chains of two or more mentions, as sets of (document index, head)."""
    clusters = {}
    for doc_index, mentions in enumerate(documents):
        for span, chain_id in mentions:
            clusters.setdefault((doc_index, chain_id), set()).add((doc_index, heads[span]))
    return [cluster for cluster in clusters.values() if len(cluster) > 1]


@given(documents=st.lists(st.tuples(MENTIONS, MENTIONS), min_size=1, max_size=4))
def test_scores_match_an_independent_implementation(make_pair, udapi_heads, documents):
    key, response = (build_clusters(side, udapi_heads) for side in zip(*documents))
    *actual, conll = compute_chain_scores(make_pair(*pair) for pair in documents).tolist()
    for row, metric in zip(actual, (scores.muc, scores.b_cubed, scores.ceaf_e), strict=True):
        recall, precision, f1 = metric(key, response)
        assert row == pytest.approx([precision, recall, f1])
    assert conll[2] == pytest.approx(scores.conll2012(key, response))


def test_mentions_with_one_head_are_matched_one_to_one_by_their_boundaries(make_pair):
    key = [((0, 6), 0), ((0, 3), 1), ((7, 8), 0), ((13, 14), 1)]
    inexact = [((1, 6), 0), ((1, 3), 1), ((7, 8), 0), ((13, 14), 1)]
    assert score_chains([make_pair(key, inexact)])["conll_f1"] == 1
    with_duplicate = score_chains([make_pair(key, [((2, 3), 1), *key])])
    expected = scores.conll2012([{1, 2}, {3, 4}], [{1, 2}, {3, 4, 5}])
    assert with_duplicate["conll_f1"] == pytest.approx(expected)
