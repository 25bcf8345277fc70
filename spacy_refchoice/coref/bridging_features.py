"""Selects the candidate antecedents of bridging anaphors, and extracts their features."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from spacy.lang.en.stop_words import STOP_WORDS

from ..classifiers.vectorizer import FactorValues
from ..document import Document
from ..linguistics.lexicon import get_noun_class, load_table
from ..linguistics.phrases import Phrase
from .link_scoring import Candidates

_RECENT_CHAIN_COUNT = 14
_HEAD_MATCH_COUNT = 2
_FREQUENT_CHAIN_COUNT = 3
_STEM_LENGTH = 5
_COMPARATIVES = frozenset(
    "other another others different similar more else such same additional further next"
    " previous".split()
)
_QUANTIFIERS = frozenset(
    "one ones some many most each all both few several any none either neither first second"
    " third last rest half those".split()
)
_LIST_MARKERS = frozenset(": , ( such like including and or".split())


def classify_cue(document: Document, phrase: Phrase) -> str:
    """Return the class of the word in `phrase` that implies a set, or "none"."""
    assert document.parse is not None
    start, lower = phrase.mention.start, document.words.lower
    if not _COMPARATIVES.isdisjoint(lower[start : min(phrase.head + 2, phrase.mention.end)]):
        return "comparative"
    if not _QUANTIFIERS.isdisjoint(lower[start : phrase.head + 1]):
        return "quantifier"
    tags = document.parse.tags[start : phrase.head + 1]
    return next((tag for tag in tags if tag in ("CD", "JJR", "JJS")), "none")


def is_part_of(lemma: str, whole_lemmas: set[str]) -> bool:
    return not whole_lemmas.isdisjoint(load_table("noun_wholes").get(lemma, ()))


@dataclass(slots=True)
class _ChainState:
    """A chain up to the current mention."""

    #: The indices of its latest mention, and of its latest one that is no pronoun (if any).
    latest: int
    latest_full: int
    size: int = 0
    lemmas: set[str] = field(default_factory=set)


class BridgingFeatureExtractor:
    def __init__(self, document: Document, phrases: list[Phrase]) -> None:
        assert document.parse is not None
        self.document, self.words, self.parse = document, document.words, document.parse
        self.phrases = phrases
        self._total_sizes = Counter(phrase.mention.chain for phrase in phrases)
        stems = [word[:_STEM_LENGTH] for word in self.words.lower]
        self._first_occurrences = {stem: i for i, stem in reversed(list(enumerate(stems)))}
        is_content = [word.isalpha() and word not in STOP_WORDS for word in self.words.lower]
        self._stems = [
            {stems[i] for i in range(p.mention.start, p.mention.end) if is_content[i]}
            for p in phrases
        ]
        self._depths, self._nested_counts = _count_nesting(phrases)

    def iter_candidates(self) -> Iterator[Candidates]:
        """Yield each chain-initial noun phrase with the recent, matching and frequent chains."""
        chains: dict[int, _ChainState] = {}  # Ordered by latest mention.
        by_lemma: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_HEAD_MATCH_COUNT))
        frequent: list[int] = []
        for index, phrase in enumerate(self.phrases):
            chain, matches = phrase.mention.chain, by_lemma[phrase.lemma]
            if chain not in chains and not phrase.pronoun and phrase.subtype != "clause":
                recent = islice(reversed(chains), _RECENT_CHAIN_COUNT)
                states = [
                    chains[c] for c in dict.fromkeys([*recent, *reversed(matches), *frequent])
                ]
                if rows := self._extract_rows(index, states):
                    yield index, rows
            state = chains[chain] = chains.pop(chain, _ChainState(index, index))
            state.latest, state.size = index, state.size + 1
            if not phrase.pronoun:
                state.latest_full = index
                state.lemmas.add(phrase.lemma)
                matches.extend({chain} - {*matches})
            frequent = sorted({*frequent, chain}, key=lambda c: (-chains[c].size, c))
            del frequent[_FREQUENT_CHAIN_COUNT:]

    def _extract_rows(self, index: int, states: list[_ChainState]) -> dict[int, FactorValues]:
        anaphor = self.phrases[index]
        states = [s for s in states if self.phrases[s.latest].mention.end <= anaphor.mention.start]
        types = [self.phrases[state.latest].mention.entity_type for state in states]
        is_match = [anaphor.lemma in state.lemmas for state in states]
        shared = self._extract_anaphor_features(index) | {
            "head_match_count": sum(is_match),
            "type_match_count": types.count(anaphor.mention.entity_type),
        }
        return {
            state.latest: shared
            | self._extract_antecedent_features(state)
            | self._extract_pair_features(index, state)
            | {
                "rank": rank,
                "rank_in_type": types[:rank].count(types[rank]),
                "rank_in_head_matches": sum(is_match[:rank]) if is_match[rank] else -1,
            }
            for rank, state in enumerate(states)
        }

    def _get_function_word(self, word: int) -> str:
        form = self.words.lower[word]
        return form if form in STOP_WORDS or not form.isalnum() else ""

    def _extract_anaphor_features(self, index: int) -> FactorValues:
        phrase, lower, parse = self.phrases[index], self.words.lower, self.parse
        mention, sentence = phrase.mention, parse.sentences[phrase.head]
        return {
            "anaphor_subtype": phrase.subtype,
            "anaphor_cue": classify_cue(self.document, phrase),
            "anaphor_first_word": self._get_function_word(mention.start),
            "anaphor_previous_word": self._get_function_word(max(mention.start - 1, 0)),
            "anaphor_entity_type": mention.entity_type,
            "anaphor_lemma": phrase.lemma,
            "anaphor_tag": parse.tags[phrase.head],
            "anaphor_noun_class": get_noun_class(phrase.lemma),
            "anaphor_function": phrase.slot.function,
            "anaphor_is_conjunct": phrase.slot.is_conjunct,
            "anaphor_is_part": phrase.lemma in load_table("noun_wholes"),
            "anaphor_words_before_head": phrase.head - mention.start,
            "anaphor_words_after_head": mention.end - phrase.head - 1,
            "anaphor_has_of": "of" in lower[phrase.head + 1 : min(phrase.head + 2, mention.end)],
            "anaphor_head_is_new": self._first_occurrences[lower[phrase.head][:_STEM_LENGTH]]
            >= mention.start,
            "anaphor_sentence": sentence,
            "anaphor_offset": mention.start - parse.sentence_bounds[sentence - 1],
            "anaphor_chain_size": self._total_sizes[mention.chain],
            "anaphor_depth": self._depths[index],
            "anaphor_nested_count": self._nested_counts[index],
        }

    def _extract_antecedent_features(self, state: _ChainState) -> FactorValues:
        latest, full = self.phrases[state.latest], self.phrases[state.latest_full]
        next_word = self.words.lower[latest.mention.end]
        return {
            "antecedent_subtype": full.subtype,
            "antecedent_first_word": self._get_function_word(full.mention.start),
            "antecedent_next_word": next_word if next_word in _LIST_MARKERS else "",
            "antecedent_entity_type": latest.mention.entity_type,
            "antecedent_tag": self.parse.tags[full.head],
            "antecedent_noun_class": get_noun_class(full.lemma),
            "antecedent_function": latest.slot.function,
            "antecedent_person": latest.person if latest.pronoun else 0,
            "antecedent_is_plural": latest.plural,
            "antecedent_is_conjunct": latest.slot.is_conjunct,
            "antecedent_has_numeral": "CD" in self.parse.tags[full.mention.start : full.head + 1],
            "antecedent_length": full.mention.end - full.mention.start,
            "antecedent_size": state.size,
            "antecedent_chain_size": self._total_sizes[latest.mention.chain],
            "antecedent_depth": self._depths[state.latest],
        }

    def _extract_pair_features(self, index: int, state: _ChainState) -> FactorValues:
        anaphor, latest, full = (self.phrases[i] for i in (index, state.latest, state.latest_full))
        stems, antecedent_stems = self._stems[index], self._stems[state.latest_full]
        sentences, paragraphs = self.parse.sentences, self.words.paragraphs
        return {
            "pair_sentences": sentences[anaphor.head] - sentences[latest.head],
            "pair_paragraphs": paragraphs[anaphor.head] - paragraphs[latest.head],
            "pair_words": anaphor.mention.start - latest.mention.end,
            "pair_agreement": f"{anaphor.plural} {latest.plural} {anaphor.lemma in state.lemmas}",
            "pair_same_type": anaphor.mention.entity_type == latest.mention.entity_type,
            "pair_same_class": get_noun_class(anaphor.lemma) == get_noun_class(full.lemma),
            "pair_same_function": anaphor.slot.function == latest.slot.function,
            "pair_same_governor": anaphor.slot.governor == latest.slot.governor,
            "pair_is_dependent": self.parse.heads[anaphor.head] == latest.head,
            "pair_is_part": is_part_of(anaphor.lemma, state.lemmas),
            "pair_shared_stems": len(stems & antecedent_stems),
            "pair_anaphor_has_head": full.lemma[:_STEM_LENGTH] in stems,
            "pair_antecedent_has_head": anaphor.lemma[:_STEM_LENGTH] in antecedent_stems,
        }


def _count_nesting(phrases: list[Phrase]) -> tuple[list[int], Counter[int]]:
    """Return, by mention index, the number of enclosing mentions and of nested mentions."""
    depths, nested_counts, enclosing = [], Counter[int](), list[int]()
    for index, phrase in enumerate(phrases):
        enclosing = [i for i in enclosing if phrases[i].mention.end > phrase.mention.start]
        depths.append(len(enclosing))
        nested_counts.update(enclosing)
        enclosing.append(index)
    return depths, nested_counts
