"""Checks that the resolver links each inserted pronoun to the phrase's original referent."""

from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from ..document import Discourse, Document, Words
from ..linguistics.phrases import Phrase
from ..linguistics.turns import set_turns
from ..pipeline.annotator import Annotator
from .edits import Edit, EditContext, apply_edits_to_range

#: Sentences before the antecedent's, which supply the pronoun's competitors.
_CONTEXT_SENTENCES = 1
_MAX_ANTECEDENT_SENTENCES = 6


@dataclass
class _Window:
    """A range of whole sentences, in word indices, and the edited mentions in it."""

    start: int
    end: int
    mention_indices: list[int]


def select_verified_edits(
    annotator: Annotator,
    context: EditContext,
    edits_by_mention: Mapping[int, Sequence[Edit]],
    supplied_chains: Collection[int],
) -> list[Edit]:
    """Return the edits of the mentions whose pronouns resolve correctly in the edited text.

    edits_by_mention: The edits for each mention index; the first inserts the pronoun.
    supplied_chains: Chains whose pronoun the user gave. The resolver cannot know it, so only
        a link to another chain rejects such a pronoun, and a missing link does not.
    """
    verifier = _Verifier(annotator, context, edits_by_mention, supplied_chains)
    rejected = verifier.reject_edits(sorted(edits_by_mention))
    # A restored noun is a new competitor for the pronouns after it, so those are verified again.
    restored_heads = sorted(context.phrases[index].head for index in rejected)
    verifier.reject_edits(
        [index for index in verifier.accepted if verifier.has_in_window(index, restored_heads)]
    )
    return [edit for edits in verifier.accepted.values() for edit in edits]


class _Verifier:
    def __init__(
        self,
        annotator: Annotator,
        context: EditContext,
        edits_by_mention: Mapping[int, Sequence[Edit]],
        supplied_chains: Collection[int],
    ) -> None:
        self.annotator, self.context, self.supplied_chains = annotator, context, supplied_chains
        self.accepted = dict(sorted(edits_by_mention.items()))
        self.speaker_ids = context.document.get_speaker_ids()
        self.chains_by_head: dict[int, set[int]] = {}
        self.previous_heads: list[int] = []
        latest_heads: dict[int, int] = {}
        for phrase in context.phrases:
            self.chains_by_head.setdefault(phrase.head, set()).add(phrase.mention.chain)
            self.previous_heads.append(latest_heads.get(phrase.mention.chain, phrase.head))
            latest_heads[phrase.mention.chain] = phrase.head

    def reject_edits(self, mention_indices: Sequence[int]) -> list[int]:
        """Verify `mention_indices`, remove the failures from `accepted`, and return those."""
        rejected = []
        for window in self._merge_windows(mention_indices):
            document, original_indices = self._make_edited_document(window)
            antecedents = _find_antecedents(self.annotator.annotate(document), original_indices)
            for mention_index in window.mention_indices:
                phrase = self.context.phrases[mention_index]
                antecedent = antecedents.get(phrase.head)
                chains = (
                    self.supplied_chains
                    if antecedent is None
                    else self.chains_by_head.get(antecedent, ())
                )
                if phrase.mention.chain not in chains:
                    rejected.append(mention_index)
        for mention_index in rejected:
            del self.accepted[mention_index]
        return rejected

    def has_in_window(self, mention_index: int, word_indices: list[int]) -> bool:
        """Return whether one of the sorted `word_indices` precedes the mention in its window."""
        start, head = (
            self._get_window(mention_index).start,
            self.context.phrases[mention_index].head,
        )
        return bisect_left(word_indices, start) < bisect_left(word_indices, head)

    def _get_window(self, mention_index: int) -> _Window:
        parse = self.context.parse
        last = parse.sentences[self.context.phrases[mention_index].head]
        first = parse.sentences[self.previous_heads[mention_index]]
        first = max(first - _CONTEXT_SENTENCES, last - _MAX_ANTECEDENT_SENTENCES, 1)
        return _Window(
            parse.sentence_bounds[first - 1], parse.sentence_bounds[last], [mention_index]
        )

    def _merge_windows(self, mention_indices: Sequence[int]) -> list[_Window]:
        merged: list[_Window] = []
        for window in sorted(map(self._get_window, mention_indices), key=lambda w: w.start):
            if merged and window.start < merged[-1].end:
                merged[-1].end = max(merged[-1].end, window.end)
                merged[-1].mention_indices += window.mention_indices
            else:
                merged.append(window)
        return merged

    def _make_edited_document(self, window: _Window) -> tuple[Document, list[int]]:
        """Return the window's edited text, unannotated, and the original index of each word."""
        context, words = self.context, self.context.words
        first_char, end_char = words.get_char_offsets(window.start, window.end)
        edits, head_by_start = list[Edit](), {}
        for phrase in context.get_phrases(first_char, end_char):
            if phrase_edits := self.accepted.get(context.get_mention_index(phrase)):
                edits += phrase_edits
                head_by_start[phrase_edits[0].start] = phrase.head
        rewrite = apply_edits_to_range(words.text, edits, first_char, end_char)
        edit_by_start = {edit.start: edit for edit in rewrite.edits}
        offsets, original_indices, shift, edited_until = [], [], -first_char, 0
        for word_index in range(window.start, window.end):
            start, end = words.starts[word_index], words.ends[word_index]
            if edit := edit_by_start.get(start - first_char):
                new_end = start + shift + len(edit.new)
                offsets.append((new_end - len(edit.new.lstrip()), new_end))
                original_indices.append(head_by_start.get(start, word_index))
                edited_until = edit.end + first_char
                shift = new_end - edited_until
            elif start >= edited_until:
                offsets.append((start + shift, end + shift))
                original_indices.append(word_index)
        document = Document(Words.from_offsets(rewrite.text, offsets), genre=context.document.genre)
        # An empty tree, so that the discourse parser does not run.
        document.discourse = Discourse([], [], [])
        pairs = zip(offsets, original_indices)
        for speaker_id, group in groupby(pairs, key=lambda pair: self.speaker_ids[pair[1]]):
            turn = [word_offsets for word_offsets, _ in group]
            document.speakers += [(turn[0][0], turn[-1][1], str(speaker_id))] if speaker_id else []
        set_turns(document)
        return document, original_indices


def _find_antecedents(phrases: list[Phrase], original_indices: list[int]) -> dict[int, int]:
    """Map the head of each linked pronoun to the head of its antecedent, as original indices."""
    antecedents, latest_by_chain = {}, dict[int, int]()
    for mention_index, phrase in enumerate(phrases):
        mention = phrase.mention
        link = latest_by_chain.get(mention.chain) if mention.link is None else mention.link
        if phrase.pronoun and link is not None:
            antecedents[original_indices[phrase.head]] = original_indices[phrases[link].head]
        latest_by_chain[mention.chain] = mention_index
    return antecedents
