"""The shipped form classifier beside the papers' methods."""

import spacy
from pandas import DataFrame

from spacy_refchoice.document import Document
from spacy_refchoice.pipeline.components import RefChoice
from spacy_refchoice.prediction.datasets import Task, collect_dataset, compute_choice_scores
from spacy_refchoice.prediction.form import predict_form_probabilities
from spacy_refchoice.prediction.instances import Instances
from spacy_refchoice.prediction.registry import METHODS, make_form_ensemble

from ..training.classifiers import extract_predicted_instances, set_genre


def build_choice_table(
    train: list[Instances], test: list[Document], component: RefChoice
) -> DataFrame:
    """No genre is given. With predicted chains, the anaphors are those that were found."""
    nlp = spacy.blank("en")
    sources = {
        "gold": extract_predicted_instances(test, nlp),
        "predicted": (component.extract_instances(nlp(gold.words.text)) for gold in test),
    }
    tests = {
        name: set_genre(collect_dataset(instances, Task.CHOICE), "")
        for name, instances in sources.items()
    }
    dataset, rows = collect_dataset(train, Task.CHOICE), []
    for name, make in METHODS[Task.CHOICE].items():
        classifier = make_form_ensemble() if name == "default" else make()
        if name != "default":
            classifier.fit(dataset.rows, dataset.labels)
        row: dict[str, object] = {"method": name}
        for source, instances in tests.items():
            scores = compute_choice_scores(
                instances.labels, predict_form_probabilities(classifier, instances.rows)
            )
            row |= {f"{measure}, {source} chains": 100 * value for measure, value in scores.items()}
        rows.append(row)
    return DataFrame(rows)
