"""Files as editors, spreadsheets and other programs save them."""

import gzip
import json
import re

import pytest
import srsly
import udapi

from spacy_refchoice import factor_table, read_docs, set_chains
from spacy_refchoice.errors import InputError
from spacy_refchoice.formats.conllu_writer import render_conllu
from spacy_refchoice.formats.readers import find_files

TEXT = "“Stop,” said Zoë. She didn’t pay £5."
RECORDS = [{"text": TEXT}, {"text": "Two."}]
CONLL_2012 = "#begin document (a); part 000\na 0 0 Ann NNP * (0)\n#end document\n"


@pytest.fixture
def read_file(nlp, tmp_path):
    def write_and_read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_docs(nlp, tmp_path / name, **options))

    return write_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize(
    ("name", "template"), [("a.txt", "%s"), ("a.csv", 'text\n"%s"'), ("a.jsonl", '{"text": "%s"}')]
)
def test_common_encodings_are_detected(read_file, encoding, name, template):
    assert read_file(name, (template % TEXT).encode(encoding))[0].text == TEXT


@pytest.mark.parametrize("encoding", ["utf-8", "UTF8", "utf-16-le", "utf-16-be"])
def test_a_named_encoding_drops_the_byte_order_mark(read_file, encoding):
    assert read_file("a.txt", f"\ufeff{TEXT}".encode(encoding), encoding=encoding)[0].text == TEXT


@pytest.mark.parametrize("text", ["It cost £5.", "The café opened.", "It was 20°C – hot."])
def test_short_windows_1252_files_are_read(read_file, text):
    assert read_file("a.txt", text.encode("cp1252"))[0].text == text


def test_an_undecodable_json_line_is_named(read_file):
    with pytest.raises(InputError, match="line 2: the text is not UTF-8"):
        read_file("a.jsonl", b'{"text": "A"}\n{"text": "Zo\xeb"}', encoding="utf-8")


def test_ascii_in_utf_16_is_never_read_with_nul_characters(read_file):
    content = "Ann left. She wept.".encode("utf-16-le")
    assert read_file("a.txt", content)[0].text == "Ann left. She wept."
    with pytest.raises(InputError, match="NUL characters"):
        read_file("a.txt", content, encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(RECORDS)),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.jsonl.gz", gzip.compress("\n".join(map(json.dumps, RECORDS)).encode(), mtime=0)),
    ],
    ids=["array", "indented", "gzip"],
)
def test_json_containers(read_file, name, content):
    docs = read_file(name, content)
    assert [(doc._.ref_fields["id"], doc.text) for doc in docs] == [
        (f"{name}:1", TEXT),
        (f"{name}:2", "Two."),
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.docx", b"PK\x03\x04", "export it as text"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0", "binary data"),
        ("a.txt", "Привет, как дела? Это тест.".encode("cp1251"), "may be cp1251"),
        ("a.txt", "It was 20°C, and she left.".encode("mac-roman"), "may be .*mac-roman"),
        ("a.txt", "Ann didn’t go. ".encode() + b"Zo\xeb left.", "mixes UTF-8"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "One."}', mtime=0)[:-9], "ended before"),
        ("a.json", '[{"text": "One."},\n{"text": 2}]', "record 2: 'text' is 2"),
        ("a.json", '[{"text": "One."},\n{"text" 2}]', "not valid JSON .* line 2"),
        ("a.jsonl", '{"text": "\\ud83d"}', "unpaired surrogate"),
    ],
)
def test_unreadable_files_name_the_cause(read_file, name, content, message):
    with pytest.raises(InputError, match=message):
        read_file(name, content)


@pytest.mark.parametrize(
    ("name", "expected"), [("US", "american"), ("en-GB", "british"), (" U.K. ", "british")]
)
def test_variety_aliases(read_file, name, expected):
    assert read_file("a.csv", f"variety,text\n{name},One.")[0]._.ref_variety == expected


@pytest.mark.parametrize(
    "texts",
    [
        ['"Stop," said Ann.', "Two."],
        ['"Stop, said Ann.', "Two.", 'It was 12"'],
        ["One.", '"Unclosed'],
    ],
)
def test_unquoted_tsv_cells_are_literal(read_file, texts):
    content = "id\ttext\n" + "".join(f"{i}\t{text}\n" for i, text in enumerate(texts))
    assert [doc.text for doc in read_file("a.tsv", content)] == texts


def test_quoted_tsv_cells_from_a_spreadsheet(read_file):
    docs = read_file("a.tsv", 'id\ttext\r\n1\t"""Stop,"" said Ann.\nShe left."\r\n2\tTwo.\r\n')
    assert [doc.text for doc in docs] == ['"Stop," said Ann.\nShe left.', "Two."]


def test_a_tsv_with_one_column_may_hold_commas(read_file):
    assert read_file("a.tsv", 'text\n"Stop," said Ann.\n')[0].text == '"Stop," said Ann.'


def test_spaces_around_a_genre_are_ignored(read_file):
    assert read_file("a.csv", "id, genre, text\n1, news, One.")[0]._.ref_genre == "news"


def test_repeated_and_unnamed_columns_are_kept(read_file):
    [doc] = read_file("a.csv", "id,tag,tag,,text\n7,a,b,c,One.")
    assert doc._.ref_fields == {"id": "7", "tag": "a", "tag_3": "b", "column_4": "c"}


def test_ontonotes_extensions(read_file, tmp_path):
    assert read_file("a.v4_auto_conll", CONLL_2012)[0].text == "Ann"
    (tmp_path / "a.v4_gold_conll").write_text(CONLL_2012)
    assert [path.name for path in find_files([tmp_path])] == ["a.v4_gold_conll"]


def test_configuration_files_are_not_prose(root, tmp_path):
    [hook] = srsly.read_yaml(root / ".pre-commit-hooks.yaml")
    names = ["CMakeLists.txt", "notes.txt", "requirements-dev.txt"]
    for name in names:
        (tmp_path / name).touch()
    assert [path.name for path in find_files([tmp_path])] == ["notes.txt"]
    assert [name for name in names if not re.search(hook["exclude"], name)] == ["notes.txt"]


def test_the_factor_table_of_markdown_shows_inline_code(nlp, read_file):
    [doc] = read_file("a.md", "Ann ran `make`. She ran `ls`.")
    set_chains(doc, [[(0, 3), (16, 19)]])
    [row] = factor_table(nlp, [doc]).itertuples()
    assert ("`make`" in row.before, row.anaphor, "`ls`" in row.after) == (True, "She", True)


def test_conllu_from_markdown_with_a_slash_in_its_id(nlp, read_file, tmp_path):
    [doc] = read_file("a.md", "Ann ran `make` twice. She left.")
    content = render_conllu(nlp(doc), 0).decode()
    assert "# text = Ann ran `make` twice." in content
    assert "XXXX" not in content
    assert not re.search("sent_id.*/", content)
    (tmp_path / "a.conllu").write_text(content)
    assert "`make`" in [node.form for node in udapi.Document(str(tmp_path / "a.conllu")).nodes]
