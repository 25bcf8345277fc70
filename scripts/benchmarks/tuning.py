"""Sweeps of the constants that are tuned on GUM dev. Each window is encoded only once."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from pandas import DataFrame
from spacy.language import Language
from spacy.tokens import Doc

from spacy_refchoice.coref.scorer import score_chains
from spacy_refchoice.editing.edits import EditContext
from spacy_refchoice.encoder.onnx_network import OnnxNetwork
from spacy_refchoice.pipeline.components import find_component

from .link_classifiers import build_link_tables
from .raw_text import annotate_text
from .rewriting import compute_naturalize_scores, compute_resolve_scores

#: Computes named scores, from 0 to 1, for gold documents and a pipeline.
Measure = Callable[[list[EditContext], Language], dict[str, float]]


class CachingNetwork(OnnxNetwork):
    """Memoizes the outputs of every graph by their inputs."""

    @cached_property
    def _outputs(self) -> dict[bytes, dict[str, np.ndarray]]:
        return {}

    def run(self, graph: str, **inputs: np.ndarray) -> dict[str, np.ndarray]:
        arrays = [(array.shape, array.tobytes()) for array in inputs.values()]
        key = hashlib.sha256(pickle.dumps((graph, arrays))).digest()
        if key not in self._outputs:
            self._outputs[key] = super().run(graph, **inputs)
        # Decoding modifies the arrays.
        return {name: array.copy() for name, array in self._outputs[key].items()}


def _measure_chains(golds: list[EditContext], nlp: Language) -> dict[str, float]:
    annotator = find_component(nlp).annotator
    return score_chains(
        (gold.document, annotate_text(gold.text, annotator).mentions or []) for gold in golds
    )


def _measure_resolve(golds: list[EditContext], nlp: Language) -> dict[str, float]:
    return compute_resolve_scores((gold, EditContext(nlp(gold.text))) for gold in golds)


def _measure_links(
    name: str, docs: list[Doc], sources: Path, golds: list[EditContext], nlp: Language
) -> dict[str, float]:
    table = build_link_tables(docs, sources, find_component(nlp).annotator)[name]
    return dict(zip(table.iloc[:, 0] + ": F1", table.iloc[:, -1] / 100))


class Sweep(NamedTuple):
    #: The module below `spacy_refchoice`, and the constant's name.
    constant: str
    values: tuple[float, ...]
    measure: Measure


SWEEPS = (
    Sweep("coref.decoder._NEW_CHAIN_WEIGHT", (0.4, 0.55, 0.7, 0.85, 1.0, 1.2), _measure_chains),
    Sweep("coref.decoder._MIN_MERGE_WEIGHT", (0.25, 0.5, 1.0), _measure_chains),
    Sweep("coref.constraints._NAME_GENDER_WEIGHT", (0.02, 0.08, 0.3, 1.0), _measure_chains),
    Sweep("coref.constraints._INDEFINITE_SUBJECT_WEIGHT", (1.0, 3.0, 9.0), _measure_chains),
    Sweep("editing.substitutions._MIN_RELATIVE_CONFIDENCE", (0.6, 0.8, 0.95), _measure_resolve),
    Sweep("editing.naturalize._MIN_PROBABILITY", (0.2, 0.3, 0.4), compute_naturalize_scores),
    Sweep("editing.full_phrases._MIN_CONFIDENCE", (0.3, 0.5, 0.7), compute_naturalize_scores),
)


def _get_link_sweeps(docs: list[Doc], sources: Path) -> tuple[Sweep, ...]:
    groups = partial(_measure_links, "split_antecedents", docs, sources)
    schemes = partial(_measure_links, "schemes", docs, sources)
    return (
        Sweep("coref.split_antecedents._MIN_PROBABILITY", (0.05, 0.12, 0.2), groups),
        Sweep("coref.ontonotes._MIN_PROBABILITY", (0.25, 0.45), schemes),
    )


def iter_tuning_tables(
    docs: list[Doc], nlp: Language, *, sources: Path | None = None, match: str = ""
) -> Iterator[tuple[str, DataFrame]]:
    """Vary one constant at a time, and yield its scores at each value.

    docs: Docs with gold chains and parses.
    sources: The directory that contains OntoGUM. Without it, the link classifiers are skipped.
    match: Sweep only the constants whose dotted name contains this.
    """
    sweeps = SWEEPS + (_get_link_sweeps(docs, sources) if sources else ())
    sweeps = tuple(sweep for sweep in sweeps if match in sweep.constant)
    if not sweeps:
        raise ValueError(f"no constant has match={match!r} in its name")
    component = find_component(nlp)
    component.network = component.annotator.network = CachingNetwork(component.network.archive)
    golds = [EditContext(doc) for doc in nlp.pipe(doc.copy() for doc in docs)]
    for constant, values, measure in sweeps:
        target, rows = f"spacy_refchoice.{constant}", []
        current = resolve_name(target)
        for value in sorted({*values, current}):
            with patch(target, value):
                rows += [
                    (name, value, value == current, 100 * score)
                    for name, score in measure(golds, nlp).items()
                ]
        table = DataFrame(rows, columns=["measure", "value", "is_current", "%"])
        yield constant, table.sort_values(["measure", "value"])
