"""The data types that the stages exchange. Indices refer to words, not to spaCy tokens."""

from .annotations import Discourse, Document, Mention, Parse, Scheme, Turn
from .words import Whitespace, Words

__all__ = ["Discourse", "Document", "Mention", "Parse", "Scheme", "Turn", "Whitespace", "Words"]
