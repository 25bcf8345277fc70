"""Features of a pair of mentions, after Soon et al. (2001) and Ng and Cardie (2002)."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ..classifiers.vectorizer import FactorValues
from ..linguistics.binding import get_binding
from ..linguistics.lexicon import get_noun_class
from ..linguistics.phrases import Form
from .candidates import CandidateSet
from .dialogue import compute_information_content, requires_abstract_antecedent

_RECENT_CANDIDATE_COUNT = 24
_STRING_MATCH_COUNT = 2


class PairFeatureExtractor:
    def __init__(self, candidate_set: CandidateSet) -> None:
        self.candidate_set = candidate_set
        self._speakers = candidate_set.document.get_speaker_ids()
        self._information = compute_information_content(candidate_set)
        self._frequencies = Counter(phrase.lemma for phrase in candidate_set.phrases)
        self._kinds = [self._classify_mention(i) for i in range(len(candidate_set.phrases))]
        self._words = [frozenset(words) for words in candidate_set.content_words]
        self._requires_abstract = [
            requires_abstract_antecedent(candidate_set, i)
            for i in range(len(candidate_set.phrases))
        ]

    def _classify_mention(self, i: int) -> str:
        phrase = self.candidate_set.phrases[i]
        if phrase.pronoun:
            return phrase.lemma if phrase.person != 3 or phrase.lemma == "it" else "pronoun"
        return "name" if phrase.kind is Form.NAME else phrase.subtype

    def iter_candidates(self) -> Iterator[tuple[int, list[int]]]:
        """Yield each mention index with its recent and string-match candidates, nearest first."""
        string_matches: dict[str, list[int]] = defaultdict(list)
        for i, phrase in enumerate(self.candidate_set.phrases):
            keys = {
                phrase.lemma,
                *self.candidate_set.content_words[i][-1:] * (phrase.kind is Form.NAME),
            }
            earlier = {*range(max(0, i - _RECENT_CANDIDATE_COUNT), i)}
            earlier.update(*(string_matches[key][-_STRING_MATCH_COUNT:] for key in keys))
            if self._requires_abstract[i]:
                # Byron's filter: the predicate selects an event or a proposition.
                earlier = {j for j in earlier if self._is_abstract(j)}
            if self.candidate_set.is_pronoun(i):
                earlier = {j for j in earlier if self.candidate_set.can_bind(i, j)}
            yield i, sorted(earlier, reverse=True)
            for key in keys:
                string_matches[key].append(i)

    def _is_abstract(self, i: int) -> bool:
        phrase = self.candidate_set.phrases[i]
        return phrase.subtype == "clause" or phrase.mention.entity_type in ("event", "abstract")

    def extract_features(self, anaphor: int, antecedent: int) -> FactorValues:
        candidate_set, words = self.candidate_set, self.candidate_set.words
        phrase, other = candidate_set.phrases[anaphor], candidate_set.phrases[antecedent]
        kind, other_kind = self._kinds[anaphor], self._kinds[antecedent]
        sentences = candidate_set.sentences[anaphor] - candidate_set.sentences[antecedent]
        same_text, same_head = (
            candidate_set.content_words[anaphor] == candidate_set.content_words[antecedent],
            phrase.lemma == other.lemma,
        )
        match = "text" if same_text else "head" if same_head else "none"
        if match == "none" and candidate_set.agrees_with(anaphor, antecedent):
            match = "agreement"
        shared = len(self._words[anaphor] & self._words[antecedent])
        binding_relation = (
            "free"
            if sentences
            else get_binding(candidate_set.parse, other.head, other.slot, phrase.slot)
        )
        return {
            # A linear model needs explicit feature conjunctions.
            "kinds": f"{kind} after {other_kind}",
            "match": f"{kind} by {match}",
            "distance": f"{kind} at {min(sentences, 3)}",
            "distance_mentions": anaphor - antecedent,
            "distance_paragraphs": words.paragraphs[phrase.head] - words.paragraphs[other.head],
            "alias": phrase.kind is other.kind is Form.NAME and self._is_alias(anaphor, antecedent),
            "shared_words": 0 if phrase.pronoun else shared,
            "new_words": 0 if phrase.pronoun else len(self._words[anaphor]) - shared,
            "same_number": phrase.plural == other.plural,
            "same_entity_type": phrase.mention.entity_type == other.mention.entity_type,
            "wordnet_class": self._compare_wordnet_classes(anaphor, antecedent),
            "binding": f"{binding_relation} {'pronoun' if phrase.pronoun else 'noun'}",
            "can_bind": candidate_set.can_bind(anaphor, antecedent),
            "nested": other.mention.end > phrase.mention.start,
            "antecedent_role": f"{other.slot.role} {'pronoun' if phrase.pronoun else 'noun'}",
            "same_role": phrase.slot.role is other.slot.role,
            "same_quotation": words.quotations[phrase.head] == words.quotations[other.head],
            "same_speaker": self._speakers[phrase.head] == self._speakers[other.head],
            # Abstract anaphora features.
            "situation": f"{self._requires_abstract[anaphor]} {other.subtype == 'clause'}",
            "antecedent_frequency": self._frequencies[other.lemma],
            "antecedent_information": self._information[antecedent],
        }

    def _is_alias(self, first: int, second: int) -> bool:
        short, long = sorted(
            (self.candidate_set.content_words[first], self.candidate_set.content_words[second]),
            key=len,
        )
        initials = "".join(word[0] for word in long if word not in ("of", "and", "for"))
        return bool(short) and (short[-1] in long or short == (initials,))

    def _compare_wordnet_classes(self, anaphor: int, antecedent: int) -> str:
        """Compare the anaphor's WordNet class with the antecedent's class or entity type."""
        phrase, other = self.candidate_set.phrases[anaphor], self.candidate_set.phrases[antecedent]
        if phrase.form is not Form.DESCRIPTION:
            return "none"
        if other.kind is Form.NAME:
            return f"{get_noun_class(phrase.lemma)} after {other.mention.entity_type}"
        return "same" if get_noun_class(phrase.lemma) == get_noun_class(other.lemma) else "other"
