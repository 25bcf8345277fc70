"""The candidate mentions of a document, each with the network's antecedent probabilities."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ..document import Document, Mention, Parse, Words
from ..encoder.inference import EncoderOutput
from ..linguistics.phrases import Form, Phrase, read_phrase
from .antecedent_ranking import rank_antecedents
from .mention_features import argsort_spans, compute_mention_features

#: The index of an earlier candidate, and the probability that it is the antecedent.
Link = tuple[int, float]
Span = tuple[int, int]


@dataclass(slots=True)
class Candidate:
    phrase: Phrase
    #: The probability that the span is a mention.
    probability: float
    new_chain_probability: float = 1.0
    links: list[Link] = field(default_factory=list)


def build_candidates(
    document: Document, encoder_output: EncoderOutput, min_probability: float
) -> list[Candidate]:
    """Return one candidate per span, in text order. `mention.chain` is the candidate's index.

    min_probability: Less probable links are omitted.
    """
    words, parse = document.words, encoder_output.parse
    order = _select_spans(document, encoder_output.mention_spans)
    rows = encoder_output.mention_spans[order]
    features = compute_mention_features(document, parse.sentences, rows)
    ranked = rank_antecedents(encoder_output, order, features, min_probability)
    probabilities = encoder_output.mention_probs[order].tolist()
    candidates: dict[Span, Candidate] = {}
    spans = []
    for (anchor, start, last), probability, ranking in zip(rows.tolist(), probabilities, ranked):
        spans.append(span := (start, last + 1))
        # Two anchor words may propose the same span.
        if span not in candidates:
            phrase = _make_phrase(words, parse, span, encoder_output.entity_types[anchor])
            candidates[span] = Candidate(phrase, probability, *ranking)
    _add_rule_candidates(document, parse, candidates)
    indices = {span: i for i, span in enumerate(sorted(candidates, key=lambda s: (s[0], -s[1])))}
    row_indices = [indices[span] for span in spans]
    for span, index in indices.items():
        candidate = candidates[span]
        candidate.phrase.mention.chain = index
        candidate.links = [(row_indices[row], p) for row, p in candidate.links]
    return [candidates[span] for span in indices]


def _make_phrase(words: Words, parse: Parse, span: Span, entity_type: str = "person") -> Phrase:
    return read_phrase(words, parse, Mention(*span, *words.get_char_offsets(*span), 0, entity_type))


def _add_rule_candidates(
    document: Document, parse: Parse, candidates: dict[Span, Candidate]
) -> None:
    """Add the mentions that only name matching links: pairs of names, and speaker names."""
    words = document.words
    names = [c.phrase for c in candidates.values() if c.phrase.kind is Form.NAME]
    for span in _iter_name_pairs(words, names):
        if span not in candidates:
            phrase = replace(_make_phrase(words, parse, span), plural=True, is_coordination=True)
            candidates[span] = Candidate(phrase, 0.0)
    for span in _iter_speaker_names(document):
        phrase = _make_phrase(words, parse, span)
        phrase.kind, phrase.pronoun, phrase.plural = Form.NAME, None, False
        candidates[span] = Candidate(phrase, 1.0)


def _select_spans(document: Document, spans: np.ndarray) -> np.ndarray:
    """Return the row indices in text order, without the spans in turn markup except labels."""
    order = argsort_spans(spans)
    if not document.turns:
        return order
    is_markup = np.zeros(len(document.words), dtype=bool)
    for turn in document.turns:
        is_markup[turn.start : turn.body.start] = True
    # The tokenizer joins a closing voice tag to the preceding word.
    is_markup |= [form.endswith("</v") for form in document.words.forms]
    markup_counts = np.concatenate([[0], is_markup.cumsum()])
    labels = {(turn.label.start, turn.label.stop) for turn in document.turns}
    is_selected = [
        markup_counts[start] == markup_counts[last + 1] or (start, last + 1) in labels
        for _, start, last in spans[order].tolist()
    ]
    return order[np.array(is_selected, dtype=bool)]


def _iter_speaker_names(document: Document) -> Iterator[Span]:
    """Yield the turn labels, and the user names with which chat messages address a speaker."""
    lower = document.words.lower
    labels = {lower[turn.label.start] for turn in document.turns if len(turn.label) == 1}
    for turn in document.turns:
        if turn.label:
            yield turn.label.start, turn.label.stop
        for word in turn.body[:1]:
            is_marked = lower[word][0] == "@" or lower[word + 1 : word + 2] in ([":"], [","])
            if is_marked and len(lower[word]) > 1 and lower[word].lstrip("@") in labels:
                yield word, word + 1


def _iter_name_pairs(words: Words, names: list[Phrase]) -> Iterator[Span]:
    """Yield the span of each "Ann and Bo" that is not the end of a longer list."""
    lower = words.lower
    mentions = [name.mention for name in names if not name.is_coordination]
    ends = {mention.end for mention in mentions}
    for first, second in pairwise(mentions):
        is_pair = second.start == first.end + 1 and lower[first.end] == "and"
        is_in_list = first.start - 1 in ends and lower[first.start - 1] == ","
        if is_pair and not is_in_list and first.entity_type == second.entity_type == "person":
            yield first.start, second.end - (lower[second.end - 1] == "'s")
