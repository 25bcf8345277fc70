"""Gold documents as a user would give them: as text alone."""

from functools import cache

import spacy

from spacy_refchoice.document import Document
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.pipeline.doc_reader import read_document

_get_tokenizer = cache(lambda: spacy.blank("en"))


def annotate_text(
    text: str, annotator: Annotator, speakers: list[tuple[int, int, str]] | None = None
) -> Document:
    document = read_document(_get_tokenizer()(text))
    document.speakers = speakers or []
    annotator.annotate(document)
    return document
