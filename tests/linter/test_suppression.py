from pathlib import Path

import pytest


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "source", "expected_lines"),
    [
        ("a.md", "A TODO <!-- refchoice: ignore -->\nA TODO", [2]),
        ("a.md", "<!-- refchoice: ignore -->\nA TODO\nA TODO\n\nA TODO", [5]),
        ("a.md", "A TODO\n\n<!--refchoice:ignore-->\n\nA TODO\n\nA TODO", [1, 7]),
        ("a.md", "A TODO <!-- refchoice: ignore[repeated-name] -->", [1]),
        ("a.md", "teh TODO <!-- refchoice: ignore [repeated-name, ambiguous-pronoun] why -->", []),
        ("a.md", "<!-- refchoice: off -->\n\nTODO\n\nteh\n\n<!-- refchoice: on -->\n\nTODO", [9]),
        ("a.md", "teh\n\n<!-- refchoice: off[repeated-name] -->\n\nteh\n\nTODO", [1, 7]),
        ("a.md", "```\n<!-- refchoice: off -->\n```\nA TODO", [4]),
        ("a.md", "Write `<!-- refchoice: off -->` above a TODO", [1]),
        ("a.md", "- A list\n\n  <!-- refchoice: ignore -->\n  A TODO", []),
        ("a.rst", ".. refchoice: ignore\n\nA TODO\nA TODO\n\nA TODO", [6]),
        ("a.rst", ".. note::\n\n   .. refchoice: ignore\n\n   A TODO\n\nA TODO", [7]),
        ("a.rst", "Example::\n\n   .. refchoice: off\n\nA TODO", [5]),
        ("a.txt", "A TODO <!-- refchoice: ignore -->\nA TODO", [2]),
    ],
)
def test_comments(list_findings, name, source, expected_lines, newline):
    Path(name).write_text(source, newline=newline)
    findings = list_findings(name, code=int(bool(expected_lines)))
    assert [int(finding.split(":")[1]) for finding in findings] == expected_lines


@pytest.mark.parametrize(
    ("directive", "expected"),
    [
        ("ignore[spelling]", "line 2 has unknown rule 'spelling'"),
        ("ignore[repeated-name", "line 2 has no valid directive"),
        ("ignore repeated-name", "line 2 has a rule outside brackets"),
        ("offset", "line 2 has no valid directive"),
    ],
)
def test_an_invalid_comment_is_an_error(refchoice, directive, expected):
    Path("a.md").write_text(f"Text.\n<!-- refchoice: {directive} -->\n")
    assert expected in refchoice("check", "a.md", code=2).stderr
