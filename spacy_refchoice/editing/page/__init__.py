"""An annotated text as a self-contained web page, for a file or a notebook."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Template
from spacy.language import Language
from spacy.tokens import Doc

from ...pipeline.components import RefChoice, find_component
from ...pipeline.doc_reader import get_source_text
from .markup import merge_annotations, render_text
from .views import build_views


@dataclass(frozen=True)
class Page:
    """A complete HTML document, which notebooks display inline."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


def show(nlp: Language, doc: Doc) -> Page:
    """Return a page of the chains, predictions and findings of a Doc that `nlp` has annotated."""
    return Page(render_page_head() + render_page_section(doc, find_component(nlp)))


def render_page_head() -> str:
    """Return the start of the document. Any number of sections may follow it."""
    return _load_template("head.html").render(
        style=_read_resource("page.css"), script=_read_resource("page.js")
    )


def render_page_section(doc: Doc, component: RefChoice) -> str:
    views = build_views(doc, component)
    return _load_template("section.html").render(
        title=(doc._.ref_fields or {}).get("id", ""),
        views=views,
        text=render_text(get_source_text(doc), merge_annotations(views)),
    )


def _read_resource(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


@cache
def _load_template(name: str) -> Template:
    return Template(
        _read_resource(name),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
