"""The transformer's input: word pieces, split into windows."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any

import numpy as np

from ..document import Whitespace, Words
from ..linguistics.lexicon import get_name_gender

# Bounds the cost of a URL or a run of emoji.
_MAX_PIECES_PER_WORD = 8
_MAX_CHARACTERS_PER_WORD = 48
_LETTER_CASES = ("uncased", "lower", "upper", "title", "feminine", "masculine")
#: One shape per letter case and preceding whitespace, and 0 for non-initial pieces.
SHAPE_COUNT = 1 + len(_LETTER_CASES) * len(Whitespace)


@dataclass
class Window:
    """A run of word pieces that the transformer attends over."""

    #: The words that get vectors. Context pieces around them do not.
    words: slice
    pieces: np.ndarray
    shapes: np.ndarray
    #: Per word, the index of its first piece.
    first_pieces: np.ndarray
    preset_starts: np.ndarray


def load_tokenizer(serialized: str) -> Any:
    """Load the contents of a tokenizer.json file."""
    from tokenizers import Tokenizer

    tokenizer: Any = Tokenizer.from_str(serialized)
    # tokenizers 1.0 needs this step, while transformers holds many users at 0.x.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def pack_windows(windows: list[Window]) -> dict[str, np.ndarray]:
    """Concatenate windows without padding. `boundaries` has the offset of each, and the total."""
    lengths = [len(window.pieces) for window in windows]
    boundaries = list(accumulate(lengths, initial=0))
    return {
        "pieces": np.concatenate([window.pieces for window in windows]),
        "shapes": np.concatenate([window.shapes for window in windows]),
        "positions": np.concatenate([np.arange(length) for length in lengths]),
        "first_pieces": np.concatenate([w.first_pieces + i for w, i in zip(windows, boundaries)]),
        "boundaries": np.array(boundaries, dtype=np.int32),
    }


class WindowSplitter:
    """Splits words into pieces, and a text into windows that end at sentence boundaries.

    size: The maximum number of pieces in a window, including context and special tokens.
    context: The number of pieces to include before and after a window's own words.
    """

    def __init__(self, tokenizer: Any, *, size: int, context: Sequence[int] = (0, 0)) -> None:
        self.tokenizer = tokenizer
        self.size = size
        self.left_context, self.right_context = context
        self._bos_id, self._eos_id = tokenizer.encode("").ids
        self._encode_word = lru_cache(maxsize=30_000)(self._encode_uncached_word)

    def __call__(self, words: Words, preset_starts: list[int]) -> Iterator[Window]:
        word_pieces, word_shapes = zip(*map(self._encode_word, words.forms, words.whitespace))
        offsets = list(accumulate(map(len, word_pieces), initial=0))
        first_pieces = np.array(offsets[:-1])
        pieces = np.array([self._bos_id, *chain.from_iterable(word_pieces), self._eos_id])
        shapes = np.zeros_like(pieces)
        shapes[first_pieces + 1] = word_shapes
        start = 0
        while start < len(words):
            end = self._find_window_end(words, preset_starts, offsets, start)
            first, last = self._add_context(offsets[start], offsets[end], offsets[-1])
            window = Window(
                slice(start, end),
                pieces[first : last + 2].copy(),
                shapes[first : last + 2].copy(),
                first_pieces[start:end] + (1 - first),
                np.array([1, *preset_starts[start + 1 : end]]),
            )
            window.pieces[0], window.pieces[-1] = self._bos_id, self._eos_id
            window.shapes[0] = window.shapes[-1] = 0
            yield window
            start = end

    def _add_context(self, first: int, last: int, piece_count: int) -> tuple[int, int]:
        if not self.left_context:
            return first, last
        first = max(0, min(piece_count, last + self.right_context) - (self.size - 2))
        return first, min(piece_count, first + self.size - 2)

    def _encode_uncached_word(self, form: str, whitespace: Whitespace) -> tuple[list[int], int]:
        # A lone surrogate is a valid Python string, but not one that the tokenizer accepts.
        form = form[:_MAX_CHARACTERS_PER_WORD].encode(errors="replace").decode()
        ids = self.tokenizer.encode(" " * bool(whitespace) + form, add_special_tokens=False).ids
        shape = 1 + _LETTER_CASES.index(_get_letter_case(form)) * len(Whitespace) + whitespace
        return ids[:_MAX_PIECES_PER_WORD] or [self._eos_id], shape

    def _find_window_end(
        self, words: Words, preset: list[int], offsets: list[int], start: int
    ) -> int:
        limit = max(0, offsets[start] - self.left_context) + self.size - 2
        if offsets[-1] <= limit:
            return len(words)
        last = bisect_right(offsets, limit - self.right_context) - 1
        # Trade the strength of the boundary against how full the window is.
        return max(
            range(last, start, -1),
            key=lambda i: _score_boundary(words, preset, i) + (i - start) / (last - start),
        )


def _score_boundary(words: Words, preset: list[int], i: int) -> float:
    if words.whitespace[i] is Whitespace.NONE or preset[i] < 0:
        return 0.0
    if words.whitespace[i] is Whitespace.PARAGRAPH:
        return 1.25
    before = words.forms[i - 1]
    if before in ('"', "'", ")") and i > 1:
        before = words.forms[i - 2]
    if preset[i] > 0 or (before in (".", "?", "!") and not words.forms[i].islower()):
        return 1.0
    return 0.3 if before in (".", "?", "!", ";", ":", ",", "—", "--") else 0.1


def _get_letter_case(form: str) -> str:
    if form.islower():
        return "lower"
    if form.isupper():
        return "upper"
    if form[0].isupper():
        return get_name_gender(form.lower()) or "title"
    return "uncased"
