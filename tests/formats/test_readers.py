import json
import re
from pathlib import Path

import pytest
import udapi
from builders import get_chain_texts
from hypothesis import given
from hypothesis import strategies as st

from spacy_refchoice import read_docs, set_chains
from spacy_refchoice.formats.conllu_writer import render_conllu
from spacy_refchoice.formats.input_records import InputRecord, ReadOptions
from spacy_refchoice.formats.readers import read_record

CONLLU = Path(__file__).with_name("sample.conllu").read_text("utf-8")
CHAINS = [["Ann's", "her"], ["Ann's dog"], ["Bob"], ["They"], ["A man came who knew her"]]
CONLL_2012 = """#begin document (nw/walk); part 000
nw/walk 0 0 Ann NNP * - - - Bob * (0)
nw/walk 0 1 left VBD * - - - Bob * -
nw/walk 0 2 /. . * - - - Bob * -

nw/walk 0 0 Her PRP$ * - - - Cy * (1|(0)
nw/walk 0 1 dog NN * - - - Cy * 1)
#end document
"""
RST = """<rst><header><relations><rel name="cause" type="rst"/><rel name="list" type="multinuc"/>
</relations></header><body>
<segment id="1" parent="4" relname="cause">As it rained,</segment>
<segment id="2" parent="4" relname="list">Ann left</segment>
<segment id="3" parent="4" relname="list">and Bob hid.</segment>
<group id="4" type="multinuc"/></body></rst>"""


