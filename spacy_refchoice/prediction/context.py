"""The incremental state of a left-to-right pass over a document's mentions."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ..document import Discourse, Document
from ..linguistics.phrases import Form, Phrase
from ..linguistics.referents import COMPATIBLE, Referent
from ..linguistics.rhetorical_distance import RhetoricalDistances
from ..linguistics.slots import Slot
from ..linguistics.zero_anaphora import find_zero_and_relative_anaphors
from .markables import Markables

_HISTORY_SIZE = 8


class Antecedent(NamedTuple):
    """A referent's latest occurrence: a mention, a zero, a relative pronoun or a group."""

    start: int
    end: int
    form: str
    slot: Slot
    members: tuple[Phrase, ...] = ()
    is_zero_or_relative: bool = False


@dataclass(slots=True)
class Resumptions:
    """Counts of a chain's anaphors so far. A near one is at most a sentence from its antecedent."""

    near_pronouns: int = 0
    near_full: int = 0
    far_names: int = 0
    far_descriptions: int = 0
    #: The first letter of each of the chain's last three forms.
    form_initials: str = ""

    def add_phrase(self, phrase: Phrase, *, is_near: bool) -> None:
        if self.form_initials:
            if phrase.pronoun:
                self.near_pronouns += is_near
            elif is_near:
                self.near_full += 1
            elif phrase.kind is Form.NAME:
                self.far_names += 1
            else:
                self.far_descriptions += 1
        self.form_initials = self.form_initials[-2:] + phrase.form[0]


class Context:
    """The state that factors are read from. Call `add_phrase` with each phrase, in text order."""

    def __init__(
        self,
        document: Document,
        *,
        pronouns: Mapping[int, str | None] | None = None,
        with_optional_factors: bool = True,
    ) -> None:
        """pronouns: The pronoun that a chain takes, where that is known in advance."""
        self.with_optional_factors = with_optional_factors
        self.genre = (document.genre or "").casefold()
        self._pronouns = pronouns or {}
        assert document.parse and document.mentions is not None
        assert document.discourse or not with_optional_factors
        self.document, self.words = document, document.words
        self.parse, self.discourse = document.parse, document.discourse or Discourse([], [], [])
        self.markables = Markables(self.words, self.parse)
        #: Where each chain's mentions start. Of later mentions, nothing else may be read.
        self.starts: dict[int, list[int]] = defaultdict(list)
        for mention in document.mentions:
            self.starts[mention.chain].append(mention.start)
        self.sizes = {chain: len(starts) for chain, starts in self.starts.items()}
        self.longest_chain = max(self.sizes.values(), default=1)
        self.referents: dict[int, Referent] = defaultdict(Referent)
        self.resumptions: dict[int, Resumptions] = defaultdict(Resumptions)
        self.rhetorical_distances = RhetoricalDistances(self.discourse)
        self._zero_anaphors = find_zero_and_relative_anaphors(self.parse, self.words.lower)
        #: The latest mentions, singletons included. No factor may depend on them.
        self.latest: deque[Phrase] = deque(maxlen=2 * _HISTORY_SIZE)
        self._in_groups = {chain for members in document.groups.values() for chain in members}
        self._recent: dict[str, deque[Phrase]] = defaultdict(lambda: deque(maxlen=_HISTORY_SIZE))

    def iter_anaphors(self, phrases: list[Phrase]) -> Iterator[tuple[int, Phrase]]:
        """Yield each phrase that has an antecedent, while the state is still that before it.

        A caller may replace the phrase in the list before iteration resumes.
        """
        for i, phrase in enumerate(phrases):
            if phrase.mention.chain in self.referents:
                yield i, phrase
            self.add_phrase(phrases[i])

    def add_phrase(self, phrase: Phrase) -> None:
        chain = phrase.mention.chain
        self.latest.append(phrase)
        if self.sizes[chain] == 1 and chain not in self._in_groups:
            return
        referent = self.referents[chain]
        referent.known_pronoun = self._pronouns.get(chain)
        sentences, previous = self.parse.sentences, (referent.phrases or [phrase])[-1]
        is_near = sentences[phrase.head] - sentences[previous.head] <= 1
        self.resumptions[chain].add_phrase(phrase, is_near=is_near)
        referent.add_phrase(phrase, self.words)
        if self.with_optional_factors:
            self.rhetorical_distances.add_mention(chain, self.get_unit_index(phrase.mention.start))
        if phrase.person == 3 and self.sizes[chain] > 1:
            self._recent[referent.agreement].append(phrase)

    def get_unit_index(self, word: int) -> int:
        return max(0, bisect_right(self.discourse.starts, word) - 1)

    def find_antecedent(self, anaphor: Phrase) -> Antecedent:
        chain, position = anaphor.mention.chain, anaphor.mention.start
        previous = self.referents[chain].phrases[-1]
        start, end = previous.mention.start, previous.mention.end
        members = self.document.groups.get(chain, ())
        group = [self.referents[m].phrases[-1] for m in members if m in self.referents]
        if len(group) > 1 and all(
            end <= p.mention.start and p.mention.end <= position for p in group
        ):
            last = max(group, key=lambda phrase: phrase.head)
            return Antecedent(
                last.mention.start, last.mention.end, "group", last.slot, tuple(group)
            )
        zero_anaphors = self._zero_anaphors.get(previous.head, ())
        if earlier_count := bisect_left(zero_anaphors, (position,)):
            word, form, slot = zero_anaphors[earlier_count - 1]
            return Antecedent(word, word + (form != "zero"), form, slot, is_zero_or_relative=True)
        # An antecedent around the anaphor is truncated: its length would leak the anaphor's.
        end = end if end <= position else min(previous.head + 1, position)
        return Antecedent(start, end, previous.subtype, previous.slot)

    def find_competitor(self, anaphor: Phrase) -> Phrase | None:
        """Return the latest mention of another chain with a compatible agreement class."""
        chain, position, latest = anaphor.mention.chain, anaphor.mention.start, None
        for agreement in COMPATIBLE[self.referents[chain].agreement]:
            for phrase in reversed(self._recent[agreement]):
                if phrase.mention.chain != chain and phrase.mention.end <= position:
                    if latest is None or phrase.head > latest.head:
                        latest = phrase
                    break
        return latest
