import json

import srsly
from builders import annotate_marked_text

from scripts.training.corpus.document_store import read_stored_documents, write_documents
from scripts.training.corpus.held_out import HeldOutIndex
from scripts.training.corpus.link_corpora import read_tne, read_winogrande
from scripts.training.corpus.templates import fill_templates
from scripts.training.corpus.transcripts import add_speaker_labels
from spacy_refchoice.pipeline.doc_reader import read_document


def get_chain_texts(linked_text):
    return [[linked_text.text[start:end] for start, end in chain] for chain in linked_text.chains]


def test_stored_document_round_trip(nlp, tmp_path):
    document = read_document(nlp("Ann lost her hat.\n\nShe found it."))
    write_documents([document], tmp_path / "corpus.jsonl.gz")
    [stored] = read_stored_documents(tmp_path / "corpus.jsonl.gz")
    assert (stored.words.text, stored.parse) == (document.words.text, document.parse)
    assert stored.discourse == document.discourse
    assert [(m.sort_key, m.chain, round(m.confidence, 4)) for m in stored.mentions] == [
        (m.sort_key, m.chain, round(m.confidence, 4)) for m in document.mentions
    ]


def test_held_out_index_ignores_case_and_punctuation():
    text = "one two three four five six seven eight nine ten eleven twelve"
    index = HeldOutIndex([text])
    assert index.overlaps("Zero, " + text.upper().replace(" ", " , "))
    assert not index.overlaps(text.replace("six", "sixty"))


def test_both_tne_layouts_give_the_same_chains(tmp_path):
    phrases = [
        {"id": "a", "first_char": 0, "last_char": 3},
        {"id": "b", "first_char": 10, "last_char": 13},
    ]
    release = {"text": "Ann wins\n\nShe ran.", "nps": phrases, "coref": [{"members": ["a", "b"]}]}
    mentions = [{"id": 0, "start": 0, "end": 3}, {"id": 1, "start": 9, "end": 12}]
    layout = {"title": [0, 8], "subtitles": [], "paragraphs": [[9, 17]]}
    viewer = {"text": "Ann wins She ran.", "mentions": mentions, "clusters": [[0, 1]], **layout}
    srsly.write_gzip_jsonl(tmp_path / "train.jsonl.gz", [release, viewer])
    assert (
        list(read_tne(tmp_path / "train.jsonl.gz")) == [(release["text"], [[(0, 3), (10, 13)]])] * 2
    )


def test_a_winogrande_blank_becomes_a_pronoun(tmp_path):
    sentence = "The lamp hit the shelf because the _ was too low."
    record = {"sentence": sentence, "option1": "lamp", "option2": "shelf", "answer": "2"}
    (tmp_path / "train_l.jsonl").write_text(json.dumps(record))
    [linked_text] = read_winogrande(tmp_path)
    assert linked_text.text == "The lamp hit the shelf because it was too low."
    assert get_chain_texts(linked_text) == [["shelf", "it"], ["lamp"]]


def test_templates_are_filled_consistently(tmp_path):
    (tmp_path / "names.txt").write_text("[{F1}]1 met [[her]1 aunt]2.\\n[{F1}]1 left.\n")
    [linked_text] = fill_templates(tmp_path, {"F": ["Ann"]}, copy_count=1)
    assert linked_text.text == "Ann met her aunt.\nAnn left."
    assert get_chain_texts(linked_text) == [["Ann", "her", "Ann"], ["her aunt"]]


def test_every_shipped_template_parses(root):
    names = {letter: [f"Name{index}" for index in range(1000)] for letter in "FMNLOP"}
    linked_texts = list(fill_templates(root / "assets" / "templates", names, copy_count=1))
    assert len(linked_texts) > 1500
    assert not any(set(linked_text.text) & set("[]{}") for linked_text in linked_texts)


def test_a_speaker_label_joins_the_chain_of_its_first_person(nlp):
    document = read_document(annotate_marked_text(nlp, "[I]0 am late. [I]1 can wait."))
    document.speakers = [(0, 10, "AnnHale"), (11, 22, "Bo")]
    transcript = add_speaker_labels(document)
    assert transcript.words.text == "Ann Hale: I am late.\n\nBo: I can wait."
    assert [(m.start, m.end, m.chain) for m in transcript.mentions] == [
        (0, 2, 0),
        (3, 4, 0),
        (7, 8, 1),
        (9, 10, 1),
    ]