@pytest.fixture
def read(nlp, tmp_path):
    def read_file(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [nlp(doc) for doc in read_docs(nlp, tmp_path / name, **options)]

    return read_file


@pytest.mark.parametrize(
    "content", [CONLLU, CONLLU.replace("\n", "\r\n"), "\ufeff" + CONLLU.strip()]
)
def test_conllu_keeps_every_gold_annotation(read, content):
    [doc] = read("a.conllu", content)
    assert doc.text == "Ann's dog met Bob. They ran and barked.\n\nA man came who knew her."
    assert get_chain_texts(doc) == CHAINS
    assert [(t.lemma_, t.dep_, t.head.text) for t in doc[2:4]] == [
        ("dog", "nsubj", "met"),
        ("meet", "ROOT", "met"),
    ]
    assert [(u.head, u.relation) for u in doc._.ref_units] == [(None, "ROOT")] + [
        (0, "joint-sequence")
    ] * 2
    assert [member.text for member in doc._.ref_groups[0].members] == ["Ann's dog", "Bob"]
    assert (doc._.ref_genre, doc._.ref_speakers) == ("fiction", [(0, 39, "Narrator")])
    assert doc._.ref_mentions[0].entity_type == "animal"


def test_conllu_in_a_layout_with_the_type_first(read):
    content = re.sub(r"\((e\d(?:\[.../?\])?)-(\w+)", r"(\2-\1", CONLLU).replace(
        "eid-etype", "entity-GRP"
    )
    assert get_chain_texts(read("a.conllu", content)[0]) == CHAINS


def test_a_conllu_round_trip_only_adds_results(read):
    written = render_conllu(read("a.conllu", CONLLU)[0], 0).decode()
    assert "RefChoice=" in written
    assert re.sub(r"\|(RefChoice|RefProbs|Notional|NotionalProb)=[^|\n]*", "", written) == CONLLU
    assert render_conllu(read("b.conllu", written)[0], 0).decode() == written


@pytest.mark.parametrize("predict", [["chains"], ["syntax", "discourse", "chains"]])
def test_udapi_reads_predicted_chains(read, tmp_path, predict):
    [doc] = read("a.conllu", CONLLU, predict=predict)
    assert doc._.ref_data["source"] == "predicted"
    (tmp_path / "out.conllu").write_bytes(render_conllu(doc, 0))
    entities = udapi.Document(str(tmp_path / "out.conllu")).coref_entities
    expected = [
        ["".join(w.form for w in m.words) for m in e.mentions] for e in entities if e.mentions[1:]
    ]
    assert (
        sorted(expected)
        == sorted([m.replace(" ", "") for m in chain] for chain in get_chain_texts(doc))
        != []
    )


@given(st.lists(st.tuples(st.integers(0, 7), st.integers(1, 3)), min_size=1, max_size=12))
def test_conllu_round_trip_of_any_mentions(nlp, mentions):
    doc = nlp.make_doc("one two three four five six seven eight nine ten")
    set_chains(doc, [[doc[start : start + length]] for start, length in mentions])
    lines = render_conllu(nlp(doc), 0).decode().split("\n")
    again = read_record(nlp, InputRecord("a", 1, "conllu", (lines, None), 0), ReadOptions())
    assert sorted(get_chain_texts(nlp(again))) == sorted(get_chain_texts(doc))


def test_conll_2012(read):
    [doc] = read("a.conll", CONLL_2012)
    assert doc.text == "Ann left.\n\nHer dog"
    assert get_chain_texts(doc) == [["Ann", "Her"], ["Her dog"]]
    assert doc._.ref_speakers == [(0, 9, "Bob"), (11, 18, "Cy")]


def test_rst(read):
    assert [(u.span.text, u.head, u.relation) for u in read("a.rs3", RST)[0]._.ref_units] == [
        ("As it rained,", 1, "cause"),
        ("Ann left", None, "ROOT"),
        ("and Bob hid.", 1, "list"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n7,"Ann left, and she wept."\n',
        "\ufeffid;text\r\n7;Ann left, and she wept.\r\n;\r\n",
        "Export of May\n\n ID \tText\n\n7\tAnn left, and she wept.",
    ],
)
def test_csv_as_people_save_it(read, content):
    [doc] = read("a.csv", content)
    assert (doc.text, doc._.ref_fields) == ("Ann left, and she wept.", {"id": "7"})


def test_another_encoding_is_read_when_named(read):
    assert read("a.txt", "Zoë left.".encode("cp1252"), encoding="cp1252")[0].text == "Zoë left."


def make_jsonl(**record):
    return '{"text": "Fine."}\n' + json.dumps({"text": "Ann left.", **record})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "Fine."}\n\n{"text": ', "line 3: not valid JSON"),
        ("a.jsonl", "[1]", "line 1: each record must be a JSON object"),
        ("a.jsonl", '{"body": "Fine."}', "line 1: 'text' is missing"),
        ("a.jsonl", make_jsonl(text=7), "line 2: 'text' is 7"),
        ("a.jsonl", make_jsonl(chains=[[[0, 30]]]), r"line 2: .*\[0, 30\].* 9 characters"),
        ("a.jsonl", make_jsonl(chains=[[[3, 4]]]), "line 2: .*only whitespace"),
        ("a.jsonl", make_jsonl(chains=[[0, 3]]), r"line 2: a mention must be \[start, end\]"),
        ("a.jsonl", make_jsonl(chains=[[[0, 2.5]]]), "line 2: .*integer offsets"),
        ("a.jsonl", make_jsonl(speakers=[[0, 3]]), "line 2: a speaker's turn must be"),
        ("a.jsonl", make_jsonl(variety="martian"), "line 2: variety must be"),
        ("a.csv", "id,body\n1,Fine.", "pass text_column="),
        ("a.csv", "text\nWell, fine.", "line 2: the row has 2 cells"),
        ("a.csv", 'text\n"Fine.\nAlso fine.', "line 2: the row is not valid CSV"),
        ("a.conllu", CONLLU.replace("4\tmet", "4 met"), "line 12: .* 10 columns"),
        ("a.conllu", CONLLU.replace("Entity=e1)", "_"), "e1 is opened, but never closed"),
        ("a.conllu", CONLLU.replace("_\t0\troot\t_\t_", "_\t3\troot\t_\t_"), "line 15: .*cycle"),
        ("a.conll", CONLL_2012.replace("(1|", ""), "line 7: .*never opened"),
        ("a.conll", CONLL_2012.replace("(0)\n", "(0) x\n", 1), "line 2: the last column"),
        ("a.rs3", RST[:-3], "line 6: not valid XML"),
        ("a.spacy", b"nothing", "not a DocBin"),
    ],
)
def test_invalid_input_names_the_file_line_and_cause(read, name, content, message):
    with pytest.raises(ValueError, match=f"{name}.*{message}"):
        read(name, content)
