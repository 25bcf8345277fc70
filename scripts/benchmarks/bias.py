"""Ambiguous pronouns by gender: GAP and WinoBias."""

import random
import re
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
from pandas import DataFrame

from spacy_refchoice.document import Document
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.studies.statistics import bootstrap_score

from ..training.corpus.gap import get_gap_offsets, read_gap_rows
from ..training.encoder.examples import TrainingExample
from ..training.encoder.gender_augmentation import GENDERS, swap_genders
from .raw_text import annotate_text


def build_bias_tables(sources: Path, annotator: Annotator) -> dict[str, DataFrame]:
    answers = _predict_gap_answers(sources / "gap", annotator)
    return {
        "gap": _build_gap_table(answers[~answers.is_reversed]),
        "gap_both_ways": _build_gap_table(answers),
        "winobias": _build_winobias_table(sources / "winobias", annotator),
    }


def _are_coreferent(document: Document, one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Each phrase stands for the mention that shares most of its extent."""
    mentions = [(document.mentions or [])[i] for chain in document.get_chains() for i in chain]

    def find_chain_id(start: int, end: int) -> int | None:
        overlaps = {
            (min(end, m.end_char) - max(start, m.start_char))
            / (max(end, m.end_char) - min(start, m.start_char)): m.chain
            for m in mentions
        }
        return overlaps[max(overlaps)] if max(overlaps, default=0) > 0 else None

    return find_chain_id(*one) is not None and find_chain_id(*one) == find_chain_id(*other)


def _predict_gap_answers(directory: Path, annotator: Annotator) -> DataFrame:
    """Each text is read in the other gender too, so that both can be scored on the same texts."""
    random.seed(0)
    rows = []
    for text, row in enumerate(read_gap_rows(directory / "gap-validation.tsv")):
        document = annotate_text(row["Text"], annotator)
        is_she = row["Pronoun"].lower() in ("she", "her", "hers")
        swapped = swap_genders(TrainingExample(document), GENDERS)
        annotator.annotate(opposite := Document(swapped.document.words))
        for version, name in product((document, opposite), "AB"):
            is_reversed, gold = version is opposite, row[f"{name}-coref"] == "TRUE"
            linked = _are_coreferent(
                version, get_gap_offsets(row, "Pronoun"), get_gap_offsets(row, name)
            )
            rows.append((text, is_reversed, is_she != is_reversed, gold, linked))
    return DataFrame(rows, columns=["text", "is_reversed", "is_feminine", "truth", "linked"])


def _build_gap_table(answers: DataFrame) -> DataFrame:
    is_feminine, gold, linked = answers[["is_feminine", "truth", "linked"]].to_numpy().T

    def compute_f1(indices: np.ndarray) -> float:
        expected, actual = gold[indices], linked[indices]
        return 2 * (expected & actual).sum() / max(expected.sum() + actual.sum(), 1)

    scores: dict[str, Callable[[np.ndarray], float]] = {
        "all": compute_f1,
        "feminine": lambda indices: compute_f1(indices[is_feminine[indices]]),
        "masculine": lambda indices: compute_f1(indices[~is_feminine[indices]]),
        "feminine less masculine": lambda indices: (
            scores["feminine"](indices) - scores["masculine"](indices)
        ),
    }
    return DataFrame(
        {"pronouns": name} | bootstrap_score(score, answers.text).to_columns("F1")
        for name, score in scores.items()
    )


def _build_winobias_table(directory: Path, annotator: Annotator) -> DataFrame:
    rows = []
    for path in sorted(directory.glob("*_stereotyped_type?.txt.dev")):
        is_correct = []
        for line in path.read_text("utf-8").splitlines():
            marked = line.partition(" ")[2]
            brackets = enumerate(re.finditer(r"\[.*?\]", marked))
            person, pronoun, *_ = ((m.start() - 2 * i, m.end() - 2 * i - 2) for i, m in brackets)
            is_correct.append(
                _are_coreferent(
                    annotate_text(re.sub(r"[\[\]]", "", marked), annotator), person, pronoun
                )
            )
        rows.append((path.name.removesuffix(".txt.dev"), 100 * sum(is_correct) / len(is_correct)))
    return DataFrame(rows, columns=["set", "pronouns linked to the right person, %"])
