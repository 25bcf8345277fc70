"""A linter for referring expressions, tuned for precision over recall."""

from collections.abc import Callable, Collection, Iterator

from spacy.tokens import Doc

from ...document.validation import parse_variety
from ..suppression import find_suppressed_ranges
from .context import Finding, RuleContext
from .demonstratives import find_vague_demonstratives, find_vague_relatives
from .names import find_repeated_names
from .number import find_number_mismatches, find_number_switches, find_plural_collectives
from .pronouns import (
    find_ambiguous_pronouns,
    find_distant_pronouns,
    find_missing_antecedents,
    find_vague_pronouns,
)
from .scorer import load_weights

#: A span keeps its finding with the highest score; of equal ones, that of the earlier rule.
RULES: dict[str, Callable[[RuleContext], Iterator[Finding]]] = {
    "number-switch": find_number_switches,
    "plural-collective": find_plural_collectives,
    "number-mismatch": find_number_mismatches,
    "ambiguous-pronoun": find_ambiguous_pronouns,
    "distant-pronoun": find_distant_pronouns,
    "missing-antecedent": find_missing_antecedents,
    "vague-pronoun": find_vague_pronouns,
    "vague-demonstrative": find_vague_demonstratives,
    "vague-which": find_vague_relatives,
    "repeated-name": find_repeated_names,
}
#: The rules that run unless `rules` is given.
DEFAULT_RULES = tuple(RULES)
MIN_SCORE = 0.5


def validate_rules(rules: Collection[str]) -> None:
    if unknown := sorted(set(rules) - RULES.keys()):
        raise ValueError(f"unknown rule {unknown[0]!r}; the rules are {', '.join(RULES)}")


def check(
    doc: Doc,
    *,
    rules: Collection[str] = DEFAULT_RULES,
    style: str | None = None,
    min_score: float = MIN_SCORE,
) -> list[Finding]:
    """Return the findings in an annotated Doc, in text order.

    style: "american" requires "it" for a company or team. None and "british" allow "it" or
        "they", if the text uses only one of them.
    min_score: From 0 to 1. Findings with a lower `score` are omitted.
    """
    validate_rules(rules)
    if not 0 <= min_score <= 1:
        raise ValueError(f"min_score must be from 0 to 1, not {min_score!r}")
    context = RuleContext(doc, load_weights(), style=parse_variety(style), min_score=min_score)
    suppressed = find_suppressed_ranges(doc, RULES)
    return [
        finding
        for finding in run_rules(context, rules)
        if not any(finding.start in offsets for offsets in suppressed[finding.rule])
    ]


def run_rules(context: RuleContext, rules: Collection[str]) -> list[Finding]:
    findings: dict[tuple[int, int], Finding] = {}
    for finding in (f for name, rule in RULES.items() if name in rules for f in rule(context)):
        span = finding.start, finding.end
        if finding.score >= context.min_score and (
            span not in findings or finding.score > findings[span].score
        ):
            findings[span] = finding
    return [finding for _, finding in sorted(findings.items())]
