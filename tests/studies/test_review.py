import json
from pathlib import Path

import pandas
import pytest
from builders import parse_marked_text

TEXTS = [
    "The council met [the team]0 on Monday. [They]0 were late.",
    "[The band]0 played, and then [they]0 left.",
    "[The jury]0 sat down. [They]0 were tired, and [they]0 slept.",
    "[The company]0 said that [it]0 would pay. The staff are pleased.",
    "[The team]0 won, and [they]0 sang.",
]


@pytest.fixture
def run_study(refchoice):
    records = (dict(zip(("text", "chains"), parse_marked_text(text))) for text in TEXTS)
    Path("corpus.jsonl").write_text("\n".join(map(json.dumps, records)))

    def run_command(output, *options, code=0):
        arguments = "corpus.jsonl", "--output", output, "--n-process", 1, *options
        return refchoice("study", "notional", *arguments, code=code)

    return run_command


def read_table(path):
    return pandas.read_csv(path, keep_default_na=False)


def test_review_round_trip(run_study):
    run_study("first")
    cases = read_table("first/cases.csv")
    assert cases["antecedent"].tolist() == ["the team", "The band", "The jury", "The team"]
    cases.loc[0, "new_antecedent"] = "the Council"
    cases.loc[[1, 2], "decision"] = ["Drop ", "keep"]
    cases.to_csv("review.csv", sep=";", encoding="utf-8-sig", lineterminator="\r\n", index=False)
    run_study("second", "--review", "review.csv")

    before, after = (read_table(f"{d}/rows.csv").set_index("case_id") for d in ("first", "second"))
    relinked, dropped, kept, _ = cases["case_id"]
    assert list(after.index) == list(before.index.drop(dropped))
    changes = after != before.drop(dropped)
    assert list(after.index[changes.any(axis=1)]) == [relinked, kept]
    assert list(after.columns[changes.loc[kept]]) == ["decision"]
    columns = ["antecedent", "antecedent_start", "antecedent_function", "distance_words"]
    assert after.loc[relinked, columns].tolist() == ["The council", 0, "nsubj", 6]
    nouns = read_table("second/nouns.csv").set_index("antecedent_lemma")["cases"].to_dict()
    assert nouns == {"council": 1, "jury": 1, "team": 1, "company": 1}
    assert read_table("second/selection.csv").set_index("step")["count"].to_dict() == {
        "found": 5,
        "review: dropped": 1,
        "review: kept": 1,
        "review: relinked": 1,
        "studied": 4,
    }


def test_edited_output_is_not_overwritten(run_study):
    run_study("out")
    read_table("out/cases.csv").assign(decision="drop").to_csv("out/cases.csv")
    content = Path("out/cases.csv").read_bytes()
    assert "has been edited" in run_study("out", code=2).stderr
    assert Path("out/cases.csv").read_bytes() == content


def test_noun_list(run_study):
    Path("nouns.txt").write_text("Team, staff\r\njury\r\n")
    run_study("out", "--nouns", "nouns.txt")
    assert read_table("out/rows.csv")["noun"].tolist() == ["team", "jury", "team"]
    assert read_table("out/verb_rows.csv")["noun"].tolist() == ["staff"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("case_id,decision\na1,maybe", "line 2: 'decision' must be keep, drop, relink or empty"),
        ("case_id,decision\na1,relink", "line 2: relink needs"),
        ("case_id,decision,new_antecedent\na1,drop,x", "line 2: a dropped case"),
        ("case_id,decision\na1,keep\na1,drop", "line 3: the decision contradicts"),
        ("case_id,decision\n,keep", "line 2: 'case_id' is empty"),
        ("case_id,decision\na1,", "has no 'decision'"),
        ("case_id,verdict\na1,keep", "exactly one column named 'decision'"),
        ("id,decision\na1,keep", "no column is named 'case_id'\n"),
        ("case_id,decision\na1,keep", "no reviewed 'case_id' is a case"),
    ],
)
def test_invalid_review(run_study, content, message):
    Path("review.csv").write_text(content)
    assert message in run_study("out", "--review", "review.csv", code=2).stderr


def test_kappa(refchoice):
    pairs = ["keep keep"] * 20 + ["keep drop"] * 5 + ["drop keep"] * 10 + ["drop drop"] * 15
    for index, name in enumerate(("first.csv", "second.csv")):
        rows = (f"a{i};{pair.split()[index]}" for i, pair in enumerate(pairs))
        Path(name).write_text("\n".join(["case_id;decision", *rows, f"only{index};keep"]))
    result = json.loads(refchoice("study", "kappa", "first.csv", "second.csv").stdout)
    assert (result["cases"], result["agreement"], result["kappa"]) == (50, 0.7, 0.4)
    assert (result["decided_in_one_file"], len(result["disagreements"])) == (2, 15)
