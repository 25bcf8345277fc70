from pathlib import Path

import pytest

FIXABLE, UNFIXABLE = "docs/a.md:1:repeated-name", "docs/a.md:2:ambiguous-pronoun"


@pytest.fixture
def write_config(refchoice):
    Path("docs").mkdir()
    Path("docs/a.md").write_text("See teh map.\nA TODO70 remains.\n")
    return lambda body, **options: Path("pyproject.toml").write_text(
        f"[tool.refchoice]\n{body}\n", **options
    )


@pytest.mark.parametrize(
    ("body", "options", "expected"),
    [
        ("", "", [FIXABLE, UNFIXABLE]),
        ('select = ["repeated-name"]', "", [FIXABLE]),
        ('select = ["repeated-name"]', "--select ambiguous-pronoun", [UNFIXABLE]),
        ('select = ["repeated-name"]', "--extend-select ambiguous-pronoun", [FIXABLE, UNFIXABLE]),
        ('select = []\nextend-select = ["repeated-name"]', "", [FIXABLE]),
        ('ignore = ["repeated-name"]', "", [UNFIXABLE]),
        ('ignore = ["repeated-name"]', "--select repeated-name", [FIXABLE]),
        ('ignore = ["repeated-name"]', "--ignore ambiguous-pronoun", []),
        ('ignore = ["repeated-name"]', "--isolated", [FIXABLE, UNFIXABLE]),
        ("min-score = 0.8", "", [FIXABLE]),
        ("min-score = 1", "--min-score 0", [FIXABLE, UNFIXABLE]),
        ('exclude = ["docs"]', "", []),
        ('exclude = ["./docs/a.md"]', "docs/a.md", []),
        ('exclude = ["*.md", "!a.md"]', "", [FIXABLE, UNFIXABLE]),
        ('per-file-ignores = {"docs/**" = ["repeated-name"]}', "", [UNFIXABLE]),
        ('per-file-ignores = {"b.md" = ["repeated-name"]}', "", [FIXABLE, UNFIXABLE]),
        ('output-format = "sarif"', "", [FIXABLE, UNFIXABLE]),
    ],
)
def test_options_override_the_file(write_config, list_findings, body, options, expected):
    write_config(body)
    assert list_findings("docs", *options.split(), code=int(bool(expected))) == expected


def test_patterns_are_relative_to_the_file(write_config, list_findings, monkeypatch, tmp_path):
    write_config('per-file-ignores = {"docs/a.md" = ["repeated-name"]}')
    Path("docs/pyproject.toml").write_text('[project]\ndependencies = ["spacy_refchoice"]\n')
    monkeypatch.chdir("docs")
    assert list_findings("a.md") == ["a.md:2:ambiguous-pronoun"]
    monkeypatch.chdir(tmp_path.parent)
    assert list_findings(tmp_path.name) == [f"{tmp_path.name}/{UNFIXABLE}"]


def test_an_explicit_file_with_a_byte_order_mark(write_config, list_findings):
    write_config('select = ["repeated-name"]', encoding="utf-8-sig", newline="\r\n")
    Path("pyproject.toml").rename("strict.toml")
    assert list_findings("docs", "--config", "strict.toml") == [FIXABLE]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("min_score = 0.5", "unknown key 'min_score'"),
        ("min-score = 50", "min-score: expected a number from 0 to 1, not 50"),
        ('select = "repeated-name"', "select: expected an array"),
        ('ignore = ["spelling"]', "ignore: unknown rule 'spelling'"),
        ('per-file-ignores = ["a.md"]', "per-file-ignores: expected a table"),
        ('output-format = "xml"', "expected one of full, concise"),
        ("select = [", "pyproject.toml is not valid TOML"),
    ],
)
def test_invalid_configuration(write_config, refchoice, body, expected):
    write_config(body)
    assert expected in refchoice("check", "docs", code=2).stderr
