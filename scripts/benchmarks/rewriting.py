"""Scores `resolve` and `naturalize` against gold chains."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from pandas import DataFrame
from sklearn.linear_model import LogisticRegression
from spacy.language import Language
from spacy.tokens import Doc

from spacy_refchoice.editing.anaphors import ResolveOptions
from spacy_refchoice.editing.confidence import CALIBRATION, get_anaphor_type
from spacy_refchoice.editing.edits import EditContext
from spacy_refchoice.editing.naturalize import naturalize
from spacy_refchoice.editing.resolve import apply_substitutions
from spacy_refchoice.editing.substitutions import Substitution, find_substitutions
from spacy_refchoice.linguistics.heads import find_phrase_head
from spacy_refchoice.linguistics.phrases import Form, Phrase
from spacy_refchoice.math_utils import compute_log_odds
from spacy_refchoice.pipeline.doc_writer import set_chains

ContextPair = tuple[EditContext, EditContext]
_OPTIONS = ResolveOptions(descriptions=True)
_CALIBRATION_BINS = 10


class GoldChains:
    """Matches predicted phrases to gold mentions by their heads in the gold parse."""

    def __init__(self, gold: EditContext) -> None:
        self.gold = gold
        self._chains_by_head: dict[int, set[int]] = defaultdict(set)
        for phrase in gold.phrases:
            self._chains_by_head[phrase.head].add(phrase.mention.chain)

    def get_chains(self, phrase: Phrase) -> set[int]:
        span = self.gold.words.get_word_range(phrase.mention.start_char, phrase.mention.end_char)
        return self._chains_by_head[find_phrase_head(self.gold.parse, span.start, span.stop)]

    def is_correct(self, substitution: Substitution) -> bool:
        """A group is correct if the gold chain has split antecedents with the same members."""
        anaphor, replacement, _ = substitution
        chains, sources = self.get_chains(anaphor), replacement.members
        if not sources:
            return bool(chains & self.get_chains(replacement.source))
        groups = (set(self.gold.document.groups.get(chain, ())) for chain in chains)
        return any(
            len(members) == len(sources) and all(members & self.get_chains(s) for s in sources)
            for members in groups
        )


def annotate_doc_pairs(nlp: Language, docs: Iterable[Doc]) -> list[tuple[Doc, Doc]]:
    """Annotate each of `docs` twice: with its gold chains, and from its text alone."""
    return [(nlp(doc), nlp(doc.text)) for doc in docs]


def build_rewrite_table(pairs: Sequence[ContextPair], nlp: Language) -> DataFrame:
    gold_contexts = [gold for gold, _ in pairs]
    scores = compute_resolve_scores(pairs) | compute_naturalize_scores(gold_contexts, nlp)
    return DataFrame({"measure": scores.keys(), "%": [100 * value for value in scores.values()]})


def compute_resolve_scores(
    pairs: Iterable[ContextPair], options: ResolveOptions = _OPTIONS
) -> dict[str, float]:
    """pairs: Each text with its gold chains, and with its predicted chains."""
    counts, confidences, outcomes = Counter[str](), [], []
    for gold, predicted in pairs:
        gold_chains = GoldChains(gold)
        expected = {
            phrase.mention.start_char
            for chain in gold.chains.values()
            for i, phrase in enumerate(chain)
            if phrase.pronoun and phrase.person == 3
            if any(earlier.kind in (Form.NAME, Form.DESCRIPTION) for earlier in chain[:i])
        }
        counts["expected"] += len(expected)
        for substitution in find_substitutions(predicted, options):
            anaphor, _, edits = substitution
            is_correct = gold_chains.is_correct(substitution)
            kind = "pronoun" if anaphor.pronoun else "description"
            counts[kind] += 1
            counts[f"correct {kind}"] += is_correct
            counts["covered"] += kind == "pronoun" and anaphor.mention.start_char in expected
            confidences.append(edits[0].confidence or 0.0)
            outcomes.append(is_correct)
    ratios = {
        "replaced pronouns with the right referent": ("correct pronoun", "pronoun"),
        "pronouns replaced, of those with a full antecedent": ("covered", "expected"),
        "replaced descriptions with the right referent": ("correct description", "description"),
    }
    scores = {
        f"resolve: {name} (n={counts[total]})": counts[part] / max(counts[total], 1)
        for name, (part, total) in ratios.items()
    }
    return scores | {"resolve: calibration error": compute_calibration_error(confidences, outcomes)}


def compute_calibration_error(confidences: Sequence[float], outcomes: Sequence[bool]) -> float:
    """Return the expected calibration error over bins of equal width."""
    bins = (np.array(confidences) * _CALIBRATION_BINS).astype(int)
    errors = np.bincount(bins, weights=np.subtract(confidences, outcomes))
    return float(np.abs(errors).sum() / max(len(bins), 1))


def fit_calibration(pairs: Iterable[ContextPair]) -> dict[str, tuple[float, float]]:
    """Return the value of `CALIBRATION` that fits `pairs`."""
    examples = defaultdict(list)
    for gold, predicted in pairs:
        gold_chains = GoldChains(gold)
        for item in find_substitutions(predicted, replace(_OPTIONS, min_confidence=0)):
            if not item.replacement.members:
                kind = get_anaphor_type(item.anaphor)
                slope, intercept = CALIBRATION[kind]
                path_log_odds = (
                    compute_log_odds(item.edits[0].confidence or 0) - intercept
                ) / slope
                examples[kind].append(([path_log_odds], gold_chains.is_correct(item)))
    models = {kind: LogisticRegression().fit(*zip(*rows)) for kind, rows in examples.items()}
    return {
        kind: (round(model.coef_.item(), 2), round(model.intercept_.item(), 2))
        for kind, model in models.items()
    }


def compute_naturalize_scores(gold_contexts: list[EditContext], nlp: Language) -> dict[str, float]:
    """Expand the pronouns from gold chains, and count those that `naturalize` restores."""
    counts = Counter[str]()
    for gold in gold_contexts:
        expanded = find_substitutions(gold, ResolveOptions())
        repetitive = apply_substitutions(gold.text, expanded)
        pronouns = {item.replacement.words: item.anaphor.lemma for item in expanded}
        ranges = {
            id(p): repetitive.map_to_rewritten(p.mention.start_char, p.mention.end_char)
            for p in gold.phrases
        }
        pronoun_starts = {ranges[id(item.anaphor)][0] for item in expanded}
        full_starts = {
            ranges[id(phrase)][0]
            for chain in gold.chains.values()
            for phrase in chain[1:]
            if phrase.form in (Form.NAME, Form.DESCRIPTION)
        }
        starts_by_kind = {
            "pronouns restored": pronoun_starts,
            "full anaphors made pronouns": full_starts - pronoun_starts,
        }
        gold_doc = nlp.make_doc(repetitive.text)
        set_chains(gold_doc, [[ranges[id(p)] for p in chain] for chain in gold.chains.values()])
        for source, doc in (("gold", gold_doc), ("predicted", nlp.make_doc(repetitive.text))):
            starts = {edit.start for edit in naturalize(nlp(doc), pronouns=pronouns, nlp=nlp).edits}
            for name, offsets in starts_by_kind.items():
                counts[f"natural, {source} chains: {name}"] += len(starts & offsets)
        counts.update({name: len(offsets) for name, offsets in starts_by_kind.items()})
    return {
        name: count / max(counts[name.partition(": ")[2]], 1)
        for name, count in counts.items()
        if name.startswith("natural")
    }
