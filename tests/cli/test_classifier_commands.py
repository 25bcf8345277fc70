import json
import shutil
from pathlib import Path

import pandas
import pytest
import spacy

from spacy_refchoice import factor_table, read_docs


@pytest.mark.parametrize("task", ["choice", "notional"])
def test_features_match_the_data_frame(refchoice, nlp, sample, task):
    refchoice("features", sample, "--task", task, "--output", "rows.csv")
    written, frame = pandas.read_csv("rows.csv"), factor_table(nlp, read_docs(nlp, sample), task)
    assert list(written.columns) == list(frame.columns)
    assert written[["anaphor", "label"]].equals(frame[["anaphor", "label"]])
    assert written.loc[0, ["antecedent", "anaphor", "distance_words"]].tolist() == [
        "The harbour board",
        "It",
        4,
    ]


@pytest.mark.parametrize("options", [[], ["--two-way"]])
def test_a_trained_classifier_is_scored_and_loaded(refchoice, sample, options):
    refchoice("train", sample, "--output", "custom", "--method", "boosting", *options)
    assert (
        json.loads(refchoice("evaluate", sample, "--classifiers", "custom").stdout)["two_way"]
        > 0.85
    )
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "ref_choice",
        config={
            "form_classifier": {"@misc": "refchoice.SavedClassifier.v1", "path": "custom/form"}
        },
    )
    probs = nlp("Ann lost her hat.")._.ref_choices[0].probs
    assert sum(probs.values()) == pytest.approx(1)
    nlp.to_disk("saved")
    shutil.rmtree("custom")
    assert spacy.load("saved")("Ann lost her hat.")._.ref_choices[0].probs == probs


@pytest.mark.parametrize(
    "command", [["train"], ["features"], ["study", "choice"], ["study", "notional"]]
)
def test_a_corpus_without_anaphors_is_an_error(refchoice, command):
    Path("snow.txt").write_text("Snow covered the hills.")
    assert "no usable" in refchoice(*command, "snow.txt", "--output", "out", code=2).stderr
    assert not Path("out").exists()
