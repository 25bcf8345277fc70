"""Detects training text that overlaps with text that is used for evaluation."""

import re
from collections.abc import Iterable, Iterator

_NGRAM_LENGTH = 12


class HeldOutIndex:
    def __init__(self, texts: Iterable[str]) -> None:
        self._ngrams = {ngram for text in texts for ngram in _iter_ngrams(text)}

    def overlaps(self, text: str) -> bool:
        """Whether `text` shares twelve consecutive words with a held-out text."""
        return not self._ngrams.isdisjoint(_iter_ngrams(text))


def _iter_ngrams(text: str) -> Iterator[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return zip(*(words[offset:] for offset in range(_NGRAM_LENGTH)))
