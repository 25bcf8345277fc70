import json
from pathlib import Path

import pytest


@pytest.fixture
def render(refchoice):
    def run_check(name, text, output_format, *other_inputs, code=1):
        Path(name).write_text(text, "utf-8", newline="")
        arguments = (name, *other_inputs, "--output-format", output_format)
        return refchoice("check", *arguments, code=code).stdout

    return run_check


def test_full_is_the_default(refchoice):
    Path("a.md").write_text("# Title\n\nSee teh map.\n")
    result = refchoice("check", "a.md", code=1)
    assert result.stdout == (
        'a.md:3:5: repeated-name: misspelled; write "the"\n'
        "   3 | See teh map.\n"
        "     |     ^^^ fixable\n\n"
    )
    assert result.stderr == "1 finding, 1 fixable with --fix.\n"


@pytest.mark.parametrize(
    ("text", "expected_line", "expected_carets"),
    [
        ("\tA\tTODO here\r\nNext", "A TODO here", "  ^^^^"),
        ("東京 e\u0301 TODO", "東京 e\u0301 TODO", "       ^^^^"),
        ("A \x1b[2J\u202e TODO\x07", "A [2J TODO", "      ^^^^"),
        ("A TODO\nlater on", "A TODO", "  ^^^^"),
        (
            "word " * 99 + "TODO" + " word" * 99,
            "..." + "word " * 11 + "TODO" + " word" * 5 + "...",
            " " * 58 + "^^^^",
        ),
    ],
)
def test_carets_align_with_the_finding(render, text, expected_line, expected_carets):
    _, line, carets, _ = render("a.txt", text, "full").splitlines()
    assert (line, carets) == (f"   1 | {expected_line}", f"     | {expected_carets}")


def test_json_keeps_its_keys(render):
    assert json.loads(render("a.txt", "A\nteh", "json")) == {
        **{"file": "a.txt", "line": 2, "column": 1, "end_line": 2, "end_column": 4},
        **{"rule": "repeated-name", "start": 2, "end": 5, "score": 1.0},
        **{"message": "misspelled", "suggestion": 'write "the"'},
        "edits": [{"start": 2, "end": 5, "old": "teh", "new": "the"}],
    }


def test_github_escapes_paths_and_messages(render):
    assert render("a,b%.txt", "A TODO\nlater%0A", "github") == (
        "::warning title=refchoice (ambiguous-pronoun),file=a%2Cb%25.txt,line=1,endLine=2"
        '::a,b%25.txt:1:3: ambiguous-pronoun: "TODO%0Alater%250A"; finish\n'
    )
    assert ",line=1,col=3,endColumn=6::" in render("a.txt", "A teh", "github")


def test_records_are_located_by_their_line_in_the_file(render):
    content = '{"text": "Fine."}\n{"id": "x", "text": "A\\nB\\nteh"}\n'
    assert "file=a.jsonl,line=2::x:3:1: " in render("a.jsonl", content, "github")
    [result] = json.loads(render("a.jsonl", content, "sarif"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 2}
    assert "fixes" not in result


def test_sarif(render):
    [run] = json.loads(render("my #1.txt", "😀 teh\nTODO{0}[a](1)", "sarif"))["runs"]
    fixable, unfixable = run["results"]
    region = {"startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 6}
    assert run["columnKind"] == "unicodeCodePoints"
    assert fixable["locations"] == [
        {"physicalLocation": {"artifactLocation": {"uri": "my%20%231.txt"}, "region": region}}
    ]
    assert fixable["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {"deletedRegion": region, "insertedContent": {"text": "the"}}
    ]
    assert unfixable["message"] == {"text": r'"TODO{{0}}\[a\](1)"; finish'}
    assert fixable["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]


def test_sarif_records_a_failed_run(render):
    [run] = json.loads(render("a.jsonl", "invalid", "sarif", code=2))["runs"]
    assert (run["results"], run["invocations"][0]["executionSuccessful"]) == ([], False)
