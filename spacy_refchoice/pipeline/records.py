"""The public record types. The extensions build them from the stored data on each access."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Span, Token

from ..math_utils import compute_log_odds

#: The five situations of Kibrik (1999), and the pronoun probabilities that separate them.
GRADES = ("full NP only", "full NP, ?pronoun", "either", "pronoun, ?full NP", "pronoun only")
_GRADE_BOUNDS = (0.05, 0.3, 0.7, 0.95)


@dataclass(frozen=True, slots=True)
class Chain(Sequence[Span]):
    """The mentions of one referent, in text order."""

    #: Its index in `doc._.ref_chains`.
    id: int
    spans: tuple[Span, ...]
    representative: Span
    #: The fullest proper name in the chain, without modifiers.
    name: str | None = None
    #: The other proper names, most frequent first.
    aliases: tuple[str, ...] = ()
    #: The subject forms of the third-person pronouns that the text uses, most frequent first.
    pronouns: tuple[str, ...] = ()

    def __getitem__(self, index: Any) -> Any:
        return self.spans[index]

    def __len__(self) -> int:
        return len(self.spans)

    def __iter__(self) -> Iterator[Span]:
        return iter(self.spans)

    def __repr__(self) -> str:
        return f"Chain({self.id}, {[span.text for span in self.spans]})"


@dataclass(frozen=True, slots=True)
class MentionRecord:
    """One mention. `chain` is None for a predicted mention that nothing else refers to."""

    span: Span
    chain: int | None
    head: Token
    kind: str
    entity_type: str
    #: "new" if it evokes a referent, "old" if it accesses one.
    status: str
    confidence: float
    #: Its most probable antecedent in its chain, if the neural resolver made the link.
    link: Span | None
    #: The best antecedent in each other likely chain, with that chain's probability.
    rivals: list[tuple[Span, float]]
    #: A baseline resolver's explanation of the link.
    reason: str


@dataclass(frozen=True, slots=True)
class Choice:
    span: Span
    chain: int
    antecedent: Span
    observed: str
    #: The form with the highest probability.
    predicted: str
    probs: dict[str, float]
    #: The verb of a zero subject, or the relative pronoun, that is nearer than `antecedent`.
    zero_antecedent: Span | None
    #: The mentions that are nearer than `antecedent`, and together denote the referent.
    group_antecedent: list[Span]
    #: A mention of another referent that a pronoun in this slot could refer to.
    competitor: Span | None
    #: False for a predicate, an apposition or a noun modifier, where no pronoun alternates.
    has_choice: bool

    @property
    def filtered(self) -> str:
        """The prediction after the referential-conflict filter."""
        if self.competitor is None:
            return self.predicted
        return max(("name", "description"), key=self.probs.__getitem__)

    @property
    def activation(self) -> float:
        """The log-odds of a pronoun."""
        return float(compute_log_odds(self.probs["pronoun"]))

    @property
    def grade(self) -> str:
        return GRADES[bisect_right(_GRADE_BOUNDS, self.probs["pronoun"])]


@dataclass(frozen=True, slots=True)
class Agreement:
    span: Span
    chain: int
    antecedent: Span
    #: The observed agreement: whether this pronoun is plural.
    notional: bool
    #: The predicted probability of a plural, computed without the pronoun's number.
    probability: float
    type: str | None


@dataclass(frozen=True, slots=True)
class VerbAgreement:
    """A singular subject with a plural verb."""

    subject: Span
    verb: Token
    type: str


@dataclass(frozen=True, slots=True)
class Group:
    """A plural mention with split antecedents: the latest earlier mention of each member."""

    span: Span
    members: list[Span]


@dataclass(frozen=True, slots=True)
class SpeakerTurn:
    """A turn that the text marks with a label. `span` excludes the label and timestamps."""

    span: Span
    speaker: str
    #: None for a subtitle cue that continues the previous turn.
    label: Span | None


@dataclass(frozen=True, slots=True)
class Unit:
    """An elementary discourse unit. `head` is the index of its head in `doc._.ref_units`."""

    span: Span
    head: int | None
    relation: str


@dataclass(frozen=True, slots=True)
class Explanation:
    """An anaphor's activation, as `base` plus each factor's contribution, all in log-odds."""

    span: Span
    activation: float
    base: float
    contributions: dict[str, float]
    factors: dict[str, str | float]


@dataclass(frozen=True, slots=True)
class Centers:
    """A sentence's forward-looking centers in rank order, and its backward-looking center."""

    sentence: Span
    forward: list[Span]
    backward: Span | None
    transition: str


@dataclass(frozen=True, slots=True)
class Bridge:
    """A new referent that is interpreted through an earlier one."""

    span: Span
    antecedent: Span
    #: "comparison", "part", "set" or "association".
    kind: str
