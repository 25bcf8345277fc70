"""The row types of the stored tables, and a typed view of a table's columns.

Positions are character offsets. To add a column, add a field with a default to its row type:
Docs that were stored without the column read as that default.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, Generic, NamedTuple, TypeVar

from ..linguistics.phrases import CHOICES

FORMS = [form.value for form in CHOICES]
#: Start and end. Serialization turns lists into tuples, or tuples into lists.
Offsets = Sequence[int]
# Format 1 fixes the names of these columns.
_COLUMN_NAMES = {"unclear_probability": "oddity", "number_switch_probability": "switch"}


class WordRow(NamedTuple):
    start: int
    end: int
    sentence_start: bool
    tag: str
    head: int
    dep: str


class UnitRow(NamedTuple):
    start: int
    end: int
    #: The index of the head unit. A root is its own head.
    head: int
    relation: str


class MentionRow(NamedTuple):
    """Fields after `end` are copied from and to the `Mention` attribute of the same name."""

    start: int
    end: int
    chain: int
    entity_type: str
    confidence: float
    link: int | None
    rivals: Sequence[tuple[int, float]]
    reason: str
    unclear_probability: float
    number_switch_probability: float
    #: `head` and `kind` are empty until a component has run.
    head: Offsets = ()
    kind: str = ""


class ChoiceRow(NamedTuple):
    """`mention`, `antecedent`, `group` and `competitor` are indices of mentions."""

    mention: int
    antecedent: int
    observed: str
    #: In the order of `FORMS`.
    probs: Sequence[float]
    zero: Offsets | None
    group: Sequence[int]
    competitor: int | None
    has_choice: bool = True

    @property
    def probs_by_form(self) -> dict[str, float]:
        return dict(zip(FORMS, self.probs))

    @property
    def predicted(self) -> str:
        return FORMS[self.probs.index(max(self.probs))]


class AgreementRow(NamedTuple):
    """`mention` and `antecedent` are indices of mentions."""

    mention: int
    antecedent: int
    probability: float
    type: str | None

    @property
    def notional(self) -> bool:
        return self.type is not None


class VerbRow(NamedTuple):
    subject: Offsets
    verb: Offsets
    type: str


RowT = TypeVar("RowT", bound=NamedTuple)


class Table(Generic[RowT]):
    """Columns of plain values, read as rows of `row_type`. `columns` is None if it is absent."""

    __slots__ = ("_row_type", "columns")

    def __init__(self, row_type: type[RowT], columns: dict[str, Any] | None = None) -> None:
        self._row_type = row_type
        self.columns = columns

    @classmethod
    def from_rows(cls, row_type: type[RowT], rows: Iterable[Sequence[Any]]) -> "Table[RowT]":
        columns = list(zip(*rows)) or [()] * len(row_type._fields)
        names = (_COLUMN_NAMES.get(field, field) for field in row_type._fields)
        return cls(row_type, dict(zip(names, map(list, columns), strict=True)))

    @property
    def exists(self) -> bool:
        """Whether the table is stored, even with no rows."""
        return self.columns is not None

    def __len__(self) -> int:
        return len(self.get_column(self._row_type._fields[0]))

    def __getitem__(self, index: int) -> RowT:
        columns, defaults = self.columns or {}, self._row_type._field_defaults
        values = []
        for field in self._row_type._fields:
            column = columns.get(_COLUMN_NAMES.get(field, field))
            values.append(defaults[field] if column is None else column[index])
        return self._row_type._make(values)

    def __iter__(self) -> Iterator[RowT]:
        return map(self._row_type._make, zip(*map(self.get_column, self._row_type._fields)))

    def get_column(self, field: str) -> Sequence[Any]:
        if self.columns is None:
            return ()
        column = self.columns.get(_COLUMN_NAMES.get(field, field))
        if column is None:
            return list(repeat(self._row_type._field_defaults[field], len(self)))
        return column
