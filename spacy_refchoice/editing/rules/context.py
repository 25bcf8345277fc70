"""The `Finding` record, and the settings and scores of one run of the rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from spacy.tokens import Doc

from ..edits import Edit
from .document_index import DocumentIndex
from .features import extract_demonstrative_features, extract_pronoun_features
from .scorer import Weights, compute_score


@dataclass(frozen=True)
class Finding:
    rule: str
    start: int
    end: int
    message: str
    suggestion: str
    #: A fix that is safe to apply without review. Empty if there is none.
    edits: tuple[Edit, ...] = ()
    #: From 0 to 1; the higher, the likelier that an editor acts on the finding.
    score: float = 1.0


class RuleContext(DocumentIndex):
    def __init__(self, doc: Doc, weights: Weights, *, style: str | None, min_score: float) -> None:
        super().__init__(doc)
        self.weights, self.style, self.min_score = weights, style, min_score

    @cached_property
    def unclear_pronouns(self) -> dict[int, float]:
        """The scores of the pronouns that reach `min_score`, by mention index."""
        scores = {
            index: compute_score(self.weights["pronoun"], extract_pronoun_features(self, index))
            for index in self.pronouns
        }
        return {index: score for index, score in scores.items() if score >= self.min_score}

    def score_demonstrative(self, word: int) -> float:
        features = extract_demonstrative_features(self, word)
        return compute_score(self.weights["demonstrative"], features)

    def make_finding(
        self,
        rule: str,
        word: int,
        message: str,
        suggestion: str,
        score: float,
        edits: Iterable[Edit] = (),
    ) -> Finding:
        """Return a finding on one word. `message` continues a sentence that starts with it."""
        start, end = self.words.get_char_offsets(word, word + 1)
        message = f'"{self.words.forms[word]}" {message}'
        return Finding(rule, start, end, message, suggestion, tuple(edits), score)
