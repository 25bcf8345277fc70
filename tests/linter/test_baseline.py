import json
from pathlib import Path

import pytest

OPTIONS = ("--baseline", "baseline.json")


@pytest.fixture
def update_baseline(refchoice):
    def run_update(*inputs, code=0):
        refchoice("check", *inputs, *OPTIONS, "--update-baseline", code=code)
        files = json.loads(Path("baseline.json").read_text())["files"]
        return {path: entry["findings"] for path, entry in files.items()}

    return run_update


@pytest.mark.parametrize(
    ("edited", "expected_lines"),
    [
        ("# Title\n\nNew text.\n\nFirst. A TODO is still open.\n", []),
        ("First.\r\nA\r\nTODO is\r\nstill open. Last.\r\n", []),
        ("- Another opening. A TODO is *still* open.\n", []),
        ("A TODO is still open.\n\nA TODO is still open.\n", [3]),
        ("One TODO is new.\n\nA TODO is still open.\n", [1]),
    ],
)
def test_only_new_findings_are_reported(update_baseline, list_findings, edited, expected_lines):
    Path("a.md").write_text("First. A TODO is still open.\n")
    assert update_baseline("a.md") == {"a.md": ["A [TODO] is still open"]}
    Path("a.md").write_text(edited, newline="")
    findings = list_findings("a.md", *OPTIONS, code=int(bool(expected_lines)))
    assert findings == [f"a.md:{line}:ambiguous-pronoun" for line in expected_lines]


def test_a_changed_prediction_in_an_unchanged_paragraph_is_accepted(update_baseline, list_findings):
    Path("a.md").write_text("One TODO30 here.\n\nTwo TODO30 here.\n")
    assert update_baseline("a.md", "--min-score", 0.5) == {"a.md": []}
    Path("a.md").write_text(
        "New.\r\n\r\nOne TODO30\r\nhere.\r\n\r\nTwo TODO30 here. New.", newline=""
    )
    assert list_findings("a.md", *OPTIONS, "--min-score", 0.1) == ["a.md:6:ambiguous-pronoun"]


def test_a_newly_selected_rule_is_reported(update_baseline, list_findings):
    Path("a.md").write_text("See teh TODO")
    update_baseline("a.md", "--ignore", "repeated-name")
    assert list_findings("a.md", *OPTIONS) == ["a.md:1:repeated-name"]


def test_an_update_keeps_only_other_files_that_exist(update_baseline):
    for name in "abc":
        Path(f"{name}.md").write_text("TODO")
    update_baseline(".")
    Path("a.md").write_text("Done.")
    Path("c.md").unlink()
    assert update_baseline("a.md") == {"a.md": [], "b.md": ["[TODO]"]}


def test_an_error_prevents_the_update(update_baseline):
    Path("a.md").write_text("TODO")
    expected = update_baseline(".")
    Path("a.md").write_text("Done.")
    Path("b.md").write_text("<!-- refchoice: invalid -->")
    assert update_baseline(".", code=2) == expected


def test_a_configured_baseline_applies_in_a_subdirectory(refchoice, monkeypatch):
    Path("pyproject.toml").write_text('[tool.refchoice]\nbaseline = "baseline.json"')
    Path("docs").mkdir()
    Path("docs/a.md").write_text("See teh map.")
    assert "create it with --update-baseline" in refchoice("check", "docs", code=2).stderr
    refchoice("check", "docs", "--update-baseline")
    monkeypatch.chdir("docs")
    assert "1 more in the baseline" in refchoice("check", "a.md", "--fix").stderr
    assert Path("a.md").read_text() == "See teh map."


@pytest.mark.parametrize("content", ["Prose.", '{"files": {}}', "[]"])
def test_another_file_is_never_overwritten(refchoice, content):
    Path("baseline.json").write_text(content)
    refchoice("check", "-", *OPTIONS, "--update-baseline", stdin="TODO", code=2)
    assert Path("baseline.json").read_text() == content
