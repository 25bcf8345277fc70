"""`check` against the ratings and writers' edits, with the scorer fitted out of fold."""

import re
from collections import Counter

from pandas import DataFrame
from sklearn.model_selection import GroupKFold

from spacy_refchoice.editing.rules import DEFAULT_RULES, Finding, RuleContext, run_rules
from spacy_refchoice.pipeline.doc_reader import get_source_text

from ..training.clarity import MAX_RATING, Passage, extract_instances, fit_weights

_FOLD_COUNT = 5
_MIN_SCORES = (0.3, 0.4, 0.5, 0.6)
_PRONOUN = re.compile(r"\b(?:he|hers?|him|his|its?|she|their|them|they)\b", re.IGNORECASE)
Result = tuple[Passage, list[Finding]]


def build_check_tables(passages: list[Passage]) -> dict[str, DataFrame]:
    results = check_out_of_fold(passages)
    edited = [result for result in results if result[0].edit_kind]
    rated = [result for result in results if not result[0].edit_kind]
    return {
        "check_edits": DataFrame([_measure_edits(edited, score) for score in _MIN_SCORES]),
        "check_ratings": DataFrame([_measure_ratings(rated, score) for score in _MIN_SCORES]),
    }


def check_out_of_fold(passages: list[Passage]) -> list[Result]:
    instances, results = list(extract_instances(passages)), []
    files = [passage.file for passage in passages]
    for _, test_indices in GroupKFold(_FOLD_COUNT).split(files, groups=files):
        test_files = {files[index] for index in test_indices}
        weights = fit_weights([i for i in instances if i.passage.file not in test_files])
        for passage in (passages[index] for index in test_indices):
            context = RuleContext(passage.doc, weights, style=None, min_score=min(_MIN_SCORES))
            results.append((passage, run_rules(context, DEFAULT_RULES)))
    return results


def _measure_edits(results: list[Result], min_score: float) -> dict[str, float]:
    totals, reported = Counter[str](), Counter[str]()
    for passage, findings in results:
        text = get_source_text(passage.doc)
        starts = {finding.start for finding in findings if finding.score >= min_score}
        other_pronouns = {match.start() for match in _PRONOUN.finditer(text)} - {*passage.ratings}
        totals.update({passage.edit_kind: 1}, pronouns=len(other_pronouns), words=len(text.split()))
        reported.update(
            {passage.edit_kind: len(starts & {*passage.ratings})},
            pronouns=len(starts & other_pronouns),
            words=len(starts - {*passage.ratings}),
        )
    rates = {name: reported[name] / total for name, total in totals.items()}
    return {
        "min_score": min_score,
        "edited pronouns found, %": 100 * rates["pronoun_to_np"],
        "other pronouns reported, %": 100 * rates["pronouns"],
        "edited demonstratives found, %": 100 * rates["bare_demonstrative"],
        "other findings per 1,000 words": 1000 * rates["words"],
    }


def _measure_ratings(results: list[Result], min_score: float) -> dict[str, float]:
    totals = Counter(rating for passage, _ in results for rating in passage.ratings.values())
    reported = Counter(
        passage.ratings[finding.start]
        for passage, findings in results
        for finding in findings
        if finding.score >= min_score and finding.start in passage.ratings
    )
    return {
        "min_score": min_score,
        **{f"findings rated {rating}": reported[rating] for rating in sorted(totals)},
        f"words rated {MAX_RATING} found, %": 100 * reported[MAX_RATING] / totals[MAX_RATING],
    }
