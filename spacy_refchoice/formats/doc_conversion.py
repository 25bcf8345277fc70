"""Docs from the documents of tokenized corpora."""

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..document import Document
from ..pipeline.doc_reader import get_token_indices
from ..pipeline.doc_writer import set_columns, write_input_annotations, write_parse


def make_doc(vocab: Vocab, document: Document, **attributes: list[str]) -> Doc:
    """Convert `document` to a Doc. `attributes`, such as `lemma_`, have one value per word."""
    words, offset = document.words, 0
    tokens: list[str] = []
    spaces: list[bool] = []
    for start, end in zip([*words.starts, len(words.text)], [*words.ends, len(words.text)]):
        whitespace = words.text[offset:start]
        if tokens and whitespace.startswith(" "):
            spaces[-1], whitespace = True, whitespace[1:]
        for token in filter(None, (whitespace, words.text[start:end])):
            tokens.append(token)
            spaces.append(False)
        offset = end
    doc = Doc(vocab, words=tokens, spaces=spaces)
    positions = get_token_indices(doc, words).tolist()
    for name, values in attributes.items():
        for position, value in zip(positions, values):
            setattr(doc[position], name, value)
    if document.parse:
        write_parse(doc, document)
    elif document.preset_starts:
        flags = np.full(len(doc), -1)
        flags[positions] = document.preset_starts
        set_columns(doc, {SENT_START: flags})
    write_input_annotations(doc, document)
    doc._.ref_fields = {"id": document.name}
    doc._.ref_genre, doc._.ref_speakers = document.genre, document.speakers or None
    doc._.ref_variety = document.variety
    return doc
