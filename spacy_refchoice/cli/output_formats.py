"""The output formats, by extension."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ..editing.page import render_page_head, render_page_section
from ..formats.conllu_writer import render_conllu
from ..formats.csv_writer import render_csv, render_csv_header
from ..formats.docbin import merge_docbins, render_docbin
from ..formats.jsonl_writer import render_jsonl
from ..pipeline.components import RefChoice
from .workers import DocProcessor

Renderer = Callable[[Doc, int], bytes]


class Writer(NamedTuple):
    """An output format: `header`, followed by the bytes that `processor` returns for each Doc."""

    processor: DocProcessor
    header: bytes = b""
    #: For a format that cannot be streamed: converts the streamed file to the final content.
    finish: Callable[[Path], bytes] | None = None
    #: The options of `processor`. An interrupted output is resumed only if they are the same.
    options: str = ""


def make_annotation_processor(render: Renderer) -> DocProcessor:
    """Return a processor that passes the annotated Doc to `render`."""
    return partial(_render_doc, render)


def _render_doc(render: Renderer, component: RefChoice, doc: Doc, doc_index: int) -> bytes:
    return render(doc, doc_index)


def _render_html(component: RefChoice, doc: Doc, doc_index: int) -> bytes:
    return render_page_section(doc, component).encode()


WRITERS = {
    ".jsonl": Writer(make_annotation_processor(render_jsonl)),
    ".csv": Writer(make_annotation_processor(render_csv), render_csv_header()),
    ".conllu": Writer(make_annotation_processor(render_conllu)),
    ".spacy": Writer(make_annotation_processor(render_docbin), finish=merge_docbins),
    ".html": Writer(_render_html, render_page_head().encode()),
}


def get_writer(path: Path) -> Writer:
    if path.suffix.lower() not in WRITERS:
        raise ValueError(f"the output must end in one of {', '.join(WRITERS)}, unlike {path}")
    return WRITERS[path.suffix.lower()]
