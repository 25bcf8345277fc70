import pytest

from spacy_refchoice.encoder.windows import WindowSplitter
from spacy_refchoice.pipeline.doc_reader import read_words


@pytest.mark.parametrize("context", [(0, 0), (12, 6)])
def test_windows_cover_each_word_once_and_point_at_its_first_piece(nlp, context):
    tokenizer = nlp.get_pipe("ref_choice").network.window_splitter.tokenizer
    words = read_words(nlp.make_doc("The unflappable pilot landed. Nobody clapped. " * 9))
    windows = list(WindowSplitter(tokenizer, size=40, context=context)(words, [0] * len(words)))
    assert [i for window in windows for i in range(len(words))[window.words]] == list(
        range(len(words))
    )
    first_pieces = [piece for window in windows for piece in window.pieces[window.first_pieces]]
    assert first_pieces == [tokenizer.encode(form).ids[1] for form in words.forms]
    assert all(words.forms[window.words.stop - 1] == "." for window in windows)
    assert max(len(window.pieces) for window in windows) <= 40
    assert min(window.first_pieces[0] for window in windows[1:]) >= 1 + context[0]
