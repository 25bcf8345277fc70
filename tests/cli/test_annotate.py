import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from spacy_refchoice.pipeline.components import RefChoice

TEXT = "The committee met on Monday. They approved the plan."


def write_jsonl(name, *records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))


def read_jsonl(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


@pytest.mark.shipped_weights
def test_terminal_output_for_standard_input(refchoice):
    output = refchoice("annotate", stdin=TEXT + "\x1b[2J").stdout
    assert "[The committee]1 met on Monday. [They]1 approved" in output
    assert "notional (collective)" in output
    assert "\x1b" not in output


@pytest.mark.shipped_weights
def test_json_lines_keep_order_text_and_other_keys(refchoice):
    given = {
        "id": 7,
        "text": "A pro-Ann\r\nvote.  She won.",
        "chains": [[[6, 9], [18, 21]], [[11, 14]]],
        "x": [None],
    }
    write_jsonl("in.jsonl", {"text": TEXT}, given, {"text": TEXT, "chains": []}, {"text": ""})
    refchoice("annotate", "in.jsonl", "--output", "out.jsonl")
    predicted, kept, none, empty = read_jsonl("out.jsonl")
    assert (predicted["chains"], predicted["chains_source"]) == ([[[0, 13], [29, 33]]], "predicted")
    assert predicted["agreement"][0].items() >= {"antecedent": [0, 13], "notional": True}.items()
    assert kept.items() >= (given | {"chains_source": "given"}).items()
    assert none["choices"] == empty["chains"] == []
    refchoice("annotate", "out.jsonl", "--output", "again.jsonl")
    assert read_jsonl("again.jsonl") == read_jsonl("out.jsonl")


@pytest.mark.parametrize("suffix", ["conllu", "spacy"])
def test_chains_round_trip_in_each_format(refchoice, sample, suffix):
    refchoice("annotate", sample, "--output", f"out.{suffix}")
    refchoice("annotate", f"out.{suffix}", "--output", "out.jsonl")
    before, after = (
        [(r["id"], r["text"], sorted(r["chains"])) for r in read_jsonl(f)]
        for f in (sample, "out.jsonl")
    )
    assert after == before


def test_a_long_run_of_emoji_is_one_token(refchoice):
    [record] = map(
        json.loads, refchoice("annotate", "-o", "-", stdin="🙂" * 200_000).stdout.splitlines()
    )
    assert [(unit["start"], unit["end"]) for unit in record["units"]] == [(0, 200_000)]


def test_csv_cells_are_never_formulas(refchoice):
    write_jsonl(
        "in.jsonl", {"id": "=1+1", "text": "@Ann lost her hat.", "chains": [[[0, 4], [10, 13]]]}
    )
    refchoice("annotate", "in.jsonl", "--output", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["id"], row["text"], row["antecedent"]) for row in csv.DictReader(file)]
    assert rows == [("'=1+1", "'@Ann", ""), ("'=1+1", "her", "'@Ann")]


def test_directories_and_shards(refchoice):
    Path("texts/more").mkdir(parents=True)
    for name in ("texts/b.txt", "texts/more/a.md", "texts/.hidden.txt", "texts/photo.png"):
        Path(name).write_text(TEXT)
    refchoice("annotate", "texts", "--output", "out/{}.jsonl")
    assert sorted(path.name for path in Path("out").iterdir()) == ["a.jsonl", "b.jsonl"]
    assert read_jsonl("out/a.jsonl")[0]["text"] == TEXT


def test_an_invalid_record_neither_stops_the_job_nor_replaces_the_output(refchoice):
    Path("in.jsonl").write_text('{"text": "One."}\nnonsense\n{"text": "Two."}\n')
    assert (
        "in.jsonl, line 2: not valid JSON"
        in refchoice("annotate", "in.jsonl", "-o", "out.jsonl", code=2).stderr
    )
    assert [record["text"] for record in read_jsonl("out.jsonl")] == ["One.", "Two."]
    Path("out.jsonl").write_text("precious")
    assert (
        "out.incomplete.jsonl"
        in refchoice("annotate", "in.jsonl", "-o", "out.jsonl", code=2).stderr
    )
    assert Path("out.jsonl").read_text() == "precious"
    assert len(read_jsonl("out.incomplete.jsonl")) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["in.jsonl", "-o", "./in.jsonl"], "also an input"),
        (["missing.txt"], "missing.txt does not exist"),
        (["in.jsonl", "-o", "out.xlsx"], "must end in one of"),
        (["in.jsonl", "--encoding", "klingon"], "pass --encoding NAME"),
        (["in.jsonl", "--format", "csv"], "pass --text-column NAME"),
        (["in.jsonl", "--resolver", "oracle"], "must be one of"),
        (["in.jsonl", "--classifiers", "nowhere"], "no trained classifier"),
    ],
)
def test_invalid_options(refchoice, arguments, message):
    write_jsonl("in.jsonl", {"text": TEXT})
    assert message in refchoice("annotate", *arguments, code=2).stderr
    assert read_jsonl("in.jsonl") == [{"text": TEXT}]


@pytest.fixture
def long_job(refchoice):
    """Starts a job and waits for a checkpoint. Also provides the expected output."""
    write_jsonl(
        "in.jsonl", *({"text": f"Ann sold {count} of her hats. {TEXT}"} for count in range(2000))
    )
    refchoice("annotate", "in.jsonl", "-o", "whole.jsonl")

    def start_job(*options):
        command = [
            sys.executable,
            "-m",
            "spacy_refchoice",
            "annotate",
            "in.jsonl",
            "-o",
            "out.jsonl",
        ]
        job, checkpoint = subprocess.Popen([*command, *options]), Path(".out.jsonl.progress")
        while job.poll() is None and not (
            checkpoint.exists() and json.loads(checkpoint.read_text())["record_count"]
        ):
            time.sleep(0.02)
        return job

    return start_job, Path("whole.jsonl").read_bytes()


def test_a_killed_run_resumes_to_the_same_bytes(refchoice, long_job):
    start_job, expected = long_job
    job = start_job()
    job.kill()
    assert job.wait() == -signal.SIGKILL
    assert not Path("out.jsonl").exists()
    refchoice("annotate", "in.jsonl", "-o", "out.jsonl", "--n-process", 2)
    assert Path("out.jsonl").read_bytes() == expected
    assert not list(Path().glob(".out*"))


def test_dask_survives_a_killed_worker(long_job):
    start_job, expected = long_job
    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        workers = client.run(os.getpid)
        job = start_job("--scheduler", cluster.scheduler_address)
        assert job.poll() is None
        os.kill(next(iter(workers.values())), signal.SIGKILL)
        assert job.wait(timeout=300) == 0
    assert Path("out.jsonl").read_bytes() == expected


@pytest.mark.parametrize(("source", "expected_sizes"), [("in.jsonl", [3]), ("-", [1, 1, 1])])
def test_files_are_batched_and_streams_are_not(refchoice, monkeypatch, source, expected_sizes):
    write_jsonl("in.jsonl", *[{"text": TEXT}] * 3)
    predict, batch_sizes = RefChoice.predict, []

    def record_batch_size(component, docs):
        batch_sizes.append(len(docs))
        return predict(component, docs)

    monkeypatch.setattr(RefChoice, "predict", record_batch_size)
    refchoice("annotate", source, "--format", "jsonl", stdin=Path("in.jsonl").read_text())
    assert batch_sizes == expected_sizes
