"""A document and its annotations, each of which is either given or predicted."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Literal

from .words import Words

#: The annotation guidelines that chains follow.
Scheme = Literal["gum", "ontonotes"]


@dataclass
class Parse:
    """Penn tags and a dependency tree, with UD or ClearNLP labels. A root is its own head."""

    sentence_starts: list[bool]
    tags: list[str]
    heads: list[int]
    deps: list[str]

    @cached_property
    def sentences(self) -> list[int]:
        """The 1-based sentence number of each word."""
        return list(accumulate(map(int, self.sentence_starts)))

    @cached_property
    def sentence_bounds(self) -> list[int]:
        """The index of each sentence's first word, followed by the word count."""
        starts = (word for word, is_start in enumerate(self.sentence_starts) if is_start)
        return [*starts, len(self.sentence_starts)]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head != word:
                children[head].append(word)
        return children


@dataclass(slots=True)
class Mention:
    """A referring expression: words `start` to `end`, characters `start_char` to `end_char`.

    The two ranges differ if a given mention starts or ends inside a token.
    """

    start: int
    end: int
    start_char: int
    end_char: int
    chain: int
    entity_type: str = ""
    #: The probability of the link to its chain, or of starting one. 1 for given chains.
    confidence: float = 1.0
    #: The index of its most probable antecedent in that chain, if the resolver reports it.
    link: int | None = None
    #: Antecedents in other chains, as (mention index, probability) in descending probability.
    rivals: tuple[tuple[int, float], ...] = ()
    #: A baseline resolver's explanation of the link.
    reason: str = ""
    #: For a third-person pronoun or a bare "this" or "these", the probability that a writer would
    #: have used a full phrase. 0 if the encoder does not rate the word.
    unclear_probability: float = 0.0
    #: For "they", the probability that it is an error for "it".
    number_switch_probability: float = 0.0

    @property
    def sort_key(self) -> tuple[int, int]:
        """Text order, with a phrase before the phrases inside it."""
        return self.start_char, -self.end_char


@dataclass
class Discourse:
    """Elementary discourse units as a rhetorical dependency tree. A root is its own head."""

    starts: list[int]
    heads: list[int]
    relations: list[str]


@dataclass(frozen=True, slots=True)
class Turn:
    """A speaker turn that is marked in the text itself, in word indices."""

    #: The same string for all turns of a speaker. Empty for a subtitle cue before any label.
    speaker: str
    #: The first word of the header, which consists of the label, timestamps and punctuation.
    start: int
    #: The speaker's name in the header. Empty for a subtitle cue that continues a turn.
    label: range
    body: range


@dataclass
class Document:
    """A text and its annotations. An annotation that is still missing is None."""

    words: Words
    #: Sentence boundaries from the input: 1 starts a sentence, -1 does not, 0 is unknown.
    preset_starts: list[int] | None = None
    #: Tags from the input. Those that are not Penn tags are predicted instead.
    preset_tags: list[str] | None = None
    #: The entity type of each word in one of the input's named entities, by word index.
    preset_types: dict[int, str] = field(default_factory=dict)
    parse: Parse | None = None
    #: In text order, singletons included.
    mentions: list[Mention] | None = None
    #: Whether the mentions were predicted, rather than given.
    predicted: bool = False
    #: If `mentions` were converted to the OntoNotes scheme, the mentions before the conversion.
    gum_mentions: list[Mention] | None = None
    discourse: Discourse | None = None
    #: Speaker turns as (start character, end character, name).
    speakers: list[tuple[int, int, str]] = field(default_factory=list)
    #: The turns that labels such as "Ann:" mark in the text.
    turns: list[Turn] = field(default_factory=list)
    #: For a chain with split antecedents, the chains of its members.
    groups: dict[int, list[int]] = field(default_factory=dict)
    genre: str | None = None
    variety: str | None = None
    name: str = ""

    def get_chains(self) -> list[list[int]]:
        """Return the mention indices of each chain. Predicted singletons are omitted."""
        chains: dict[int, list[int]] = {}
        for i, mention in enumerate(self.mentions or ()):
            chains.setdefault(mention.chain, []).append(i)
        return [
            mention_indices
            for _, mention_indices in sorted(chains.items())
            if len(mention_indices) > self.predicted
        ]

    def get_speaker_ids(self) -> list[int]:
        """Return the 1-based speaker id of each word, or 0 if it has no speaker."""
        speaker_ids, id_by_name = [0] * len(self.words), dict[str, int]()
        turns = [
            (self.words.get_word_range(start, end), name) for start, end, name in self.speakers
        ]
        turns = turns or [(range(t.start, t.body.stop), t.speaker) for t in self.turns if t.speaker]
        for turn, name in turns:
            speaker_ids[turn.start : turn.stop] = [
                id_by_name.setdefault(name, len(id_by_name) + 1)
            ] * len(turn)
        return speaker_ids
