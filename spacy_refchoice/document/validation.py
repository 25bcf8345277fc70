"""Input validation: size limits, variety names, and the offsets of chains and speakers."""

import re
from collections.abc import Iterable
from numbers import Real
from typing import Any

from ..errors import InputError
from .annotations import Mention
from .words import Words

MAX_CHARACTERS = 20_000_000
MAX_SENTENCE_WORDS = 10_000
MAX_MENTIONS = 2_000_000
MAX_MENTION_WORDS = 2_000
_VARIETY_PATTERNS = {
    "american": re.compile(r"(en)?(american|usa?|ame)(english)?"),
    "british": re.compile(r"(en)?(british|uk|gb|bre)(english)?"),
}


def check_limit(description: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{size:,} {description} is over the limit of {limit:,}")


def find_variety(name: Any) -> str | None:
    """Return the variety that a name such as "British", "US" or "en-GB" stands for, or None."""
    key = re.sub(r"[\s._-]", "", str(name).lower())
    return next((v for v, pattern in _VARIETY_PATTERNS.items() if pattern.fullmatch(key)), None)


def parse_variety(variety: Any) -> str | None:
    if not variety or str(variety).isspace():
        return None
    if (normalized := find_variety(variety)) is None:
        raise InputError(f"variety must be 'american' or 'british', not {variety!r}")
    return normalized


def parse_input_mentions(words: Words, chains: Any) -> list[Mention]:
    """Return mentions in text order, from chains of Spans or of (start, end) character offsets."""
    chains = [_require_list(chain, "a chain") for chain in _require_list(chains, "chains")]
    check_limit("mentions", sum(map(len, chains)), MAX_MENTIONS)
    mentions = []
    for chain_id, chain in enumerate(chains):
        if not chain:
            raise InputError(f"chain {chain_id} has no mentions")
        for start, end in {
            _parse_offsets(words, pair, "a mention", "[start, end]") for pair in chain
        }:
            word_range = words.get_word_range(start, end)
            if not word_range:
                raise InputError(f"the mention [{start}, {end}] covers only whitespace")
            check_limit("words in a mention", len(word_range), MAX_MENTION_WORDS)
            mentions.append(Mention(word_range.start, word_range.stop, start, end, chain_id))
    return sorted(mentions, key=lambda mention: mention.sort_key)


def parse_input_speakers(words: Words, turns: Any) -> list[tuple[int, int, str]]:
    shape = "[start, end, name]"
    return [
        (*_parse_offsets(words, turn, "a speaker's turn", shape), str(turn[2]))
        for turn in _require_list(turns, "speakers")
    ]


def _require_list(value: Any, description: str) -> list[Any]:
    if not isinstance(value, Iterable) or isinstance(value, str | dict):
        raise InputError(f"{description} must be a list, not {value!r:.60}")
    return list(value)


def _parse_offsets(words: Words, value: Any, description: str, shape: str) -> tuple[int, int]:
    if hasattr(value, "start_char"):
        value = value.start_char, value.end_char
    if (
        not isinstance(value, list | tuple)
        or len(value) != len(shape.split())
        or not all(
            isinstance(offset, Real) and not isinstance(offset, bool) and offset % 1 == 0
            for offset in value[:2]
        )
    ):
        raise InputError(f"{description} must be {shape} with integer offsets, not {value!r:.60}")
    start, end = int(value[0]), int(value[1])
    if not 0 <= start < end <= len(words.text):
        raise InputError(
            f"{description} has the offsets [{start}, {end}], which are not a range within the text"
            f" of {len(words.text)} characters"
        )
    return start, end
