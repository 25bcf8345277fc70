"""A corpus as a data frame with one row per case."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from spacy.language import Language
from spacy.tokens import Doc

from ..pipeline.components import find_component
from ..prediction.datasets import Task
from .cases import build_records, collect_cases
from .samples import make_sample

if TYPE_CHECKING:
    from pandas import DataFrame


def factor_table(nlp: Language, docs: Iterable[Doc], task: str = "choice") -> "DataFrame":
    """Return a row per anaphor ("choice"), or per pronoun after a singular noun ("notional")."""
    from pandas import DataFrame

    component = find_component(nlp)
    samples = (make_sample(component, doc, doc_index) for doc_index, doc in enumerate(docs))
    return DataFrame(build_records(collect_cases(samples, Task(task))))
