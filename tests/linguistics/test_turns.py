import pytest
import spacy

from spacy_refchoice.document import Whitespace
from spacy_refchoice.pipeline.doc_reader import read_document
from spacy_refchoice.pipeline.extensions import register_extensions

TRANSCRIPTS = {
    "labels": "Ann Lee: I paid.\nBo: Did you?",
    "blank lines": "Ann Lee: I paid.\n\nBo: Did you?\n",
    "CRLF and byte-order mark": "\ufeffAnn Lee: I paid.\r\nBo: Did you?\r\n",
    "label on its own line": "Ann Lee:\nI paid.\n\nBo:\nDid you?",
    "Markdown": "**Ann Lee:** I paid.\n\n**Bo**: Did you?",
    "stage direction": "Ann Lee (smiling): I paid.\nBo: Did you?",
    "time": "[10:15] Ann Lee: I paid.\n[10:16] Bo: Did you?",
    "date and time": "12/03/2024, 10:15 - Ann Lee: I paid.\n12/03/2024, 10:16 - Bo: Did you?",
    "AM": "[3/12/24, 9:15:02\u202fAM] Ann Lee: I paid.\n[3/12/24, 9:16:40\u202fAM] Bo: Did you?",
    "ISO time": "2024-03-12T10:15:02Z Ann Lee: I paid.\n2024-03-12T10:16:00Z Bo: Did you?",
    "time after label": "Ann Lee (00:15): I paid.\nBo (00:19): Did you?",
    "header line": "Ann Lee  10:15 AM\nI paid.\nBo — Today at 10:16 AM\nDid you?",
    "IRC": "[10:15] <Ann Lee> I paid.\n[10:16] <@Bo> Did you?",
    "recipient": "10:15:02 From Ann Lee to Everyone: I paid.\n10:16:00 From Bo to Ann: Did you?",
    "WebVTT": "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann Lee>I paid.\n\n"
    "00:02.000 --> 00:03.000 align:start\n<v.loud Bo>Did you?\n",
    "SRT": "1\n00:00:01,000 --> 00:00:02,000\nAnn Lee: I paid.\n\n"
    "2\n00:00:02,000 --> 00:00:03,000\n- Bo: Did you?\n",
    "header fields": "Date: 3 May\nVenue: Hall B\nChair: Cy\n\nAnn Lee: I paid.\nBo: Did you?",
}
OTHER_TEXTS = {
    "admonitions": "Note: I tested this.\nWarning: You may lose data.",
    "YAML": "user: admin\nhost: localhost\ndescription: I keep your files\nhelpText: Are you sure?",
    "email header": "From: Ann\nTo: Bo\nSubject: Are you coming?\n\nI hope so.",
    "log": "[10:15:02] INFO: started\n[10:15:03] ERROR: you have no permission",
    "glossary": "Tenant: the person who rents.\nLandlord: the person who lets.",
    "steps": "Step 1: You open it.\nStep 2: You close it.",
    "pros and cons": "Pros: I like the lid.\nCons: I hate the handle.",
    "clause": "Ann said: I paid.\nThen Bo asked: Did you?",
    "hard-wrapped prose": "The last words were spoken by\nAnn: I paid, and that was that.",
    "salutation": "Dear Ann:\nI paid.",
    "HTML": "<p> I paid. </p>\n<li> Did you? </li>",
    "schedule": "Lunch 12:30\nYou bring bread.\nWorkshop 14:00\nI bring slides.",
    "URL": "https://example.org/you\nmailto:me@example.org",
}


@pytest.fixture(scope="module")
def tokenizer():
    register_extensions()
    return spacy.blank("en")


def get_turns(doc):
    return [(turn.speaker, turn.span.text) for turn in doc._.ref_turns]


@pytest.mark.parametrize("layout", TRANSCRIPTS)
def test_transcript_layouts(tokenizer, layout):
    turns = get_turns(tokenizer(TRANSCRIPTS[layout]))
    assert turns == [("Ann Lee", "I paid."), ("Bo", "Did you?")]


@pytest.mark.parametrize("kind", OTHER_TEXTS)
def test_other_colons_are_not_turns(tokenizer, kind):
    assert get_turns(tokenizer(OTHER_TEXTS[kind])) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("user: i need a map\nassistant: Here is one.", ["user", "assistant"]),
        ("zed42: my disk is full\nkrz_: did you check?", ["zed42", "krz_"]),
        (
            "Speaker 1: I agree.\nSPEAKER 2: Good.\nSPEAKER 1: Bye.",
            ["Speaker 1", "SPEAKER 2", "Speaker 1"],
        ),
        ("Q: Where were you?\nA: At home.", ["Q", "A"]),
        ("Ann: I paid.\nNote: it was late.\nBo: Did you?", ["Ann", "Bo"]),
        (
            "Marketing: I agree.\nManager: Do you?\nMarketing: Yes.",
            ["Marketing", "Manager", "Marketing"],
        ),
    ],
)
def test_speaker_labels(tokenizer, text, expected):
    assert [speaker for speaker, _ in get_turns(tokenizer(text))] == expected


def test_unlabelled_cue_continues_turn(tokenizer):
    text = "1\n00:00:01,000 --> 00:00:02,000\nANN: I paid\n\n2\n00:00:02,000 --> 00:00:03,000\nmy bill."
    assert get_turns(tokenizer(text)) == [("ANN", "I paid"), ("ANN", "my bill.")]


def test_last_turn_ends_at_paragraph_break(tokenizer):
    doc = tokenizer("Ann: I paid.\n\nIn cash.\n\nBo: Did you?\n\nI heard no more.")
    assert get_turns(doc) == [("Ann", "I paid.\n\nIn cash."), ("Bo", "Did you?")]


def test_turn_starts_paragraph(tokenizer):
    words = read_document(tokenizer("Ann: I paid\nin cash\nBo: Did you?")).words
    starts = [f for f, space in zip(words.forms, words.whitespace) if space is Whitespace.PARAGRAPH]
    assert starts == ["Ann", "Bo"]


def test_given_speakers_override_labels(tokenizer):
    doc = tokenizer("Ann: I paid.\nBo: I did.")
    doc._.ref_speakers = [(0, len(doc.text), "Cy")]
    assert set(read_document(doc).get_speaker_ids()) == {1}


def test_abbreviated_label_is_same_speaker(tokenizer):
    doc = tokenizer("Ann Lee: I paid.\nBo Ray: Did you?\nAL: Yes.\nRay: Thanks.")
    assert [speaker for speaker, _ in get_turns(doc)] == ["Ann Lee", "Bo Ray"] * 2
