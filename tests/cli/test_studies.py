import hashlib
import json
from pathlib import Path

import pandas
import pytest

from spacy_refchoice.studies.codebook import load_descriptions


@pytest.fixture
def corpus(sample, tmp_path):
    """Three copies of the sample, whose id and metadata are HTML and a formula."""
    records = [json.loads(line) for line in sample.read_text().splitlines()]
    lines = [
        json.dumps(record | {"id": "<script>x</script>", "region": region, "label": 7}) + "\n"
        for region in ("north", "south", "=1+1")
        for record in records
    ]
    (tmp_path / "corpus.jsonl").write_text("".join(lines))
    return tmp_path / "corpus.jsonl"


def run_study(refchoice, *arguments):
    return refchoice("study", *arguments, "--output", "out", "--folds", 2, "--n-process", 1)


def read_table(name, **options):
    return pandas.read_csv(f"out/{name}.csv", **options)


def test_choice_study(refchoice, corpus):
    run_study(refchoice, "choice", corpus, "--by", "region")
    page = Path("out/report.html").read_text()
    assert page.count("<img") == len(list(Path("out").glob("*.svg"))) == 3
    assert "<script>" not in page
    assert "Predicted, not annotated: syntax" in page
    assert "Constant in this corpus" in page
    methods = read_table("table5_two_way", index_col=0)
    assert list(methods.index) == ["baseline", "tree", "logistic", "bagging", "boosting", "default"]
    assert methods["accuracy"].between(methods["accuracy_low"], methods["accuracy_high"]).all()
    assert read_table("table7_factors")["p_holm"].count() == 11
    filters = read_table("filters", index_col=0)["count"]
    confusion = read_table("table6_confusion", index_col=0)
    assert confusion.loc["pronoun"].sum() == filters["anaphor: pronoun"]
    assert set(read_table("by_region")["region"]) == {"north", "south", "'=1+1"}
    assert "region" in set(read_table("coefficients")["factor"])

    rows = read_table("rows")
    is_correct = (rows["p_pronoun"] > 0.5) == (rows["label"] == "pronoun")
    assert 100 * is_correct.mean() == pytest.approx(methods.loc["default", "accuracy"], abs=1e-3)
    assert set(read_table("divergences")["case_id"]) == set(rows["case_id"][~is_correct])
    assert rows["case_id"].is_unique
    assert rows.groupby("document_index")["fold"].nunique().eq(1).all()
    assert list(read_table("codebook")["column"]) == list(rows.columns)

    provenance = json.loads(Path("out/provenance.json").read_text())
    assert provenance["documents_with_predicted"] == {"chains": 0, "syntax": 30, "discourse": 30}
    corpus_hash = hashlib.sha256(corpus.read_bytes()).hexdigest()
    assert provenance["input_sha256"] == {str(corpus): corpus_hash}


def test_notional_study(refchoice, corpus):
    run_study(refchoice, "notional", corpus)
    types = read_table("types", index_col=0)["count"]
    assert types[["collective", "quantity", "epicene"]].tolist() == [15, 3, 9]
    assert len(read_table("methods")) == 4
    assert "<script>" not in Path("out/report.html").read_text()
    rows = read_table("rows")
    assert set(rows.columns) - load_descriptions().keys() == {"genre", "region", "input_label"}
    assert read_table("modalities")["cases"].sum() == len(rows)
    assert read_table("chi_square")["p"].between(0, 1).all()


def test_unknown_grouping_column(refchoice, sample):
    result = refchoice("study", "choice", sample, "-o", "out", "--by", "Speakers", code=2)
    assert "did you mean 'speaker'" in result.stderr


def test_compare_annotations(refchoice):
    text = "Ann met Eve. She smiled. Eve left."
    for name, chains in (
        ("first", [[[0, 3], [13, 16]], [[8, 11], [25, 28]]]),
        ("second", [[[8, 11], [13, 16]]]),
    ):
        Path(f"{name}.jsonl").write_text(json.dumps({"text": text, "chains": chains}))
    refchoice("study", "compare", "first.jsonl", "second.jsonl", "-o", "out", "--n-process", 1)
    assert read_table("cases_found")["count"].tolist() == [1, 1, 0]
    equal = read_table("agreement", index_col=0)["equal"]
    assert equal[["antecedent", "distance_words", "anaphor_ordinal"]].tolist() == [0, 0, 100]
    [row] = read_table("different_antecedents").to_dict("records")
    assert (row["anaphor"], row["antecedent"], row["second_antecedent"]) == ("She", "Ann", "Eve")
    Path("other.txt").write_text("Ann met Eve.")
    result = refchoice("study", "compare", "first.jsonl", "other.txt", "-o", "out", code=2)
    assert "only one of the two corpora" in result.stderr
