"""Greedy decoding: each mention joins the chain with the highest total link weight."""

from collections.abc import Callable

from ..document import Document, Parse
from ..linguistics.phrases import Phrase
from .candidates import Candidate, Link
from .chains import ChainSet
from .constraints import Constraints, can_merge_chains
from .dialogue import Dialogue
from .fallback_rules import FallbackRules
from .name_links import NameIndex
from .name_matching import Name, read_name

_MAX_RIVALS = 3
# Tuned on GUM dev: the network misses more links than it adds.
_NEW_CHAIN_WEIGHT = 0.7
# A rule has no probability, and too few instances in GUM dev to estimate one.
_RULE_CONFIDENCE = 0.7
# A name also merges its chain with a nameless one that has at least this weight.
_MIN_MERGE_WEIGHT = 0.5


class ChainDecoder:
    """Sets the chain, confidence, link and rivals of each candidate's mention."""

    def __init__(
        self,
        document: Document,
        parse: Parse,
        candidates: list[Candidate],
        *,
        threshold: float,
        min_probability: float,
        calibrate: Callable[[float], float],
    ) -> None:
        self.words, self.parse, self.candidates = document.words, parse, candidates
        self.threshold, self.min_probability, self.calibrate = threshold, min_probability, calibrate
        self.phrases = [candidate.phrase for candidate in candidates]
        self.chains, self.names = ChainSet(), NameIndex(self.phrases)
        self.constraints = Constraints(self.words, parse)
        self.dialogue = Dialogue(document, parse, self.phrases, self.chains)
        self.fallbacks = FallbackRules(self.words, parse, self.chains)
        self.is_resolved = [False] * len(candidates)

    def decode(self) -> None:
        for index, phrase in enumerate(self.phrases):
            for prerequisite in self.dialogue.iter_prerequisites(phrase):
                self._resolve_mention(prerequisite)
            self._resolve_mention(index)

    def _resolve_mention(self, index: int) -> None:
        if self.is_resolved[index]:
            return
        phrase = self.phrases[index]
        mention, name = phrase.mention, read_name(self.words, self.parse, phrase)
        alternatives: list[Link] = []
        if (required := self.dialogue.find_required_antecedent(index)) is not None:
            mention.chain = self.phrases[required].mention.chain
            mention.confidence = self.calibrate(1.0)
        else:
            alternatives = self._link_mention(index, name)
        may_fall_back = mention.chain == index and self.threshold <= _RULE_CONFIDENCE
        antecedent = self.fallbacks.find_antecedent(phrase) if may_fall_back else None
        if antecedent and self._compute_weight(index, name, antecedent):
            mention.chain = antecedent.mention.chain
            mention.confidence, mention.rivals = _RULE_CONFIDENCE, ()
        self.chains.add_phrase(phrase, name)
        self.dialogue.add_mention(index)
        self.fallbacks.add_phrase(phrase)
        self.is_resolved[index] = True
        if name:
            self.names.add_name(name, index)
            self._merge_alternative(index, alternatives)

    def _link_mention(self, index: int, name: Name | None) -> list[Link]:
        """Link the mention, and return the best antecedent and weight of each other chain."""
        mention = self.phrases[index].mention
        new_weight, options = self._score_chains(index, name)
        total = new_weight + sum(weight for _, weight in options) + 1e-9
        mention.confidence, chosen_weight = round(new_weight / total, 4), new_weight
        if options and options[0][1] > new_weight:
            confidence = self.calibrate(options[0][1] / total)
            if confidence >= self.threshold:
                antecedent, chosen_weight = options.pop(0)
                mention.chain = self.phrases[antecedent].mention.chain
                mention.confidence = confidence
                mention.link = antecedent if antecedent < index else None
        # Calibration may reduce the rivals' probabilities, but never increases them.
        scale = min((1 - mention.confidence) / max(total - chosen_weight, 1e-6), 1 / total)
        mention.rivals = tuple(
            (rival, round(weight * scale, 4))
            for rival, weight in options[:_MAX_RIVALS]
            if rival < index
        )
        return options

    def _score_chains(self, index: int, name: Name | None) -> tuple[float, list[Link]]:
        """Return the weight of a new chain, and each chain's best antecedent and weight, sorted."""
        phrase = self.phrases[index]
        new_weight, links = self._get_network_links(index)
        if name:
            links = links + self.names.propose_links(name, index)
        elif phrase.pronoun:
            links = links + self.dialogue.propose_links(phrase)
        new_weight *= _NEW_CHAIN_WEIGHT
        if not links:
            return new_weight, []
        best: dict[int, int] = {}
        support: dict[int, float] = {}
        for antecedent, weight in links:
            chain = self.phrases[antecedent].mention.chain
            best.setdefault(chain, antecedent)
            support[chain] = support.get(chain, 0.0) + weight
        options = [
            (antecedent, support[chain] * factor)
            for chain, antecedent in best.items()
            if (name or support[chain] >= self.min_probability)
            and (factor := self._compute_weight(index, name, self.phrases[antecedent]))
            and (phrase.pronoun or support[chain] * factor >= self.min_probability)
        ]
        options.sort(key=lambda option: -option[1])
        if phrase.pronoun and options:
            # Excluding one antecedent makes a pronoun no likelier to have none.
            new_weight *= sum(weight for _, weight in options) / sum(support.values())
        return new_weight, options

    def _get_network_links(self, index: int) -> tuple[float, list[Link]]:
        """Return the new-chain probability and the links to resolved mentions.

        A speaker is resolved before its quotation, and inherits the links of the quoted pronouns.
        """
        candidate = self.candidates[index]
        new_probability, links = candidate.new_chain_probability, []
        for antecedent, probability in candidate.links:
            if self.is_resolved[antecedent]:
                links.append((antecedent, probability))
            elif self.phrases[antecedent].person < 3:
                quoted = self.candidates[antecedent]
                new_probability += probability * quoted.new_chain_probability
                links += [(i, probability * p) for i, p in quoted.links if self.is_resolved[i]]
        return new_probability + 1e-6, links

    def _compute_weight(self, index: int, name: Name | None, antecedent: Phrase) -> float:
        if not self.dialogue.allows_link(index, antecedent):
            return 0.0
        phrase = self.phrases[index]
        return self.constraints.compute_weight(phrase, name, antecedent, self.chains[antecedent])

    def _merge_alternative(self, index: int, alternatives: list[Link]) -> None:
        """Merge the chains in "I am Ann", where one has the pronoun and the other has the name."""
        phrase = self.phrases[index]
        if not alternatives or self.threshold > _RULE_CONFIDENCE:
            return
        antecedent, weight = alternatives[0]
        one, other = self.chains[phrase], self.chains[self.phrases[antecedent]]
        if weight >= _MIN_MERGE_WEIGHT and can_merge_chains(one, other):
            self.chains.merge_chains(phrase, self.phrases[antecedent], _RULE_CONFIDENCE)
