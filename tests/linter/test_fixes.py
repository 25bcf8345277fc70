import codecs
import gzip
import stat
import subprocess
from pathlib import Path

import pytest

from spacy_refchoice.cli import check_runner
from spacy_refchoice.editing.edits import Edit
from spacy_refchoice.editing.rules import Finding
from spacy_refchoice.linter.fixes import apply_fixes

TEXT = "The board’s chair didn’t pay teh £5 at the café.\r\n\r\nSee `teh` and\nteh note."
FIXED_TEXT = TEXT.replace("teh ", "the ")
BYTE_ENCODINGS = [("utf-8", b""), ("utf-8", codecs.BOM_UTF8), ("cp1252", b"")]
WIDE_ENCODINGS = [("utf-16-le", codecs.BOM_UTF16_LE), ("utf-16-be", codecs.BOM_UTF16_BE)]


def get_options(codec):
    """Unicode encodings are detected, but a short Windows-1252 text is ambiguous."""
    return ["--encoding", codec] if codec == "cp1252" else []


@pytest.mark.parametrize(("codec", "mark"), BYTE_ENCODINGS + WIDE_ENCODINGS)
def test_fix_preserves_the_other_bytes_and_the_mode(refchoice, codec, mark):
    path = Path("a.md")
    path.write_bytes(mark + TEXT.encode(codec))
    path.chmod(0o640)
    Path("link.md").symlink_to(path)
    assert (
        refchoice("check", "link.md", "--fix", *get_options(codec)).stderr
        == "0 findings left, 2 fixed.\n"
    )
    assert path.read_bytes() == mark + FIXED_TEXT.encode(codec)
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert Path("link.md").is_symlink()
    assert len(list(Path().iterdir())) == 2


@pytest.mark.parametrize(("codec", "mark"), BYTE_ENCODINGS)
def test_git_applies_the_diff(refchoice, codec, mark):
    path = Path("my café.md")
    path.write_bytes(mark + TEXT.encode(codec))
    diff = refchoice("check", path, "--diff", *get_options(codec), code=1).stdout_bytes
    assert path.read_bytes() == mark + TEXT.encode(codec)
    subprocess.run(["git", "apply"], input=diff, check=True)
    assert path.read_bytes() == mark + FIXED_TEXT.encode(codec)
    assert refchoice("check", path, "--diff", *get_options(codec)).stdout == ""


def test_fix_reports_the_remaining_findings(list_findings):
    Path("a.txt").write_text("See teh map.\nA TODO\n")
    Path("b.txt").write_text("Clean.\n")
    inode = Path("b.txt").stat().st_ino
    assert list_findings(".", "--fix") == ["a.txt:2:ambiguous-pronoun"]
    assert Path("b.txt").stat().st_ino == inode


def test_fix_keeps_a_concurrent_edit(refchoice, monkeypatch):
    def edit_then_fix(*arguments):
        Path("a.txt").write_text("Saved meanwhile.")
        return apply_fixes(*arguments)

    monkeypatch.setattr(check_runner, "apply_fixes", edit_then_fix)
    Path("a.txt").write_text("See teh map.")
    assert "a.txt was not fixed" in refchoice("check", "a.txt", "--fix", code=2).stderr
    assert Path("a.txt").read_text() == "Saved meanwhile."


def test_fix_keeps_a_read_only_file(refchoice):
    Path("a.txt").write_text("See teh map.")
    Path("a.txt").chmod(0o444)
    assert "read-only" in refchoice("check", "a.txt", "--fix", code=2).stderr
    assert Path("a.txt").read_text() == "See teh map."


@pytest.mark.parametrize(
    "arguments", ["a.jsonl --fix", "a.jsonl --diff", "a.txt.gz --fix", "- --fix", "- --fix --diff"]
)
def test_unfixable_inputs_are_rejected(refchoice, arguments):
    Path("a.jsonl").write_text('{"text": "See teh map."}')
    Path("a.txt.gz").write_bytes(gzip.compress(b"See teh map."))
    assert "--" in refchoice("check", *arguments.split(), stdin="teh", code=2).stderr


def test_overlapping_fixes_are_skipped_whole():
    first = Finding("rule", 0, 1, "", "", (Edit(0, 1, "a", "A"), Edit(4, 5, "c", "C")))
    second = Finding("rule", 2, 3, "", "", (Edit(2, 3, "b", "B"), Edit(4, 5, "c", "X")))
    assert apply_fixes("a b c", [first, second]) == ("A b C", 1)
