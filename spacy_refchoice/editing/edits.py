"""Text edits, and the annotations that the editing functions read."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from spacy.tokens import Doc

from ..document import Parse, Whitespace
from ..linguistics.phrases import Phrase, read_phrases
from ..pipeline.doc_reader import get_source_text, read_document
from ..pipeline.record_reader import RecordReader

# Characters that join a word to a path, identifier or compound, as in "he/she".
_JOINED_BEFORE = re.compile(r"\w[-_]$|[/\\=@#]$")
_JOINED_AFTER = re.compile(r"[-/\\_=@]\w")
_SPEAKER_LABEL = re.compile(r"^([A-Z][\w .]{0,40}): ", re.M)
_LINK_LABEL = re.compile(r"\[([^\[\]]+)\]:")

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Edit:
    """Replaces `old`, at offsets `start` to `end` of the original text, with `new`."""

    start: int
    end: int
    old: str
    new: str
    #: The index in `doc._.ref_chains` of the edited mention's chain, if it has one.
    chain: int | None = field(default=None, repr=False, compare=False)
    #: The probability that the edited mention has this referent.
    confidence: float | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True)
class Rewrite:
    """An edited text, and its edits in text order."""

    text: str
    edits: list[Edit]

    def map_to_original(self, start: int, end: int) -> tuple[int, int]:
        """Map a character range of `text` to the original. It expands to whole edits."""
        original, rewritten = self._edit_ranges
        return _map_range(start, end, rewritten, original)

    def map_to_rewritten(self, start: int, end: int) -> tuple[int, int]:
        """Map a character range of the original to `text`. It expands to whole edits."""
        return _map_range(start, end, *self._edit_ranges)

    @cached_property
    def _edit_ranges(self) -> tuple[list[Range], list[Range]]:
        original, rewritten, shift = [], [], 0
        for edit in self.edits:
            original.append((edit.start, edit.end))
            rewritten.append((edit.start + shift, edit.start + shift + len(edit.new)))
            shift += len(edit.new) - len(edit.old)
        return original, rewritten


def _map_range(start: int, end: int, source: list[Range], target: list[Range]) -> Range:
    """`source` and `target` are the ranges of the same edits in two versions of a text."""

    def map_offset(offset: int, side: int) -> int:
        index = bisect_left(source, (offset,)) - 1
        if index < 0:
            return offset
        is_inside = offset < source[index][1]
        return target[index][side] if is_inside else offset + target[index][1] - source[index][1]

    return map_offset(start, 0), map_offset(end, 1)


def apply_edits(text: str, edits: Iterable[Edit]) -> Rewrite:
    """Apply `edits` to `text`. Of two overlapping edits, only the earlier is applied."""
    parts, applied, offset = list[str](), [], 0
    for edit in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
        if edit.start >= offset and edit.old != edit.new:
            parts += text[offset : edit.start], edit.new
            applied.append(edit)
            offset = edit.end
    return Rewrite("".join([*parts, text[offset:]]), applied)


def apply_edits_to_range(text: str, edits: Iterable[Edit], start: int, end: int) -> Rewrite:
    """Rewrite `text[start:end]`. The offsets of the result's edits are relative to `start`."""
    shifted = (replace(edit, start=edit.start - start, end=edit.end - start) for edit in edits)
    return apply_edits(text[start:end], shifted)


