import numpy as np
import pytest
import spacy
from builders import annotate_marked_text
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import GaussianNB
from spacy.training import Example

from spacy_refchoice import Classifier, read_docs
from spacy_refchoice.prediction.datasets import Task, collect_dataset
from spacy_refchoice.prediction.registry import METHODS

REPETITIVE_TEXT = (
    "[Ann Lee]0 came in. [Ann Lee]0 sat down. [Ann Lee]0 read. Rain fell. [She]0 slept."
)


@pytest.fixture(scope="module")
def instances(nlp, sample):
    return [nlp.get_pipe("ref_choice").extract_instances(doc) for doc in read_docs(nlp, sample)]


@pytest.mark.parametrize(("task", "method"), [(Task(t), m) for t in METHODS for m in METHODS[t]])
def test_each_method_learns_and_runs_as_onnx(instances, task, method):
    dataset = collect_dataset(instances * 4, task)
    classifier = METHODS[task][method]()
    classifier.fit(dataset.rows, dataset.labels)
    predictions = np.array(classifier.classes)[
        classifier.predict_proba(dataset.rows, classifier.classes).argmax(1)
    ]
    assert np.mean(predictions == dataset.labels) > max(
        map(dataset.labels.count, classifier.classes)
    ) / len(dataset)


def test_registered_estimator_is_fitted_through_the_config(nlp, sample):
    spacy.registry.misc.register(
        "test.Bayes.v1", func=lambda: Classifier(GaussianNB, factors=["distance_words"])
    )
    custom_nlp = spacy.blank("en")
    component = custom_nlp.add_pipe(
        "ref_choice", config={"form_classifier": {"@misc": "test.Bayes.v1"}}
    )
    with pytest.raises(ValueError, match="not been fitted"):
        custom_nlp("Ann lost her hat.")
    custom_nlp.initialize(
        lambda: [
            Example(custom_nlp.make_doc(doc.text), doc) for doc in read_docs(custom_nlp, sample)
        ]
    )
    assert component.form_classifier.vectorizer.numeric == ["distance_words"]
    assert custom_nlp("Ann lost her hat.")._.ref_choices[0].predicted == "pronoun"


def test_unconvertible_estimator_raises():
    class Unconvertible(ClassifierMixin, BaseEstimator):
        def fit(self, x, y):
            self.classes_ = np.unique(y)
            return self

    with pytest.raises(ValueError, match="cannot convert this Unconvertible"):
        Classifier(Unconvertible).fit([{"x": 0}, {"x": 1}], ["a", "b"])


def test_corpus_without_anaphors_raises():
    nlp = spacy.blank("en")
    nlp.add_pipe("ref_choice")
    reference = annotate_marked_text(nlp, "[Snow]0 fell.")
    with pytest.raises(ValueError, match="usable anaphors"):
        nlp.initialize(lambda: [Example(nlp.make_doc(reference.text), reference)])


@pytest.mark.parametrize("by_group", [False, True])
def test_contributions_sum_to_the_activation(nlp, by_group):
    doc = annotate_marked_text(nlp, REPETITIVE_TEXT + " [Bob]1 lost [Bob's]1 hat.")
    explanations = nlp.get_pipe("ref_choice").explain(doc, by_group=by_group)
    assert [e.activation for e in explanations] == pytest.approx(
        [c.activation for c in doc._.ref_choices], abs=1e-3
    )
    for explanation in explanations:
        total = explanation.base + sum(explanation.contributions.values())
        assert total == pytest.approx(explanation.activation)
    assert explanations[0].contributions["syntax"] == pytest.approx(0, abs=1e-3)


def test_flexible_choices_see_the_earlier_predictions(nlp):
    flexible = spacy.blank("en")
    flexible.add_pipe("ref_choice", config={"flexible": True})
    written, flexible_results = (
        [
            instance.factors["antecedent_form"]
            for instance in pipe.get_pipe("ref_choice")
            .extract_instances(annotate_marked_text(pipe, REPETITIVE_TEXT))
            .choices
        ]
        for pipe in (nlp, flexible)
    )
    assert written[:2] == ["first_and_last_name"] * 2
    assert flexible_results[:2] == ["first_and_last_name", "personal"]
