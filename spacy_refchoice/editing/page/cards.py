"""The lines of each card, for readers who do not know the models. The first line is the title."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from spacy.tokens import Span

from ...pipeline.records import Agreement, Chain, Choice, Explanation, MentionRecord, VerbAgreement
from ..rules import Finding

_MAX_QUOTE_LENGTH = 48
_MIN_RIVAL_PROBABILITY = 0.15
_MAX_UNEXPECTED_PROBABILITY = 0.3
_MAX_REASON_COUNT = 3
#: In log-odds.
_MIN_CONTRIBUTION = 0.25
_LINK_PHRASES = ((0.9, "Refers"), (0.6, "Probably refers"), (0.0, "May refer"))
_AGREEMENT_TYPES = {
    "collective": "a group, seen as its members",
    "quantity": "a quantity of several",
    "epicene": "a person whose gender is left open",
}
_PRONOUN_ROLES = {"subject": "subject", "s_genitive": "possessive"}
_GROUP_NAMES = {
    "anaphor": "its position in the sentence",
    "antecedent": "the wording of the last mention",
    "chain": "the pattern of the other mentions",
    "competitor": "the other phrases nearby",
    "distance": "the distance to the last mention",
    "pair": "its grammatical link to the last mention",
    "referent": "the kind of thing it refers to",
    "syntax": "the grammar requires one",
    "text": "the style of the text",
}


def is_unexpected(choice: Choice) -> bool:
    """Return whether the written form is improbable. The form "other" has no probability."""
    return choice.probs.get(choice.observed, 1.0) < _MAX_UNEXPECTED_PROBABILITY


class CardWriter:
    def __init__(self, source: str) -> None:
        self.source = source

    def get_text(self, start: int, end: int) -> str:
        text = " ".join(self.source[start:end].split())
        if len(text) <= _MAX_QUOTE_LENGTH:
            return text
        return textwrap.wrap(text, _MAX_QUOTE_LENGTH)[0] + "…"

    def get_span_text(self, span: Span) -> str:
        return self.get_text(span.start_char, span.end_char)

    def quote_span(self, span: Span) -> str:
        return f"“{self.get_span_text(span)}”"

    def describe_mention(self, mention: MentionRecord, chain: Chain, index: int) -> list[str]:
        card = [self.get_span_text(chain.representative), f"Mention {index + 1} of {len(chain)}."]
        if index:
            phrase = next(text for bound, text in _LINK_PHRASES if mention.confidence >= bound)
            card.append(f"{phrase} back to {self.quote_span(mention.link or chain[index - 1])}.")
            rivals = [span for span, p in mention.rivals if p >= _MIN_RIVAL_PROBABILITY]
            if rivals:
                card.append(f"Could also mean {' or '.join(map(self.quote_span, rivals))}.")
        return card

    def describe_choice(self, choice: Choice, explanation: Explanation) -> list[str]:
        title = f"A {choice.predicted} is likeliest"
        if choice.observed == choice.predicted:
            title += ", as written"
        elif choice.observed in choice.probs:
            title += f", not a {choice.observed}"
        probs = sorted(choice.probs.items(), key=lambda item: -item[1])
        chances = ", ".join(f"{form} {prob:.0%}" for form, prob in probs)
        card = [title, f"{chances.capitalize()}.", *_iter_reasons(explanation)]
        if choice.competitor is not None:
            card.append(f"A pronoun could be read as {self.quote_span(choice.competitor)}.")
        return card

    def describe_agreement(self, record: Agreement) -> list[str]:
        if record.notional:
            card = self._describe_plural(record.span.text, record.antecedent, record.type)
        else:
            antecedent = self.quote_span(record.antecedent)
            card = ["Strict agreement", f"“{record.span.text}” is singular, like {antecedent}."]
        return [*card, f"The chance of a plural pronoun here is {record.probability:.0%}."]

    def describe_verb_agreement(self, record: VerbAgreement) -> list[str]:
        return self._describe_plural(record.verb.text, record.subject, record.type)

    def describe_finding(self, finding: Finding) -> list[str]:
        message, suggestion = (
            f"{text[:1].upper()}{text[1:]}." for text in (finding.message, finding.suggestion)
        )
        return [finding.rule.replace("-", " ").capitalize(), message, suggestion]

    def _describe_plural(self, word: str, singular: Span, agreement_type: str | None) -> list[str]:
        meaning = _AGREEMENT_TYPES.get(agreement_type or "")
        contrast = f"“{word}” is plural, but {self.quote_span(singular)} is singular"
        return ["Notional agreement", f"{contrast}: {meaning}." if meaning else f"{contrast}."]


def _iter_reasons(explanation: Explanation) -> Iterator[str]:
    """Yield the factor groups with the largest contributions, those for a pronoun first."""
    totals: dict[str, float] = defaultdict(float)
    for group, contribution in explanation.contributions.items():
        # Both of these groups describe the latest earlier mention.
        totals["antecedent" if group == "previous" else group] += contribution
    groups = sorted(_GROUP_NAMES, key=lambda group: -abs(totals[group]))[:_MAX_REASON_COUNT]
    for sign, label in ((1, "For a pronoun"), (-1, "Against a pronoun")):
        if reasons := [
            _describe_group(group, explanation.factors, favors_pronoun=sign > 0)
            for group in groups
            if sign * totals[group] >= _MIN_CONTRIBUTION
        ]:
            yield f"{label}: {'; '.join(reasons)}."


def _describe_group(group: str, factors: Mapping[str, Any], *, favors_pronoun: bool) -> str:
    """Return a factor's value if it accounts for the direction, and otherwise the group's name."""
    sentence_count = round(factors["distance_sentences"])
    match group, favors_pronoun:
        case "distance", True if sentence_count <= 1:
            return f"the last mention is in {'the previous' if sentence_count else 'this'} sentence"
        case "distance", False if sentence_count > 1:
            return f"the last mention is {sentence_count} sentences back"
        case "distance", False if factors["distance_paragraphs"]:
            return "the last mention is in an earlier paragraph"
        case "anaphor", True if factors["anaphor_role"] in _PRONOUN_ROLES:
            return f"it is a {_PRONOUN_ROLES[factors['anaphor_role']]}"
        case "anaphor", False if factors["anaphor_phrase_type"] == "prepositional":
            return "it follows a preposition"
        case "antecedent", True if factors["antecedent_role"] == "subject":
            return "the last mention is a subject"
        case "competitor", True if not factors["competitor_count"]:
            return "nothing in between takes the same pronoun"
        case "competitor", False if factors["competitor_count"]:
            return "another phrase takes the same pronoun"
        case "referent", True if factors["referent_animacy"] == "animate":
            return "it refers to a person or animal"
    return _GROUP_NAMES[group]
