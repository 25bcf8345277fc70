"""Coreference, referential choice and notional agreement for spaCy."""

import os
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from spacy.tokens import Doc

from . import pipeline as pipeline

if TYPE_CHECKING:
    from .classifiers.classifier import Classifier as Classifier
    from .editing.chunks import split_into_chunks as split_into_chunks
    from .editing.descriptions import Entity as Entity
    from .editing.generate import generate as generate
    from .editing.messages import resolve_messages as resolve_messages
    from .editing.naturalize import naturalize as naturalize
    from .editing.page import show as show
    from .editing.resolve import resolve as resolve
    from .editing.rules import check as check
    from .formats.markdown import markdown_doc as markdown_doc
    from .formats.readers import read_docs as read_docs
    from .formats.restructuredtext import restructuredtext_doc as restructuredtext_doc
    from .pipeline.doc_writer import set_chains as set_chains
    from .studies.factor_table import factor_table as factor_table

    __version__: str

# Otherwise, importing onnxruntime writes a device id and an event queue to the cache directory.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# spaCy imports this package for every pipeline, so the exports are imported on first use.
_EXPORT_MODULES = {
    "Classifier": "classifiers.classifier",
    "Entity": "editing.descriptions",
    "check": "editing.rules",
    "factor_table": "studies.factor_table",
    "generate": "editing.generate",
    "markdown_doc": "formats.markdown",
    "naturalize": "editing.naturalize",
    "read_docs": "formats.readers",
    "resolve": "editing.resolve",
    "resolve_messages": "editing.messages",
    "restructuredtext_doc": "formats.restructuredtext",
    "set_chains": "pipeline.doc_writer",
    "show": "editing.page",
    "split_into_chunks": "editing.chunks",
}
__all__ = list(_EXPORT_MODULES)


def _get_resolved_text(doc: Doc) -> str:
    """Like the other extensions, this is empty for a Doc that has no chains."""
    from .editing.resolve import resolve
    from .pipeline.record_reader import RecordReader

    return "" if RecordReader(doc).data.representatives is None else resolve(doc).text


# Registered here because `pipeline`, which has the other extensions, does not import `editing`.
Doc.set_extension("ref_resolved", getter=_get_resolved_text, force=True)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return version(__name__)
    if name not in _EXPORT_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_EXPORT_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__, "__version__"]
