"""A reviewer's decisions on cases: reading them, applying them, and comparing two reviewers."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from ..document import Mention, Words
from ..errors import InputError
from ..linguistics.heads import find_phrase_head
from ..linguistics.phrases import Phrase, read_phrase
from ..prediction.agreement import AgreementInstance, VerbInstance, make_agreement_instance
from ..prediction.context import Context
from ..prediction.form import FormInstance, make_form_instance
from .cases import Case
from .samples import Sample
from .tables import TableRow, read_table


class Action(StrEnum):
    KEEP = "keep"
    DROP = "drop"
    RELINK = "relink"


class Decision(NamedTuple):
    action: Action
    #: For `Action.RELINK`, the antecedent's words.
    new_antecedent: str
    location: str


def read_decisions(path: Path) -> dict[str, Decision]:
    """Return the decisions by case id. A row with no decision is skipped."""
    decisions: dict[str, Decision] = {}
    for row in read_table(path, ["case_id", "decision"]):
        if decision := _parse_decision(row):
            earlier = decisions.setdefault(row.cells["case_id"].lower(), decision)
            if earlier[:2] != decision[:2]:
                raise InputError(f"{row.location}: the decision contradicts {earlier.location}")
    return decisions


def _parse_decision(row: TableRow) -> Decision | None:
    value, new_antecedent = row.cells["decision"].lower(), row.cells.get("new_antecedent", "")
    if not value and not new_antecedent:
        return None
    if not row.cells["case_id"]:
        raise InputError(f"{row.location}: 'case_id' is empty")
    if value not in ("", *Action):
        raise InputError(
            f"{row.location}: 'decision' must be keep, drop, relink or empty, not {value!r:.40};"
            " another antecedent goes in 'new_antecedent'"
        )
    if value == Action.DROP and new_antecedent:
        raise InputError(f"{row.location}: a dropped case cannot have a 'new_antecedent'")
    if value == Action.RELINK and not new_antecedent:
        raise InputError(f"{row.location}: relink needs the antecedent's words in 'new_antecedent'")
    action = Action.RELINK if new_antecedent else Action(value)
    return Decision(action, new_antecedent, row.location)


def apply_decisions(
    cases: list[Case], decisions: Mapping[str, Decision]
) -> tuple[list[Case], Counter[str]]:
    """Return the remaining cases, and a count of each outcome. A decision changes only its case."""
    remaining, outcomes = [], Counter[str]()
    for case in cases:
        decision = decisions.get(case.case_id)
        if decision is None:
            remaining.append(case)
        elif decision.action is Action.DROP:
            outcomes["dropped"] += 1
        elif decision.action is Action.KEEP:
            outcomes["kept"] += 1
            remaining.append(replace(case, decision=Action.KEEP.value))
        elif instance := _relink_instance(case, decision):
            outcomes["relinked"] += 1
            remaining.append(
                replace(
                    case,
                    instance=instance,
                    decision=Action.RELINK.value,
                    new_antecedent=decision.new_antecedent,
                )
            )
        else:
            outcomes["dropped: the new antecedent is not a singular noun phrase"] += 1
    return remaining, outcomes


def _relink_instance(case: Case, decision: Decision) -> FormInstance | AgreementInstance | None:
    """Compute the factors again, on a copy of the document that has the reviewer's link."""
    if isinstance(case.instance, VerbInstance):
        raise InputError(f"{decision.location}: a verb can only be kept or dropped")
    anaphor = case.instance.anaphor
    antecedent = _find_antecedent(case.sample, anaphor, decision)
    phrases = _relink_phrases(case.sample.phrases, anaphor, antecedent)
    mentions = [phrase.mention for phrase in phrases]
    context = Context(replace(case.sample.document, mentions=mentions, predicted=False))
    for _, phrase in context.iter_anaphors(phrases):
        if phrase.mention.sort_key == anaphor.mention.sort_key:
            if isinstance(case.instance, FormInstance):
                return make_form_instance(context, case.instance.index, phrase)
            return make_agreement_instance(context, case.instance.index, phrase)
    raise AssertionError("the relinked anaphor has no antecedent")


def _find_antecedent(sample: Sample, anaphor: Phrase, decision: Decision) -> Phrase:
    """Return the mention with the decision's words or their head, or else a new mention."""
    words, parse = sample.document.words, sample.document.parse
    assert parse is not None
    span = _find_words_before(words, decision.new_antecedent, anaphor.mention.start)
    if span is None:
        raise InputError(
            f"{decision.location}: {decision.new_antecedent!r:.60} does not precede the anaphor"
        )
    head = find_phrase_head(parse, *span)
    earlier = [p for p in sample.phrases if p.mention.sort_key < anaphor.mention.sort_key]
    matches = [p for p in earlier if (p.mention.start, p.mention.end) == span]
    typed = read_phrase(words, parse, Mention(*span, *words.get_char_offsets(*span), -1))
    matches += [p for p in earlier if (p.head, p.is_coordination) == (head, typed.is_coordination)]
    return matches[0] if matches else typed


def _find_words_before(words: Words, query: str, limit: int) -> tuple[int, int] | None:
    """Return the last word range before `limit` that spells `query`, ignoring case and spaces."""
    [form] = Words.from_offsets(query, [(0, len(query))]).lower or [""]
    target = "".join(form.split())
    for end in range(limit, 0, -1):
        start, suffix = end, ""
        while start and target.endswith(words.lower[start - 1] + suffix):
            start -= 1
            suffix = words.lower[start] + suffix
            # The export puts an apostrophe before a cell that looks like a formula.
            if target in (suffix, f"'{suffix}"):
                return start, end
    return None


def _relink_phrases(phrases: list[Phrase], anaphor: Phrase, antecedent: Phrase) -> list[Phrase]:
    """Return the phrases with `antecedent` directly before `anaphor` in one chain."""
    chain = antecedent.mention.chain
    unused_chain = max(phrase.mention.chain for phrase in phrases) + 1
    if chain == -1:
        phrases = sorted([*phrases, antecedent], key=lambda phrase: phrase.mention.sort_key)
    first, last = antecedent.mention.sort_key, anaphor.mention.sort_key

    def relink_phrase(phrase: Phrase) -> Phrase:
        mention = phrase.mention
        if phrase is anaphor:
            return replace(phrase, mention=replace(mention, chain=chain, confidence=1.0, link=None))
        if mention.chain == chain and first < mention.sort_key <= last:
            return replace(phrase, mention=replace(mention, chain=unused_chain))
        return phrase

    return list(map(relink_phrase, phrases))


def compare_decisions(
    first: Mapping[str, Decision], second: Mapping[str, Decision]
) -> dict[str, Any]:
    """Return Cohen's kappa over the actions on the cases that both reviewers decided."""
    from .statistics import compute_kappa

    shared_ids = [case_id for case_id in first if case_id in second]
    if not shared_ids:
        raise InputError("no case has a decision in both files")
    first_actions = [first[case_id].action.value for case_id in shared_ids]
    second_actions = [second[case_id].action.value for case_id in shared_ids]
    disagreements = [i for i, a, b in zip(shared_ids, first_actions, second_actions) if a != b]
    kappa = compute_kappa(first_actions, second_actions)
    return {
        "cases": len(shared_ids),
        "decided_in_one_file": len(first.keys() ^ second.keys()),
        "agreement": round(1 - len(disagreements) / len(shared_ids), 4),
        "kappa": kappa and round(kappa.value, 4),
        "interval_95": kappa and [round(kappa.low, 4), round(kappa.high, 4)],
        "disagreements": disagreements,
    }
