"""Jobs lose, duplicate and overwrite no data."""

import csv
import json
import os
import stat
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import LocalCluster

from spacy_refchoice.cli import workers
from spacy_refchoice.cli.output_files import lock_output
from spacy_refchoice.cli.resumable_output import ResumableOutput
from spacy_refchoice.formats import jsonl_writer

TEXT = "The committee met on Monday. They approved the plan."
CHAINS = [[[0, 13], [29, 33]]]
EDITED_CHAINS = [[[21, 27], [29, 33]]]


def write_jsonl(name, *records):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def read_jsonl(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


@pytest.fixture
def annotate(refchoice):
    """Returns the records that `annotate` prints."""

    def run_annotate(*arguments, **options):
        output = refchoice("annotate", *arguments, "-o", "-", **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    return run_annotate


@pytest.mark.parametrize("extension", ["jsonl", "csv", "conllu", "spacy"])
def test_an_output_in_the_input_directory_is_not_an_input(refchoice, extension):
    write_jsonl("co/a.jsonl", {"text": TEXT, "chains": CHAINS})
    expected = refchoice("features", "co").stdout
    for _ in range(2):
        refchoice("annotate", "co", "-o", f"co/out.{extension}")
        refchoice("features", "co", "-o", "co/features.csv")
    assert refchoice("features", "co", "-o", "-").stdout == expected
    assert refchoice("features", ".", "co/a.jsonl").stdout == expected
    assert not Path("-").exists()


def test_a_study_refuses_a_document_that_is_in_two_files(refchoice):
    write_jsonl("co/a.jsonl", {"text": TEXT, "chains": CHAINS})
    refchoice("annotate", "co/a.jsonl", "-o", "co/out.csv")
    refchoice("features", "co")
    refchoice("annotate", "co/a.jsonl", "-o", "co/out.jsonl")
    assert "in both co/a.jsonl and co/out.jsonl" in refchoice("features", "co", code=2).stderr


def test_shards_in_the_input_directory_resume(refchoice, annotate, monkeypatch):
    write_jsonl("sh/a.jsonl", {"text": "One."})
    write_jsonl("sh/b.jsonl", {"text": "Two."})
    add_result = ResumableOutput.add_record

    def interrupt_second_shard(resumable_output, *arguments):
        if resumable_output.output.stem == "b":
            raise OSError("disk full")
        add_result(resumable_output, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(ResumableOutput, "add_record", interrupt_second_shard)
        refchoice("annotate", "sh", "-o", "sh/out/{}.jsonl", code=2)
    inode = Path("sh/out/a.jsonl").stat().st_ino
    refchoice("annotate", "sh", "-o", "sh/out/{}.jsonl")
    assert Path("sh/out/a.jsonl").stat().st_ino == inode
    assert [record["text"] for record in annotate("sh/out")] == ["One.", "Two."]


def test_fields_with_the_names_of_results_are_kept(refchoice, annotate):
    names = "groups units choices mentions chains chains_source speakers text".split()
    Path("in.csv").write_text(f"{','.join(names)},body\n{','.join(names).upper()},{TEXT}\n")
    refchoice("annotate", "in.csv", "--text-column", "body", "-o", "out.jsonl")
    [record] = read_jsonl("out.jsonl")
    assert [record[f"input_{name}"] for name in names] == [name.upper() for name in names]
    assert record["text"] == record["body"] == TEXT
    assert annotate("out.jsonl", "--text-column", "body") == annotate("out.jsonl") == [record]


def test_rewrite_keeps_fields_with_the_names_of_results(refchoice):
    write_jsonl("in.jsonl", {"body": "Fine.", "text": "A title", "edits": 3})
    result = refchoice("rewrite", "in.jsonl", "--mode", "resolve", "--text-column", "body")
    assert json.loads(result.stdout).items() >= {"input_text": "A title", "input_edits": 3}.items()


def test_an_invalid_csv_row_does_not_end_the_file(annotate):
    Path("in.csv").write_text('id,text\n1,"Stop," said Ann.\n2,"Open\n3,"Fine."\n4,Last.\n')
    assert [record["id"] for record in annotate("in.csv", code=2)] == ["3", "4"]


def test_a_second_run_to_one_output_is_refused(refchoice):
    with lock_output(Path("out.jsonl")):
        result = refchoice("annotate", "-o", "out.jsonl", stdin=TEXT, code=2)
    assert "another process is writing out.jsonl" in result.stderr
    assert list(Path().iterdir()) == []


def test_a_deleted_lock_file_cannot_be_locked(tmp_path, monkeypatch):
    """Between one run's `open` and `flock`, the holder finishes and a third run takes the lock."""
    fcntl = pytest.importorskip("fcntl")
    output, flock = tmp_path / "out.jsonl", fcntl.flock
    with ExitStack() as first_run, ExitStack() as third_run:

        def replace_holder(descriptor, operation):
            monkeypatch.undo()
            first_run.close()
            third_run.enter_context(lock_output(output))
            flock(descriptor, operation)

        first_run.enter_context(lock_output(output))
        monkeypatch.setattr(fcntl, "flock", replace_holder)
        with pytest.raises(ValueError, match="another process"), lock_output(output):
            pass
        assert fcntl.flock is flock


def test_an_incomplete_result_never_replaces_an_input(refchoice):
    content = '{"text": "One."}\nnonsense\n'
    Path("o.incomplete.jsonl").write_text(content)
    Path("o.jsonl").write_text("earlier result")
    refchoice("annotate", "o.incomplete.jsonl", "-o", "o.jsonl", code=2)
    assert Path("o.incomplete.jsonl").read_text() == content
    assert len(read_jsonl("o.incomplete.incomplete.jsonl")) == 1


@pytest.mark.parametrize(
    "command",
    [
        "annotate in.jsonl -o out.jsonl",
        "annotate in.jsonl -o out.spacy",
        "annotate in.jsonl -o out.csv",
        "annotate in.txt -o out.jsonl",
        "rewrite in.txt --mode resolve -o out.txt",
    ],
)
def test_an_empty_input_replaces_no_result(refchoice, command):
    _, source, *_, output = arguments = command.split()
    Path(source).write_text("\n")
    refchoice(*arguments)
    refchoice(*arguments)
    Path(output).write_text("earlier result")
    assert "the input is empty" in refchoice(*arguments, code=2).stderr
    assert Path(output).read_text() == "earlier result"
    assert sorted(map(str, Path().iterdir())) == [source, output]


def test_the_partial_file_has_the_permissions_of_the_output(refchoice, monkeypatch):
    Path("out.jsonl").touch(0o600)
    modes, add_result = [], ResumableOutput.add_record

    def record_mode(*arguments):
        modes.append(stat.S_IMODE(Path(".out.jsonl.partial").stat().st_mode))
        add_result(*arguments)

    monkeypatch.setattr(ResumableOutput, "add_record", record_mode)
    write_jsonl("in.jsonl", {"text": "One."}, {})
    refchoice("annotate", "in.jsonl", "-o", "out.jsonl", code=2)
    assert {*modes, stat.S_IMODE(Path("out.incomplete.jsonl").stat().st_mode)} == {0o600}


@pytest.mark.parametrize("has_checksum", [True, False], ids=["current", "0.1.0"])
@pytest.mark.shipped_weights
def test_edited_chains_in_json_lines_are_given(annotate, has_checksum):
    [record] = annotate(stdin=TEXT)
    if not has_checksum:
        del record["chains_checksum"]
    write_jsonl("in.jsonl", record, record | {"chains": EDITED_CHAINS})
    unedited, edited = annotate("in.jsonl")
    assert unedited["chains_source"] == "predicted"
    assert (edited["chains"], edited["chains_source"]) == (EDITED_CHAINS, "given")


@pytest.mark.parametrize("extension", ["jsonl", "conllu", "spacy"])
@pytest.mark.shipped_weights
def test_resolver_options_apply_to_predicted_output(refchoice, annotate, extension):
    refchoice("annotate", "-o", f"out.{extension}", stdin=TEXT)
    [record] = annotate(f"out.{extension}")
    assert (record["chains"], record["chains_source"]) == (CHAINS, "predicted")
    assert annotate(f"out.{extension}", "--threshold", 1)[0]["chains"] == []


@pytest.mark.shipped_weights
def test_edited_chains_in_conllu_are_given(refchoice, annotate):
    refchoice("annotate", "-o", "out.conllu", stdin=TEXT)
    path = Path("out.conllu")
    refchoice("annotate", path, "-o", "again.conllu")
    assert annotate("again.conllu")[0]["chains_source"] == "predicted"
    lines = path.read_text().split("\n")
    edited = (line.replace("d1.e1", "d1.e99") if "\tThey\t" in line else line for line in lines)
    path.write_text("\n".join(edited))
    [record] = annotate(path)
    assert record["chains_source"] == "given"
    assert [[29, 33]] in record["chains"]


def test_default_ids_are_unique(annotate):
    for name in ("2020/data.jsonl", "2021/data.jsonl", "2021/other.jsonl"):
        write_jsonl(name, {"text": "One."})
    expected = ["2020/data.jsonl:1", "2021/data.jsonl:1", "other.jsonl:1"]
    assert [record["id"] for record in annotate("2020", "2021")] == expected


@pytest.fixture
def finding_input(refchoice):
    """Writes records that each have a finding."""
    text = "The company said it would cut jobs. They also closed a plant."
    record = {"id": "a\nb", "text": text, "chains": [[[0, 11], [17, 19], [36, 40]]]}
    write_jsonl("in.jsonl", record)
    return "in.jsonl"


@pytest.mark.shipped_weights
def test_a_finding_is_one_line(refchoice, finding_input):
    lines = refchoice("check", finding_input, "--output-format=concise", code=1).stdout.splitlines()
    assert {line.partition(":")[0] for line in lines} == {"a b"}


@pytest.mark.shipped_weights
def test_check_exits_with_1_after_a_broken_pipe(finding_input):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    command = [sys.executable, "-m", "spacy_refchoice", "check", finding_input]
    result = subprocess.run(command, stdout=write_descriptor, stderr=subprocess.PIPE)
    os.close(write_descriptor)
    assert (result.returncode, result.stderr) == (1, b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.shipped_weights
def test_rewrite_prints_in_the_encoding_of_the_input(refchoice, encoding):
    content = "The board’s chair didn’t pay £5 at the café.\r\n".encode(encoding)
    result = refchoice("rewrite", "-", "--mode", "resolve", "-o", "-", stdin=content)
    assert result.stdout_bytes == content
    assert not Path("-").exists()


@pytest.mark.shipped_weights
def test_rewrite_writes_csv(refchoice):
    Path("t.csv").write_text("score,text,note\n-5,Maria Lopez left. She was late.,x\n")
    refchoice("rewrite", "t.csv", "--mode", "resolve", "-o", "out.csv")
    assert list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())) == [
        ["score", "text", "note"],
        ["-5", "Maria Lopez left. Maria Lopez was late.", "x"],
    ]
    refchoice("rewrite", "t.csv", "--mode", "resolve", "-o", "out.conllu", code=2)


def test_a_large_integer_is_a_string_in_a_docbin(refchoice, annotate):
    write_jsonl("in.jsonl", {"id": 2**70, "small": [2**63], "text": "One."})
    refchoice("annotate", "in.jsonl", "-o", "out.spacy")
    assert annotate("out.spacy")[0].items() >= {"id": str(2**70), "small": [2**63]}.items()


def test_waiting_for_dask_workers_times_out(refchoice, monkeypatch):
    monkeypatch.setattr(workers, "_WORKER_TIMEOUT_SECONDS", 0.2)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        result = refchoice("annotate", "--scheduler", cluster.scheduler_address, stdin=TEXT, code=2)
    assert "waiting up to" in result.stderr
    assert "no Dask worker joined" in result.stderr


@pytest.mark.parametrize(
    ("error", "expected_type"),
    [(ValueError("bug"), RuntimeError), (ModuleNotFoundError(name="plugin"), ModuleNotFoundError)],
)
def test_a_bug_is_not_reported_as_bad_input(annotate, monkeypatch, error, expected_type):
    def raise_error(doc):
        raise error

    monkeypatch.setattr(jsonl_writer, "build_record", raise_error)
    with pytest.raises(expected_type):
        annotate(stdin=TEXT)
