"""The words of a text, and the type of whitespace between them."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import accumulate

_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\r\n]*[\r\n]|[\f\u2029]")
_INVISIBLE = "\ufeff\u200b\u2060\u00ad"
_NORMALIZATION_TABLE = str.maketrans("‘’“”„", '\'\'"""', _INVISIBLE)


class Whitespace(IntEnum):
    """The whitespace before a word. One line break is `SPACE`: text is often hard-wrapped."""

    NONE = 0
    SPACE = 1
    PARAGRAPH = 2


@dataclass
class Words:
    """The visible tokens of a text.

    `forms` have straight quotes and composed accents, so that typography changes no result.
    `starts` and `ends` are offsets into `text`, which is never altered.
    """

    text: str
    forms: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    whitespace: list[Whitespace] = field(default_factory=list)

    @classmethod
    def from_offsets(cls, text: str, tokens: Iterable[Sequence[int]]) -> "Words":
        """Build from (start, end) token offsets, skipping whitespace and invisible tokens."""
        words, last_end = cls(text), 0
        # Equal forms share one string, to save memory on long texts.
        unique_forms: dict[str, str] = {}
        for start, end in tokens:
            form = text[start:end]
            if not form.isascii():
                form = unicodedata.normalize("NFC", form).translate(_NORMALIZATION_TABLE)
            if not form or form.isspace():
                continue
            if not words.forms or (start > last_end and _BLANK_LINE.search(text, last_end, start)):
                words.whitespace.append(Whitespace.PARAGRAPH)
            else:
                words.whitespace.append(Whitespace.SPACE if start > last_end else Whitespace.NONE)
            words.forms.append(unique_forms.setdefault(form, form))
            words.starts.append(start)
            words.ends.append(end)
            last_end = end
        return words

    def __len__(self) -> int:
        return len(self.forms)

    @cached_property
    def lower(self) -> list[str]:
        lower_by_form = {form: form.lower() for form in set(self.forms)}
        return [lower_by_form[form] for form in self.forms]

    @cached_property
    def paragraphs(self) -> list[int]:
        """The 1-based paragraph number of each word."""
        return list(
            accumulate(int(whitespace is Whitespace.PARAGRAPH) for whitespace in self.whitespace)
        )

    @cached_property
    def quotations(self) -> list[int]:
        """Each word's quotation id or 0, by double quotes or, if more frequent, single quotes."""
        quotation_ids, count, current = [], 0, 0
        for i, (form, whitespace) in enumerate(zip(self.forms, self.whitespace)):
            if whitespace is Whitespace.PARAGRAPH:
                current = 0
            if form == '"':
                touches_next = self.whitespace[i + 1 : i + 2] == [Whitespace.NONE]
                is_start = touches_next if touches_next == bool(whitespace) else not current
                count += is_start
                current = count if is_start else 0
            quotation_ids.append(current)
        if "'" not in self.forms:
            return quotation_ids
        return max(quotation_ids, self._find_single_quotations(), key=max)

    def _find_single_quotations(self) -> list[int]:
        """Return the quotation id of each word by single quotes."""
        quotation_ids, count, start = [0] * len(self), 0, None
        for i, (form, whitespace) in enumerate(zip(self.forms, self.whitespace)):
            if whitespace is Whitespace.PARAGRAPH:
                start = None
            if form == "'" and whitespace:
                start = i
            # Only punctuation distinguishes a closing mark from an apostrophe.
            elif form == "'" and start is not None and self.forms[i - 1][-1] in ",.?!—":
                count += 1
                quotation_ids[start:i], start = [count] * (i - start), None
        return quotation_ids

    def get_word_range(self, start: int, end: int) -> range:
        """Return the indices of the words that overlap characters `start` to `end`."""
        return range(bisect_right(self.ends, start), bisect_left(self.starts, end))

    def get_char_offsets(self, start: int, end: int) -> tuple[int, int]:
        """Return the character offsets of words `start` to `end`."""
        return self.starts[start], self.ends[end - 1]
