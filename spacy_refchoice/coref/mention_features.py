"""The surface features of mentions that the link network compares pairwise."""

from collections import defaultdict
from itertools import count

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from ..document import Document
from ..encoder.network import BAG_SIZE, FeatureColumn

_ARTICLES = frozenset("the a an this that these those".split())
_STEM_LENGTH = 5


def compute_mention_features(
    document: Document, sentences: list[int], spans: np.ndarray
) -> np.ndarray:
    """Return one row per mention, given as (anchor, first word, last word) in text order."""
    words = document.words
    forms, lower = words.forms, words.lower
    paragraphs, quotations = words.paragraphs, words.quotations
    speakers = document.get_speaker_ids()
    string_ids: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    stems = [
        0 if word in STOP_WORDS or not word[0].isalnum() else string_ids[word[:_STEM_LENGTH]]
        for word in lower
    ]
    latest_word: dict[int, int] = {}
    latest_name: dict[int, int] = {}
    latest_text: dict[int, int] = {}
    rows = []
    for i, (anchor, start, last) in enumerate(spans.tolist()):
        end = last + 1 - (lower[last] in ("'s", "'") and last > start)
        content_start = start + (lower[start] in _ARTICLES and end - start > 1)
        name_end = anchor
        while name_end + 1 < end and forms[name_end + 1][0].isupper():
            name_end += 1
        word, last_word = string_ids[lower[anchor]], string_ids[lower[name_end]]
        text = string_ids[" ".join(lower[content_start:end])]
        capitals = [
            low[0]
            for form, low in zip(forms[content_start:end], lower[content_start:end])
            if form != low
        ]
        initials = string_ids["".join(capitals)] if len(capitals) > 1 else 0
        bag = [stem for stem in stems[content_start:end] if stem] + [0] * BAG_SIZE
        rows.append(
            [i, start, last, sentences[anchor], paragraphs[anchor], quotations[anchor]]
            + [speakers[anchor], word, stems[anchor], last_word, text, initials]
            + [latest_word.get(word, -1), latest_name.get(last_word, -1), latest_text.get(text, -1)]
            + bag[:BAG_SIZE]
        )
        latest_word[word] = latest_name[last_word] = latest_text[text] = i
    return np.array(rows, dtype=np.int32).reshape(-1, FeatureColumn.BAG + BAG_SIZE)


def argsort_spans(spans: np.ndarray) -> np.ndarray:
    """Return the indices that sort spans by first word, outer spans before nested ones."""
    return np.lexsort((-spans[:, 2], spans[:, 1]))
