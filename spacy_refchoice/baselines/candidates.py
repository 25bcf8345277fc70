"""Candidate selection, agreement and binding filters, and linking for the classic resolvers."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

from ..coref.mention_features import argsort_spans
from ..document import Document, Mention
from ..encoder.inference import EncoderOutput
from ..linguistics.binding import find_local_subject, violates_binding
from ..linguistics.phrases import Form, Phrase, read_phrase
from ..linguistics.referents import COMPATIBLE, get_agreement_class
from ..linguistics.slots import Role
from ..linguistics.zero_anaphora import find_understood_subject

#: The size of the antecedent search window, in sentences and in mentions.
MAX_SENTENCE_DISTANCE = 4
MAX_CANDIDATES = 60
_ROLE_RANKS = {Role.SUBJECT: 0, Role.DIRECT_OBJECT: 1, Role.INDIRECT_OBJECT: 2, Role.OBLIQUE: 3}
_ARTICLES = frozenset("the a an this that these those 's '".split())


class CandidateSet:
    """A document's mentions. Each is a singleton until `link_mention` is called for it."""

    def __init__(self, document: Document, mentions: list[Mention]) -> None:
        assert document.parse is not None
        self.document, self.words, self.parse = document, document.words, document.parse
        self.phrases = [read_phrase(self.words, self.parse, mention) for mention in mentions]
        self.sentences = [self.parse.sentences[mention.start] for mention in mentions]
        self.agreement = [self._get_agreement_class(phrase) for phrase in self.phrases]
        #: Each mention's words, without articles.
        self.content_words = [
            tuple(w for w in self.words.lower[m.start : m.end] if w not in _ARTICLES)
            for m in mentions
        ]

    @classmethod
    def from_encoder_output(
        cls, document: Document, encoder_output: EncoderOutput
    ) -> "CandidateSet":
        """Use the encoder's mentions, so that all resolvers are compared on the same input."""
        spans = encoder_output.mention_spans[encoder_output.mention_probs > 0.5]
        anchors = {
            (start, last + 1): anchor
            for anchor, start, last in spans[argsort_spans(spans)].tolist()
        }
        mentions = [
            Mention(
                *span,
                *document.words.get_char_offsets(*span),
                i,
                encoder_output.entity_types[anchor],
            )
            for i, (span, anchor) in enumerate(anchors.items())
        ]
        return cls(document, mentions)

    def _get_agreement_class(self, phrase: Phrase) -> str:
        if phrase.person != 3:
            return phrase.lemma
        return get_agreement_class([phrase], self.words)

    @property
    def mentions(self) -> list[Mention]:
        return [phrase.mention for phrase in self.phrases]

    def get_chain_id(self, i: int) -> int:
        return self.phrases[i].mention.chain

    def get_text(self, i: int) -> str:
        mention = self.phrases[i].mention
        return " ".join(self.words.text[mention.start_char : mention.end_char].split())

    def link_mention(
        self, anaphor: int, antecedent: int, reason: str, confidence: float = 1.0
    ) -> None:
        mention = self.phrases[anaphor].mention
        mention.chain, mention.confidence = self.get_chain_id(antecedent), round(confidence, 4)
        mention.reason = f'"{self.get_text(antecedent)}": {reason}'

    def group_by_sentence(self) -> Iterator[list[int]]:
        return (
            list(mention_indices)
            for _, mention_indices in groupby(range(len(self.phrases)), self.sentences.__getitem__)
        )

    def is_pronoun(self, i: int) -> bool:
        """Return whether mention `i` is a non-expletive third-person pronoun."""
        phrase = self.phrases[i]
        return (
            bool(phrase.pronoun) and phrase.person == 3 and self.parse.deps[phrase.head] != "expl"
        )

    def get_role_rank(self, i: int) -> int:
        """Return the rank of the grammatical role: 0 for a subject, higher if less prominent."""
        return _ROLE_RANKS.get(self.phrases[i].slot.role, len(_ROLE_RANKS))

    def agrees_with(self, anaphor: int, antecedent: int) -> bool:
        agreement_class = self.agreement[anaphor]
        return self.agreement[antecedent] in COMPATIBLE.get(agreement_class, (agreement_class,))

    def can_bind(self, anaphor: int, antecedent: int) -> bool:
        """Apply binding: only a reflexive corefers with its local subject, and it must."""
        phrase, other = self.phrases[anaphor], self.phrases[antecedent]
        if other.mention.end > phrase.mention.start and phrase.slot.governor == other.head:
            return False
        subject = find_local_subject(self.parse, phrase)
        if phrase.slot.role is Role.OBLIQUE and phrase.slot.preposition in ("with", "to", "for"):
            subject = find_understood_subject(self.parse, phrase.slot.governor)
        if phrase.is_reflexive:
            return subject in (None, other.head)
        return not violates_binding(phrase, subject, (other.head,))

    def get_recent_mentions(self, i: int, max_distance: int = MAX_SENTENCE_DISTANCE) -> range:
        """Return the indices of the mentions in the window before `i`, nearest first."""
        first = bisect_left(self.sentences, self.sentences[i] - max_distance)
        return range(i - 1, max(first, i - MAX_CANDIDATES) - 1, -1)

    def get_candidates(self, pronoun: int, max_distance: int = MAX_SENTENCE_DISTANCE) -> list[int]:
        """Return the indices of the noun phrases that pass both filters, nearest first."""
        start = self.phrases[pronoun].mention.start
        return [
            i
            for i in self.get_recent_mentions(pronoun, max_distance)
            if self.phrases[i].subtype != "clause" and self.phrases[i].head < start
            if self.agrees_with(pronoun, i) and self.can_bind(pronoun, i)
        ]

    def link_string_matches(self) -> None:
        """Link names and definite descriptions by exact string match."""
        latest: dict[tuple[str, ...], int] = {}
        for i, phrase in enumerate(self.phrases):
            if phrase.kind in (Form.NAME, Form.DESCRIPTION):
                if phrase.form is not Form.OTHER and self.content_words[i] in latest:
                    self.link_mention(i, latest[self.content_words[i]], "the same words")
                latest[self.content_words[i]] = i
