"""Reads the prose of a reStructuredText file, as the docutils tree delimits it."""

import re
from collections.abc import Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..document import validation
from ..errors import InputError
from .input_records import InputRecord, ReadOptions
from .markup import TextBlock, TextType, find_directive_offsets, make_masked_doc, protect_prose

# docutils would split lines at most of these, and so miscount them.
_CONTROL_CHARACTERS = re.compile("[\0\v\f\x1c-\x1e\x85\u2028\u2029\ufeff]")
# An edit would misalign a table's columns. A system message holds an unknown directive.
_SKIPPED_NODES = frozenset(("table", "system_message", "substitution_definition"))
_TEXT_TYPE_BY_NODE = {
    **dict.fromkeys(("#text", "emphasis", "strong"), TextType.PROSE),
    **dict.fromkeys(("reference", "target"), TextType.READ_ONLY),
    **dict.fromkeys(("footnote_reference", "citation_reference"), TextType.MARKUP),
}


def read_restructuredtext(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    doc = restructuredtext_doc(nlp, input_record.content)
    doc._.ref_fields = {"id": input_record.path}
    return doc


def restructuredtext_doc(nlp: Language, source: str) -> Doc:
    """Return a Doc of the prose in `source`, with the same character offsets.

    Literals, roles, link text, titles and block quotes can be antecedents, but are never edited.
    """
    validation.check_limit("characters", len(source), validation.MAX_CHARACTERS)
    try:
        blocks = _iter_blocks(_parse_source(source), is_quoted=False)
        return make_masked_doc(nlp, source, blocks, find_directive_offsets(source, _iter_comments))
    except RecursionError:
        raise InputError("the reStructuredText is nested too deeply to parse") from None


def _parse_source(source: str) -> Any:
    from docutils.frontend import get_default_settings
    from docutils.parsers.rst import Parser
    from docutils.utils import new_document

    settings = get_default_settings(Parser)
    # Directives must not read other files or URLs, and markup errors are not reported.
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.syntax_highlight = "none"
    settings.line_length_limit = settings.tab_width * len(source)
    tree = new_document("<source>", settings)
    Parser().parse(_CONTROL_CHARACTERS.sub(" ", source.removeprefix("\ufeff")), tree)
    return tree


def _iter_comments(source: str) -> Iterator[str]:
    return (node.astext() for node in _parse_source(source).findall() if node.tagname == "comment")


def _iter_blocks(parent: Any, *, is_quoted: bool) -> Iterator[TextBlock]:
    for node in parent.children:
        if node.tagname == "paragraph" and node.line:
            text_types = _classify_inline(node)
            text_types = protect_prose(text_types) if is_quoted else text_types
            yield TextBlock(node.line - 1, node.rawsource, text_types)
        elif node.tagname == "title" and parent.tagname == "section":
            # A title is a link target and must fit its underline, which is at `node.line`.
            yield TextBlock(node.line - 2, node.rawsource, protect_prose(_classify_inline(node)))
        elif node.tagname not in _SKIPPED_NODES:
            yield from _iter_blocks(node, is_quoted=is_quoted or node.tagname == "block_quote")


def _classify_inline(block: Any) -> list[TextType]:
    """Return the type of each character of `block.rawsource`."""
    content, cursor = block.rawsource, 0
    text_types = [TextType.MARKUP] * len(content)
    for node in block.children:
        raw_text = _get_raw_text(node)
        start = content.find(raw_text, cursor)
        if start < 0 or not (node.children or node.tagname == "#text"):
            continue
        cursor = end = start + len(raw_text)
        text_type = _TEXT_TYPE_BY_NODE.get(node.tagname, TextType.CODE)
        if node.children and text_type is not TextType.CODE:
            inner_text = _get_raw_text(node.children[0])
            if inner_text == raw_text or inner_text not in raw_text:
                text_type = TextType.CODE  # A bare URL, or a role that generates its text.
            else:
                start += raw_text.index(inner_text)
                end = start + len(inner_text)
        text_types[start:end] = [text_type] * (end - start)
    return text_types


def _get_raw_text(node: Any) -> str:
    # Text nodes store each escaping backslash as NUL.
    return str(node).replace("\0", "\\") if node.tagname == "#text" else node.rawsource
