"""The per-document queries that the rules and the scorer's features share."""

from functools import cached_property
from itertools import accumulate

from spacy.tokens import Doc

from ...linguistics.phrases import Phrase
from ...linguistics.pronouns import DEMONSTRATIVES
from ..edits import EditContext
from ..resolve import is_free_pronoun
from .exemptions import is_exempt

_CODE_WINDOW = 300
_ARGUMENT_DEPS = frozenset("nsubj nsubj:pass nsubj:outer obj obl nmod".split())


class DocumentIndex:
    def __init__(self, doc: Doc) -> None:
        self.edit_context = EditContext(doc)
        self.words, self.parse = self.edit_context.words, self.edit_context.parse
        self.phrases = self.edit_context.phrases
        #: By mention index.
        self.choices = {choice.mention: choice for choice in self.edit_context.data.choices}

    @cached_property
    def pronouns(self) -> dict[int, Phrase]:
        """The editable third-person pronouns that need an antecedent, by mention index."""
        return {
            index: phrase
            for index, phrase in enumerate(self.phrases)
            if is_free_pronoun(self.edit_context, phrase)
            and not is_exempt(self.words, self.parse, phrase.head)
        }

    @cached_property
    def demonstratives(self) -> list[int]:
        """The word indices of the editable demonstratives that stand without a noun."""
        return [
            word
            for word, form in enumerate(self.words.lower)
            if form in DEMONSTRATIVES
            and self.parse.tags[word] == "DT"
            and self.parse.deps[word] in _ARGUMENT_DEPS
            and all(self.parse.deps[child] == "case" for child in self.parse.children[word])
            and self.is_editable_word(word)
            and not is_exempt(self.words, self.parse, word)
        ]

    @cached_property
    def mention_index_by_head(self) -> dict[int, int]:
        """Of mentions with one head, such as a coordination and its first member, the widest."""
        return {phrase.head: index for index, phrase in reversed(list(enumerate(self.phrases)))}

    @cached_property
    def previous_full_mentions(self) -> list[Phrase | None]:
        """Per mention, the last mention of its chain, itself included, that is not a pronoun."""
        last_by_chain: dict[int, Phrase] = {}
        full_mentions = []
        for phrase in self.phrases:
            if not phrase.pronoun:
                last_by_chain[phrase.mention.chain] = phrase
            full_mentions.append(last_by_chain.get(phrase.mention.chain))
        return full_mentions

    @cached_property
    def _narration_counts(self) -> list[int]:
        """Per word, the number of sentence roots before it that are outside quotations."""
        is_narration = (
            head == word and self.words.forms[word][0].isalnum() and not self.words.quotations[word]
            for word, head in enumerate(self.parse.heads)
        )
        return list(accumulate(is_narration, initial=0))

    @cached_property
    def _code_counts(self) -> list[int]:
        return list(accumulate(map(self.is_code, range(len(self.words))), initial=0))

    def is_code(self, word: int) -> bool:
        """Return whether `word` is masked markup: inline code, a role or a formula."""
        return self.words.forms[word].startswith("XX") and self.edit_context.has_markup(
            *self.words.get_char_offsets(word, word + 1)
        )

    def is_near_code(self, word: int) -> bool:
        start, end = max(word - _CODE_WINDOW, 0), min(word + _CODE_WINDOW, len(self.words))
        return self._code_counts[end] > self._code_counts[start]

    def get_antecedent(self, mention_index: int) -> Phrase | None:
        choice = self.choices.get(mention_index)
        return None if choice is None else self.phrases[choice.antecedent]

    def get_sentence_distance(self, earlier: Phrase, later: Phrase) -> int:
        """Return 0 for one sentence and 1 for adjacent ones. Quoted sentences do not count."""
        first, last = self.parse.sentences[earlier.head], self.parse.sentences[later.head]
        if first >= last:
            return 0
        bounds, counts = self.parse.sentence_bounds, self._narration_counts
        return 1 + counts[bounds[last - 1]] - counts[bounds[first]]

    def get_sentence(self, word: int, *, preceding: int = 0) -> range:
        """Return the words of the sentence of `word`, and of `preceding` sentences before it."""
        number, bounds = self.parse.sentences[word], self.parse.sentence_bounds
        return range(bounds[max(number - 1 - preceding, 0)], bounds[number])

    def is_editable_word(self, word: int) -> bool:
        return not self.words.quotations[word] and self.edit_context.is_prose(
            *self.words.get_char_offsets(word, word + 1)
        )
