import json
from pathlib import Path

import pandas
import pytest

# Table 11 of Kibrik et al. (2016): the responses per question, and the correct ones.
TABLE_11 = {
    "original": (12, [11, 10, 11, 10, 11, 11]),
    "modified": (12, [10, 11, 10, 11, 11, 11]),
    "control": (24, [22, 23, 22, 23, 20, 21, 21, 23, 18, 22, 21, 22]),
}


def test_stimuli_and_ratings(refchoice):
    text = "Mrs. Hale lost Mrs. Hale's hat, and she said that she blamed her son."
    Path("a.txt").write_text(text)
    Path("b.txt").write_text(text)
    refchoice("study", "stimuli", "a.txt", "b.txt", "--output", "out", "--min-words", 10)
    first, second = (pandas.read_csv(f"out/list_{number}.csv") for number in (1, 2))
    assert first["condition"].tolist() == ["original", "modified"]
    assert second["condition"].tolist() == ["modified", "original"]
    assert first["text"].tolist() == [text, text.replace("Mrs. Hale's", "her")]
    questions = pandas.read_csv("out/questions.csv")
    assert questions["type"].tolist() == ["experimental", "control", "control"] * 2
    assert questions["question"][0].startswith("Mrs. Hale lost WHOSE hat")
    template = pandas.read_csv("out/response_template.csv")
    assert template["item"].tolist() == questions["item"].tolist() * 2
    assert template["condition"][::3].tolist() == [*first["condition"], *second["condition"]]

    divergences = pandas.read_csv("out/divergences.csv")
    assert divergences["original"].tolist() == ["Mrs. Hale's"] * 2
    divergences.assign(rating=["Error", "acceptable"]).to_csv("rated.csv", sep=";", index=False)
    summary = json.loads(refchoice("study", "ratings", "rated.csv").stdout)
    assert summary["errors_by_prediction"] == {"pronoun": 1}
    assert summary["error_rate"] == 0.5
    assert summary["errors_per_anaphor"] == 1 / divergences["corpus_anaphors"][0]


def test_table_11_is_reproduced(refchoice):
    rows = [
        f"{condition},q{item},{int(response < correct_count)}"
        for condition, (response_count, correct_counts) in TABLE_11.items()
        for item, correct_count in enumerate(correct_counts)
        for response in range(response_count)
    ]
    Path("responses.csv").write_text("\n".join(["condition,item,correct", *rows]))
    lines = refchoice("study", "equivalence", "responses.csv").stdout.splitlines()
    modified, control = map(json.loads, lines)
    assert round(modified["p"], 3) == round(control["p"], 3) == 0.001
    assert modified["interval_90"] == pytest.approx([-0.045, 0.045], abs=5e-4)
    # The paper subtracts in the other direction, and prints [-5.1, 3.7].
    assert control["interval_90"] == pytest.approx([-0.037, 0.051], abs=5e-4)


def test_participant_and_difficulty_tables(refchoice):
    Path("responses.csv").write_text(
        "Participant,Item,Condition,Correct,Difficulty\n"
        "1,a,original,1,1\n2,a,original,0,4\n3,a,original,1,4\n"
        "1,b,modified,1,2\n2,b,modified,0,\n3,b,modified,1,3\n"
    )
    refchoice("study", "equivalence", "responses.csv", "--output", "out")
    assert pandas.read_csv("out/table10_participants.csv").to_numpy().tolist() == [[0, 2], [2, 1]]
    table = pandas.read_csv("out/table11_questions.csv")
    columns = ["responses", "correct", "difficulty_mean", "difficulty_median", "difficulty_mode"]
    assert table[columns].to_numpy().tolist() == [[3, 2, 3, 4, 4], [3, 2, 2.5, 2.5, 2]]


@pytest.mark.parametrize(("correct_count", "equivalent"), [(178, True), (140, False)])
def test_equivalence_without_items(refchoice, correct_count, equivalent):
    rows = (
        ["original;1"] * 180
        + ["original;0"] * 20
        + ["Modified;yes"] * correct_count
        + ["modified;0"] * (200 - correct_count)
    )
    Path("responses.csv").write_text("\n".join(["condition;correct", *rows]))
    result = json.loads(refchoice("study", "equivalence", "responses.csv").stdout)
    assert (result["difference"], result["equivalent"]) == (
        pytest.approx(correct_count / 200 - 0.9),
        equivalent,
    )
