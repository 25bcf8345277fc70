"""Selects the cases of a study, by review and by filters."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..errors import InputError
from ..prediction.agreement import NOTIONAL, AgreementInstance, VerbInstance
from ..prediction.datasets import Task
from ..prediction.form import FormInstance
from .cases import Case, collect_cases, collect_verb_cases, get_no_choice_reason, require_cases
from .review import Decision, apply_decisions
from .samples import Sample

_MIN_ATTESTING_CONFIDENCE = 0.7
_MIN_PREDICTED_ATTESTATIONS = 2


@dataclass(frozen=True, kw_only=True)
class Criteria:
    """decisions: A review's decisions, by case id.
    min_confidence: The confidence that a predicted link needs, unless it was reviewed.
    choice_only: Drop the slots in which a pronoun and a full phrase do not alternate.
    attested: Keep only the nouns that are attested with a plural pronoun.
    nouns: If not None, keep only these lower-case nouns.
    """

    decisions: Mapping[str, Decision] = field(default_factory=dict)
    min_confidence: float = 0.0
    choice_only: bool = False
    attested: bool = False
    nouns: frozenset[str] | None = None


@dataclass
class Selection:
    samples: list[Sample]
    cases: list[Case]
    #: Singular subjects whose verbs show number. Empty for `Task.CHOICE`.
    verb_cases: list[Case]
    #: The number of cases at each step, in order.
    counts: dict[str, int]


def select_cases(samples: list[Sample], task: Task, criteria: Criteria) -> Selection:
    cases = require_cases(collect_cases(samples, task), task)
    verb_cases = collect_verb_cases(samples) if task is Task.NOTIONAL else []
    counts = {"found": len(cases)}
    cases, outcomes = apply_decisions(cases, criteria.decisions)
    verb_cases, verb_outcomes = apply_decisions(verb_cases, criteria.decisions)
    counts |= {f"review: {outcome}": count for outcome, count in sorted(outcomes.items())}
    counts |= {f"review of verbs: {name}": count for name, count in sorted(verb_outcomes.items())}
    if unmatched_count := len(criteria.decisions) - outcomes.total() - verb_outcomes.total():
        if unmatched_count == len(criteria.decisions):
            location = next(iter(criteria.decisions.values())).location
            raise InputError(
                f"{location}: no reviewed 'case_id' is a case of this corpus and study"
            )
        counts["review: decisions that match no case"] = unmatched_count
    for reason, is_kept in _build_filters(cases, criteria).items():
        kept = list(filter(is_kept, cases))
        counts[f"dropped: {reason}"] = len(cases) - len(kept)
        cases, verb_cases = kept, list(filter(is_kept, verb_cases))
    if not cases:
        steps = ", ".join(f"{name} ({count})" for name, count in counts.items())
        raise ValueError(f"no case is left to study: {steps}")
    return Selection(samples, cases, verb_cases, counts | {"studied": len(cases)})


def _build_filters(cases: list[Case], criteria: Criteria) -> dict[str, Callable[[Case], bool]]:
    filters: dict[str, Callable[[Case], bool]] = {}
    if minimum := criteria.min_confidence:
        filters[f"confidence under {minimum}"] = lambda case: case.confidence >= minimum
    if criteria.choice_only:
        filters["the slot offers no choice"] = _has_choice
    if (nouns := criteria.nouns) is not None:
        filters["the noun is not listed"] = lambda case: _get_noun(case) in nouns
    if criteria.attested:
        attested = find_attested_nouns([case for case in cases if case.confidence >= minimum])
        filters["the noun is not attested"] = lambda case: _get_noun(case) in attested
    return filters


def _has_choice(case: Case) -> bool:
    return not (isinstance(case.instance, FormInstance) and get_no_choice_reason(case.instance))


def _get_noun(case: Case) -> str:
    if isinstance(case.instance, VerbInstance):
        return case.instance.subject.lemma
    return case.instance.antecedent.lemma


def find_attested_nouns(cases: list[Case]) -> set[str]:
    """Return the nouns with a plural pronoun by a given or reviewed link, or by two predicted ones.

    Predicted links count once per chain, since one wrong link misplaces all that follow it.
    """
    attested, predicted_chains = set(), set()
    for case in cases:
        if case.label != NOTIONAL or not isinstance(case.instance, AgreementInstance):
            continue
        if case.decision or not case.sample.document.predicted:
            attested.add(_get_noun(case))
        elif case.confidence >= _MIN_ATTESTING_CONFIDENCE:
            chain = case.instance.anaphor.mention.chain
            predicted_chains.add((_get_noun(case), case.sample.text_hash, chain))
    counts = Counter(noun for noun, *_ in predicted_chains)
    return attested | {n for n, count in counts.items() if count >= _MIN_PREDICTED_ATTESTATIONS}
