"""Rows of named factors as a numeric matrix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from statistics import mode
from typing import Self

import numpy as np

FactorValues = dict[str, str | float]
#: Its values are case-folded. Those in a 0.1.0 classifier may not be.
_GENRE_FACTOR = "text_genre"


@dataclass(frozen=True)
class FactorVectorizer:
    """One column per numeric factor, and one per common value of each categorical factor.

    Rare and unseen values set no column, so together they act as a value "other".
    """

    numeric: list[str]
    categorical: dict[str, list[str]]

    @classmethod
    def fit(cls, rows: Sequence[FactorValues], names: Sequence[str], *, min_count: int) -> Self:
        categorical = {}
        for name in names:
            if isinstance(rows[0][name], str):
                counts = Counter(str(row[name]) for row in rows)
                categorical[name] = sorted(v for v, total in counts.items() if total >= min_count)
        return cls([name for name in names if name not in categorical], categorical)

    @cached_property
    def factors(self) -> frozenset[str]:
        return frozenset((*self.numeric, *self.categorical))

    @cached_property
    def labels(self) -> list[tuple[str, str | None]]:
        """Each column's factor, and its value if it is categorical."""
        values = ((name, value) for name, values in self.categorical.items() for value in values)
        return [*((name, None) for name in self.numeric), *values]

    @property
    def names(self) -> list[str]:
        return [name if value is None else f"{name} is {value!r}" for name, value in self.labels]

    @cached_property
    def _value_ids(self) -> list[dict[str, int]]:
        """Per categorical factor, the index of each value among the values of all factors."""
        ids = count()
        tables = {name: dict(zip(values, ids)) for name, values in self.categorical.items()}
        if genres := tables.get(_GENRE_FACTOR):
            tables[_GENRE_FACTOR] = {genre.casefold(): i for genre, i in genres.items()} | genres
        return list(tables.values())

    def transform(self, rows: Sequence[FactorValues], *, scaled: bool = True) -> np.ndarray:
        """scaled: Apply `arcsinh` to the numeric factors, which linear models need."""
        # An extra last column absorbs the values that have no column.
        matrix = np.zeros((len(rows), len(self.labels) + 1), dtype=np.float32)
        matrix[:, : len(self.numeric)] = self._encode_numbers(rows, scaled)
        matrix[:, len(self.numeric) :][np.arange(len(rows))[:, None], self._encode_values(rows)] = 1
        return np.ascontiguousarray(matrix[:, :-1])

    def _encode_numbers(self, rows: Sequence[FactorValues], scaled: bool) -> np.ndarray:
        values = chain.from_iterable(map(row.__getitem__, self.numeric) for row in rows)
        numbers = np.fromiter(values, np.float64).reshape(len(rows), len(self.numeric))
        # Rounded, so that a tree's threshold comparisons agree on every platform.
        return np.arcsinh(numbers).round(4) if scaled else numbers

    def _encode_values(self, rows: Sequence[FactorValues]) -> np.ndarray:
        """Return the id of each categorical factor's value, or -1 for a rare or unseen one."""
        tables: list[tuple[str, dict]] = list(zip(self.categorical, self._value_ids))
        ids = (value_ids.get(row[name], -1) for row in rows for name, value_ids in tables)
        return np.fromiter(ids, np.int64).reshape(len(rows), len(self.categorical))


class IndexVectorizer(FactorVectorizer):
    """One column per factor. A categorical factor's column holds an embedding's row index."""

    @cached_property
    def labels(self) -> list[tuple[str, str | None]]:
        return [(name, None) for name in (*self.numeric, *self.categorical)]

    def transform(self, rows: Sequence[FactorValues], *, scaled: bool = True) -> np.ndarray:
        columns = self._encode_numbers(rows, scaled), self._encode_values(rows)
        return np.concatenate(columns, axis=1, dtype=np.float32)


def compute_baseline_row(
    rows: Sequence[FactorValues], vectorizer: FactorVectorizer
) -> dict[str, str | float]:
    """Return the median of each numeric factor, and the mode of each categorical one."""
    medians = {
        name: float(np.median([float(row[name]) for row in rows])) for name in vectorizer.numeric
    }
    return medians | {name: mode(str(row[name]) for row in rows) for name in vectorizer.categorical}