class EditContext:
    """requires_choices: If false, a Doc from `ref_coref` is accepted too."""

    def __init__(self, doc: Doc, *, requires_choices: bool = True) -> None:
        self.data = RecordReader(doc).data
        self.document = read_document(doc)
        if requires_choices and not self.data.choices.exists:
            raise ValueError("doc has not been through the ref_choice component")
        if self.data.representatives is None:
            raise ValueError("doc has not been through the ref_choice or ref_coref component")
        if self.document.parse is None and self.document.words:
            raise ValueError("doc has been retokenized; run the component again")
        self.document.genre = self.data.genre
        self.words, self.text = self.document.words, get_source_text(doc)
        self.phrases = read_phrases(self.document) if self.words else []
        self.parse = self.document.parse or Parse([], [], [], [])
        self.is_markup = doc._.ref_markup is not None
        self._protected = [tuple(span) for span in (doc._.ref_markup or {}).get("protected", ())]

    @cached_property
    def chains(self) -> dict[int, list[Phrase]]:
        chains: dict[int, list[Phrase]] = {}
        for phrase in self.phrases:
            chains.setdefault(phrase.mention.chain, []).append(phrase)
        return chains

    @cached_property
    def first_uses(self) -> dict[int, dict[str, int]]:
        """Per chain, the index of the first occurrence of each word in its mentions."""
        uses: dict[int, dict[str, int]] = {chain: {} for chain in self.chains}
        for mention in (phrase.mention for phrase in self.phrases):
            for word in range(mention.start, mention.end):
                uses[mention.chain].setdefault(self.words.lower[word], word)
        return uses

    @cached_property
    def count_nouns(self) -> set[str]:
        """The lemmas that head a phrase with an indefinite article."""
        return {p.lemma for p in self.phrases if self.words.lower[p.mention.start] in ("a", "an")}

    @cached_property
    def speaker_labels(self) -> set[str]:
        """The names that start several lines of a transcript, as in "Marketing: Okay"."""
        counts = Counter(_SPEAKER_LABEL.findall(self.words.text))
        return {label for label, count in counts.items() if count > 1}

    @cached_property
    def speaker_names(self) -> dict[int, str]:
        """The speaker of each unquoted "I" in a known turn, by word index."""
        names = [name for *_, name in self.document.speakers]
        names = names or [turn.speaker for turn in self.document.turns if turn.speaker]
        name_by_id = dict(enumerate(dict.fromkeys(names), start=1))
        speaker_ids = self.document.get_speaker_ids()
        return {
            phrase.head: name_by_id[speaker_ids[phrase.head]]
            for phrase in self.phrases
            if phrase.lemma == "i" and speaker_ids[phrase.head] and not self.is_quoted(phrase)
        }

    @cached_property
    def link_labels(self) -> set[str]:
        """The labels of Markdown's link definitions, in lowercase."""
        return {label.lower() for label in _LINK_LABEL.findall(self.text)}

    @cached_property
    def apostrophe(self) -> str:
        return "’" if self.text.count("’") > self.text.count("'") else "'"

    @cached_property
    def _quoted(self) -> list[bool]:
        """Per word, whether it is quoted. The tag separates single quotes from apostrophes."""
        quoted, in_single = [], False
        words = self.words
        for form, tag, whitespace, quotation_id in zip(
            words.forms, self.parse.tags, words.whitespace, words.quotations
        ):
            if form == "'" and tag != "POS":
                in_single = whitespace is not Whitespace.NONE
            elif whitespace is Whitespace.PARAGRAPH:
                in_single = False
            quoted.append(in_single or quotation_id > 0)
        return quoted

    def is_editable(self, phrase: Phrase) -> bool:
        """Return whether `phrase` is outside quotations, code and links."""
        start, end = phrase.mention.start_char, phrase.mention.end_char
        return not self.is_quoted(phrase) and self.is_prose(start, end)

    def is_quoted(self, phrase: Phrase) -> bool:
        return self._quoted[phrase.head]

    def is_prose(self, start: int, end: int) -> bool:
        """Return whether a character range has no markup, and is no part of a longer token."""
        before = bisect_right(self._protected, (end,))
        return not (
            (before > 0 and self._protected[before - 1][1] > start)
            or self.has_markup(start, end)
            or _JOINED_BEFORE.search(self.words.text, max(start - 2, 0), start)
            or _JOINED_AFTER.match(self.words.text, end)
        )

    def has_markup(self, start: int, end: int) -> bool:
        return self.text[start:end].split() != self.words.text[start:end].split()

    def make_edit(self, first: int, end: int, new: str, phrase: Phrase | None = None) -> Edit:
        """Return the edit that replaces the words from index `first` to `end` with `new`.

        phrase: The mention whose chain and confidence the edit carries.
        """
        start, stop = self.words.get_char_offsets(first, end)
        edit = Edit(start, stop, self.text[start:stop], new)
        if phrase is None:
            return edit
        chain, confidence = phrase.mention.chain, phrase.mention.confidence
        is_singleton = self.document.predicted and len(self.chains[chain]) == 1
        return replace(edit, chain=None if is_singleton else chain, confidence=confidence)

    def get_mention_index(self, phrase: Phrase) -> int:
        return bisect_left(self.phrases, phrase.mention.sort_key, key=lambda p: p.mention.sort_key)

    def get_previous_phrase(self, phrase: Phrase) -> Phrase | None:
        """Return the mention before `phrase` in its chain."""
        return self.get_latest_phrase(phrase.mention.chain, phrase.mention.start_char)

    def get_latest_phrase(self, chain: int, offset: int) -> Phrase | None:
        """Return the last mention of `chain` that starts before a character offset."""
        phrases = self.chains.get(chain, [])
        count = bisect_left(phrases, offset, key=_get_start_char)
        return phrases[count - 1] if count else None

    def get_phrases(self, start: int, end: int) -> list[Phrase]:
        """Return the phrases that start in a character range."""
        first, last = (bisect_left(self.phrases, o, key=_get_start_char) for o in (start, end))
        return self.phrases[first:last]

    def get_phrase_text(self, phrase: Phrase) -> str:
        return " ".join(self.text[phrase.mention.start_char : phrase.mention.end_char].split())


def _get_start_char(phrase: Phrase) -> int:
    return phrase.mention.start_char
