"""Converts a Doc, with the annotations that it already has, to a `Document`."""

from collections import Counter

import numpy as np
from spacy.attrs import DEP, HEAD, IDX, LENGTH, SENT_START, TAG
from spacy.tokens import Doc

from ..document import Document, Parse, Words, validation
from ..errors import InputError
from ..linguistics.turns import set_turns
from ..linguistics.ud_conversion import PENN_TAGS, convert_to_ud
from .span_groups import read_external_chains, recover_chains
from .storage import StoredData, get_stored_data, load_discourse, load_mentions, load_parse

_ENTITY_TYPES = {
    "PERSON": "person",
    "PER": "person",
    "ORG": "organization",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "DATE": "time",
    "TIME": "time",
    "EVENT": "event",
    "PRODUCT": "object",
}


def read_words(doc: Doc) -> Words:
    text = doc.text
    validation.check_limit("characters", len(text), validation.MAX_CHARACTERS)
    return Words.from_offsets(text, doc.to_array([IDX, LENGTH]).reshape(-1, 2).cumsum(1).tolist())


def get_source_text(doc: Doc) -> str:
    """Return the text with its markup unmasked. It has the same offsets as `doc.text`."""
    return doc._.ref_markup["source"] if doc._.ref_markup else doc.text


def get_token_indices(doc: Doc, words: Words) -> np.ndarray:
    """Return the token index of each word."""
    return doc.to_array(IDX).astype(np.int64).searchsorted(words.starts)


def read_document(doc: Doc, *, with_chains: bool = True) -> Document:
    data = get_stored_data(doc)
    if doc.lang_ not in ("en", ""):
        raise InputError(f"spacy_refchoice reads English only, not '{doc.lang_}'")
    words = read_words(doc)
    document = Document(
        words,
        speakers=validation.parse_input_speakers(words, doc._.ref_speakers or ()),
        genre=doc._.ref_genre,
        variety=validation.parse_variety(doc._.ref_variety),
        name=str((doc._.ref_fields or {}).get("id", "")),
    )
    set_turns(document)
    # Ignore data that was copied from a Doc with another text.
    if data is None or data.length != len(words.text):
        data = StoredData(len(words.text))
    if words:
        _read_syntax(doc, document, data)
    document.discourse = load_discourse(data, words)
    if with_chains:
        _read_chains(doc, document, data)
    return document


def _read_syntax(doc: Doc, document: Document, data: StoredData) -> None:
    words = document.words
    tokens = get_token_indices(doc, words)
    flags = doc.to_array(SENT_START).astype(np.int64)
    # A sentence may start at a whitespace token, which is not a word.
    is_start = np.diff((flags > 0).cumsum()[tokens], prepend=-1) > 0
    preset = np.where(is_start, 1, flags[tokens])
    document.preset_starts = preset.tolist()
    if doc.has_annotation("TAG"):
        document.preset_tags = _get_strings(doc, TAG, tokens)
    stored = load_parse(data, words)
    if doc.has_annotation("DEP") and all(deps := _get_strings(doc, DEP, tokens)):
        heads = _get_word_heads(doc, tokens)
        deps = ["ROOT" if head == i else dep for i, (head, dep) in enumerate(zip(heads, deps))]
        tags = document.preset_tags or [""] * len(words)
        if stored:
            # An earlier run has supplied the Penn tags that the Doc lacks.
            tags = [
                tag if tag in PENN_TAGS else stored_tag
                for tag, stored_tag in zip(tags, stored.tags)
            ]
        parse = Parse(is_start.tolist(), tags, heads, deps)
        longest = max(Counter(parse.sentences).values())
        validation.check_limit("words in a parsed sentence", longest, validation.MAX_SENTENCE_WORDS)
        document.parse = convert_to_ud(parse, words.lower)
        document.preset_starts = np.where(is_start, 1, -1).tolist()
    elif stored:
        keeps_preset = (preset * np.where(stored.sentence_starts, 1, -1) >= 0).all()
        document.parse = stored if keeps_preset else None
    for entity in doc.ents if doc.has_annotation("ENT_IOB") else ():
        if kind := _ENTITY_TYPES.get(entity.label_):
            word_range = words.get_word_range(entity.start_char, entity.end_char)
            document.preset_types |= dict.fromkeys(word_range, kind)


def _get_strings(doc: Doc, attribute: int, tokens: np.ndarray) -> list[str]:
    keys = doc.to_array(attribute)[tokens].tolist()
    names = {key: doc.vocab.strings[key] for key in set(keys)}
    return [names[key] for key in keys]


def _get_word_heads(doc: Doc, tokens: np.ndarray) -> list[int]:
    """Return heads as word indices, skipping whitespace tokens that a parser made heads."""
    heads = (doc.to_array(HEAD).astype(np.int64) + np.arange(len(doc))).tolist()
    words = {token: word for word, token in enumerate(tokens.tolist())}
    word_heads = []
    for token, word in words.items():
        head, visited = heads[token], set()
        while head not in words and head not in visited:
            visited.add(head)
            head = heads[head]
        word_heads.append(words.get(head, word))
    return word_heads


def _read_chains(doc: Doc, document: Document, data: StoredData) -> None:
    chains = read_external_chains(doc)
    if chains is None and data.mentions.exists:
        document.mentions = load_mentions(data.mentions, document.words)
        if data.gum_mentions.exists:
            document.gum_mentions = load_mentions(data.gum_mentions, document.words)
        document.predicted = data.source == "predicted"
        document.groups = {chain: list(members) for chain, members in data.groups}
    elif chains := chains or recover_chains(doc):
        document.mentions = validation.parse_input_mentions(document.words, chains)
