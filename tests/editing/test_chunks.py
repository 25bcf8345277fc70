import copy
import json
from pathlib import Path

import pytest
from builders import annotate_marked_text
from hypothesis import given
from hypothesis import strategies as st

from spacy_refchoice import markdown_doc, resolve_messages, split_into_chunks
from spacy_refchoice.cli.resumable_output import ResumableOutput
from spacy_refchoice.editing.edits import apply_edits_to_range

MARKED = (
    "[Ada Obi]0 runs [Brightwell]1. [She]0 is busy.\n\n"
    "[The company]1 pays [her]0 well. [It]1 needs [her]0.\n\n"
    "[She]0 likes tea. [Obi]0 is calm."
)
TOWER = [
    {"role": "user", "content": "Tell me about the Eiffel Tower."},
    {"role": "assistant", "content": "The Eiffel Tower is a landmark. It opened in 1889."},
    {"role": "user", "content": "How tall is it?", "id": 3},
]


def test_chunks_name_each_referent_at_its_first_mention(nlp):
    chunks = split_into_chunks(annotate_marked_text(nlp, MARKED), max_characters=60)
    assert [(chunk.text, chunk.entities) for chunk in chunks] == [
        ("Ada Obi runs Brightwell. She is busy.", ["Ada Obi", "Brightwell"]),
        ("Brightwell pays Ada Obi well. It needs her.", ["Brightwell", "Ada Obi"]),
        ("Ada Obi likes tea. Obi is calm.", ["Ada Obi"]),
    ]


def test_long_paragraph_is_split_at_a_sentence_end(nlp):
    chunks = split_into_chunks(annotate_marked_text(nlp, MARKED), max_characters=30)
    assert [chunk.text for chunk in chunks[:2]] == ["Ada Obi runs Brightwell.", "Ada Obi is busy."]


def test_offsets_of_another_splitter_may_overlap(nlp):
    doc = annotate_marked_text(nlp, MARKED)
    chunks = split_into_chunks(doc, offsets=[(0, 37), (25, 65), (26, 37)], descriptions=False)
    assert [chunk.text for chunk in chunks] == [
        "Ada Obi runs Brightwell. She is busy.",
        "Ada Obi is busy.\n\nThe company pays her well.",
        "he is busy.",
    ]


@pytest.mark.parametrize("offsets", [[0, 10], [(5, 2)], [(0, 999)], [(-1, 4)]])
def test_invalid_offsets(nlp, offsets):
    with pytest.raises(ValueError, match="offsets must be"):
        split_into_chunks(nlp("Ann left."), offsets=offsets)


@given(
    tokens=st.lists(
        st.sampled_from(["Mrs. Hale came.", "She", "ran", ".", "\n\n", "# ", "`a b`", "x" * 30])
    ),
    max_characters=st.integers(1, 60),
    is_markdown=st.booleans(),
)
def test_chunks_cover_the_text_within_the_limit(nlp, tokens, max_characters, is_markdown):
    text = " ".join(tokens)
    chunks = split_into_chunks(
        nlp(markdown_doc(nlp, text) if is_markdown else text), max_characters
    )
    assert "".join("".join(text[c.start : c.end] for c in chunks).split()) == "".join(text.split())
    for chunk in chunks:
        assert 0 < len(chunk.text) <= max_characters
        assert chunk.end - chunk.start <= max_characters
        assert apply_edits_to_range(text, chunk.edits, chunk.start, chunk.end).text == chunk.text


def test_chunk_command(refchoice):
    record = {"id": "a", "start": "May", "text": "Maria Lopez chairs the board.\n\nShe is late."}
    Path("a.jsonl").write_text(json.dumps(record))
    refchoice("chunk", "a.jsonl", "--max-characters", 30, "--output", "b.jsonl")
    content = Path("b.jsonl").read_text()
    assert content == refchoice("chunk", "a.jsonl", "--max-characters", 30).stdout
    _, second = map(json.loads, content.splitlines())
    assert len(second.pop("edits")) == 1
    assert second == {
        "id": "a",
        "input_start": "May",
        "chunk": 1,
        "text": "Maria Lopez is late.",
        "start": 31,
        "end": 43,
        "entities": ["Maria Lopez"],
    }
    assert ".jsonl" in refchoice("chunk", "a.jsonl", "--output", "b.csv", code=2).stderr


@pytest.mark.parametrize("last_only", [False, True])
def test_resolve_messages(nlp, last_only):
    messages = copy.deepcopy(TOWER)
    expected = [*TOWER[:2], {"role": "user", "content": "How tall is the Eiffel Tower?", "id": 3}]
    assert resolve_messages(nlp, messages, last_only=last_only) == expected
    assert messages == TOWER
    assert resolve_messages(nlp, [], last_only=last_only) == []


def test_resolve_messages_edits_only_prose(nlp):
    image = {"type": "image_url", "image_url": "a.png"}
    messages = [
        {"role": "user", "content": "Maria Lopez chairs the board."},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "tool", "content": "She is late."},
        {"role": "assistant", "content": "```\nShe = 1"},
        {"role": "user", "content": ""},
        {"role": "user", "content": [image, {"type": "text", "text": "Is she late?"}]},
    ]
    *unchanged, last = resolve_messages(nlp, messages)
    assert unchanged == messages[:-1]
    assert last["content"] == [image, {"type": "text", "text": "Is Maria Lopez late?"}]


def test_last_only_does_not_read_old_messages(nlp):
    messages = [None] * 2000 + TOWER * 5
    assert "Eiffel" in resolve_messages(nlp, messages, last_only=True)[-1]["content"]
    with pytest.raises(TypeError, match=r"messages\[0\]"):
        resolve_messages(nlp, messages)


@pytest.mark.parametrize(("max_characters", "chunk_count"), [(1000, 1), (12, 2)])
def test_chunk_resumes_only_with_the_same_options(
    refchoice, monkeypatch, max_characters, chunk_count
):
    Path("a.txt").write_text("Rain fell.\n\nSnow fell.")
    with monkeypatch.context() as patch:
        patch.setattr(ResumableOutput, "delete_checkpoint", lambda self: None)
        refchoice("chunk", "a.txt", "--output", "b.jsonl")
    refchoice("chunk", "a.txt", "--output", "b.jsonl", "--max-characters", max_characters)
    assert len(Path("b.jsonl").read_text().splitlines()) == chunk_count
