"""Notional agreement, and the reliability of the studies' data and intervals."""

from pathlib import Path

from pandas import DataFrame, concat
from spacy.language import Language

from spacy_refchoice.pipeline.components import find_component
from spacy_refchoice.prediction.agreement import NOTIONAL
from spacy_refchoice.prediction.datasets import Dataset, Task
from spacy_refchoice.prediction.registry import METHODS
from spacy_refchoice.studies.cases import collect_cases
from spacy_refchoice.studies.comparison import align_cases, build_agreement_table
from spacy_refchoice.studies.cross_validation import Folds, Run
from spacy_refchoice.studies.notional_models import CLASSES, build_method_table
from spacy_refchoice.studies.samples import Sample, make_sample

from ..training.agreement_classifier import read_gold_pairs, read_weak_pairs
from ..training.corpora import read_corpus
from .coverage import measure_coverage


def build_study_tables(corpus: Path, nlp: Language) -> dict[str, DataFrame]:
    dev_gold, dev_predicted = make_sample_pairs(corpus / "dev.spacy", nlp)
    gold, predicted = make_sample_pairs(corpus / "test.spacy", nlp)
    return {
        "notional": build_notional_table(read_gold_pairs(corpus), read_weak_pairs(corpus)),
        "notional_flags": score_flags(dev_gold + gold, dev_predicted + predicted),
        "prediction_cost": build_agreement_table(align_cases(gold, predicted, Task.CHOICE).pairs),
        "coverage": concat(measure_coverage(count, corpus_count=200) for count in (15, 60)),
    }


def make_sample_pairs(path: Path, nlp: Language) -> tuple[list[Sample], list[Sample]]:
    """Return the documents with their gold annotations, and as predicted from raw text."""
    component, docs = find_component(nlp), list(read_corpus(path))
    gold = [make_sample(component, doc, i) for i, doc in enumerate(docs)]
    predicted = [make_sample(component, nlp.make_doc(doc.text), i) for i, doc in enumerate(docs)]
    return gold, predicted


def score_flags(gold: list[Sample], predicted: list[Sample]) -> DataFrame:
    """Score the pronouns that are flagged as notional, whichever antecedent they are given."""
    true_ids, found_ids = (
        {case.case_id for case in collect_cases(samples, Task.NOTIONAL) if case.label == NOTIONAL}
        for samples in (gold, predicted)
    )
    correct_count = len(true_ids & found_ids)
    scores = {
        "pronouns": len(true_ids),
        "precision": 100 * correct_count / len(found_ids),
        "recall": 100 * correct_count / len(true_ids),
        "F1": 200 * correct_count / (len(true_ids) + len(found_ids)),
    }
    return DataFrame([scores])


def build_notional_table(gold_pairs: Dataset, weak_pairs: Dataset) -> DataFrame:
    """Five folds by document. The model-labelled pairs are only on the training side."""
    methods, tables = METHODS[Task.NOTIONAL], []
    # The filter raises the fraction of plurals, so it is applied to the added pairs too.
    for name, pairs, extra in (
        ("all", gold_pairs, weak_pairs),
        ("attested nouns", _select_attested(gold_pairs), _select_attested(weak_pairs)),
    ):
        runs = {
            "extra trees": Run(methods["extra-trees"](), pairs, CLASSES),
            "default, GUM alone": Run(methods["default"](), pairs, CLASSES),
            "default": Run(methods["default"](), pairs, CLASSES, extra),
        }
        probs = {method: values[:, 1] for method, values in Folds(5).predict(runs).items()}
        tables.append(build_method_table(pairs, probs).assign(pairs=f"{name} ({len(pairs)})"))
    return concat(tables)


def _select_attested(pairs: Dataset) -> Dataset:
    lemmas = [row["antecedent_lemma"] for row in pairs.rows]
    attested = {lemma for lemma, label in zip(lemmas, pairs.labels) if label == NOTIONAL}
    return pairs.select(i for i, lemma in enumerate(lemmas) if lemma in attested)
