import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_refchoice.encoder.tree_decoding import decode_tree
from spacy_refchoice.formats.conllu_reader import check_tree
from spacy_refchoice.pipeline.doc_reader import read_document


def test_cycle_is_broken_at_its_lowest_scoring_node():
    scores = np.array([[0.0, -9, -9], [-3, -9, -0.2], [-1, -0.1, -9]])
    assert decode_tree(scores, np.tile(np.arange(3), (3, 1))) == [0, 0, 1]


@given(
    st.lists(
        st.sampled_from("the dog saw of and , . Ann ( ) quickly \n\n".split(" ")), max_size=400
    )
)
def test_any_text_gets_one_tree_per_sentence_and_one_discourse_tree(nlp, words):
    document = read_document(nlp(" ".join(["So", *words])))
    parse, discourse = document.parse, document.discourse
    check_tree(parse.heads, 0, "word")
    check_tree(discourse.heads, 0, "unit")
    assert [parse.sentences[head] for head in parse.heads] == parse.sentences
    assert sum(head == word for word, head in enumerate(parse.heads)) == parse.sentences[-1]
    assert discourse.relations.count("ROOT") == 1


def test_windows_cover_every_word_and_end_with_sentences(nlp):
    words = read_document(nlp.make_doc("Ann saw the old dog, and it barked. " * 100)).words
    windows = list(nlp.get_pipe("ref_choice").network.window_splitter(words, [0] * len(words)))
    assert [w.words.start for w in windows[1:]] == [w.words.stop for w in windows[:-1]]
    assert {words.forms[w.words.stop - 1] for w in windows} == {"."}
    assert windows[-1].words.stop == len(words)
    assert max(len(w.pieces) for w in windows) <= 256
