"""Reads the prose of a Markdown file, as markdown-it's tokens delimit it."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc

from ..document import validation
from .input_records import InputRecord, ReadOptions
from .markup import TextBlock, TextType, find_directive_offsets, make_masked_doc, protect_prose

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

# The front matter plugin recognizes YAML only.
_FRONT_MATTER = re.compile(r"\A ?(---|\+\+\+)[ \t]*\r?\n.*?^(?:\1|\.\.\.)[ \t]*\r?$", re.M | re.S)
#: Inline syntax that has no plugin: (the rule that it precedes, token type, pattern).
_EXTENSION_RULES = (
    ("escape", "math_inline", r"(?s)\\\(.{1,500}?\\\)|\\\[\s.{1,2000}?\\\]"),
    ("escape", "template", r"(?s)\{\{.{1,500}?\}\}|\{%.{1,500}?%\}|\{[#:.][^{}]{1,500}\}"),
    ("image", "wiki_link", r"\[\[[^\[\]\n]+\]\]"),
    ("image", "marker", r"\[(?:[ xX]|\^[^\[\]\s]+|\d[\d, –-]*)\]"),
    # Its definition may be in another file.
    ("image", "undefined_link", r"\[[^\[\]`<$]+\]"),
)
_CODE_TOKENS = frozenset(("code_inline", "math_inline", "math_inline_double", "template"))
_CODE_TAGS = frozenset("code kbd samp var tt pre math script style".split())
_PROTECTED_TAGS = _CODE_TAGS | {"a", "q", "cite", "blockquote"}
_HTML_TAG = re.compile(r"<(/?)([a-z]+)(?:\s[^<>]*)?(?<!/)>", re.I)


def read_markdown(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    doc = markdown_doc(nlp, input_record.content)
    doc._.ref_fields = {"id": input_record.path}
    return doc


def markdown_doc(nlp: Language, source: str) -> Doc:
    """Return a Doc of the prose in `source`, with the same character offsets.

    Inline code, math, link text and block quotes can be antecedents, but are never edited.
    """
    validation.check_limit("characters", len(source), validation.MAX_CHARACTERS)
    directive_offsets = find_directive_offsets(source, _iter_html)
    return make_masked_doc(nlp, source, _iter_blocks(source), directive_offsets)


def _iter_html(source: str) -> Iterator[str]:
    parser = _get_parser()
    for block in parser.parse(source):
        tokens = [block]
        if block.type == "inline":
            tokens = parser.inline.parse(block.content, parser, {"content": None}, [])
        yield from (token.content for token in tokens if token.type.startswith("html_"))


def _iter_blocks(source: str) -> Iterator[TextBlock]:
    body = source.replace("\ufeff", " ").replace("\0", " ")
    body = _FRONT_MATTER.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]), body)
    env: dict[str, Any] = {}
    quote_depth = html_depth = 0
    for token in _get_parser().parse(body, env):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif token.type == "html_block":
            for slash, tag in _HTML_TAG.findall(token.content):
                if tag.lower() in _PROTECTED_TAGS - {"a"}:
                    html_depth = max(html_depth + (-1 if slash else 1), 0)
        elif token.type == "inline" and token.map:
            text_types = _classify_inline(token.content, env)
            if quote_depth or html_depth:
                text_types = protect_prose(text_types)
            yield TextBlock(token.map[0], token.content, text_types)


def _classify_inline(content: str, env: dict[str, Any]) -> list[TextType]:
    """Return the type of each character of a block's inline content."""
    parser = _get_parser()
    matches: list[tuple[int, int, list[Token]]] = []
    parser.inline.parse(content, parser, {**env, "content": content, "matches": matches}, [])
    text_types = [TextType.MARKUP] * len(content)
    open_tags: dict[str, int] = {}
    for start, end, tokens in matches:
        # A delimiter that closed a pair is retyped or emptied; an unpaired one stays text.
        token = next((t for t in tokens if t.type != "text" or not t.content), None)
        if token is None:
            text_types[start:end] = [TextType.PROSE] * (end - start)
        elif token.type in _CODE_TOKENS or token.markup == "autolink":
            text_types[start:end] = [TextType.CODE] * (end - start)
        elif token.type == "link_open":
            # The tokens inside a link are matched before the link itself.
            text_types[start:end] = protect_prose(text_types[start:end])
        elif token.type in ("wiki_link", "undefined_link"):
            text_types[start:end] = [
                TextType.MARKUP if character in "[]" else TextType.READ_ONLY
                for character in content[start:end]
            ]
        elif token.info == "escape":
            text_types[end - 1] = TextType.READ_ONLY
        elif token.info == "entity" and start and not token.content.isspace():
            # The preceding word may continue in the entity, as in "it&rsquo;s".
            text_types[start - 1 : start] = protect_prose(text_types[start - 1 : start])
        elif token.type == "html_inline" and (match := _HTML_TAG.fullmatch(token.content)):
            tag = match[2].lower()
            if not match[1]:
                open_tags.setdefault(tag, start)
            elif tag in open_tags:
                _protect_element(text_types, tag, open_tags.pop(tag), end)
    for tag, start in open_tags.items():
        _protect_element(text_types, tag, start, len(content))
    return text_types


def _protect_element(text_types: list[TextType], tag: str, start: int, end: int) -> None:
    if tag in _CODE_TAGS:
        text_types[start:end] = [TextType.CODE] * (end - start)
    elif tag in _PROTECTED_TAGS:
        text_types[start:end] = protect_prose(text_types[start:end])


@cache
def _get_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.amsmath import amsmath_plugin
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # Pandoc's rules for dollar signs, under which "$5 or $6" is not math.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin).use(footnote_plugin, inline=False)
    # `_classify_inline` parses each block, and needs the delimiter tokens unmerged.
    parser.disable(["inline", "fragments_join", "footnote_tail"])
    ruler = parser.inline.ruler
    for next_rule, token_type, pattern in _EXTENSION_RULES:
        rule = partial(_match_extension, token_type, re.compile(pattern))
        ruler.before(next_rule, f"extension_{token_type}", rule)
    ruler.before("text", "record_match", partial(_record_match, ruler.getRules("")))
    return parser


def _match_extension(
    token_type: str, pattern: re.Pattern[str], state: "StateInline", silent: bool
) -> bool:
    # In silent mode the parser looks for the end of a link label, and counts brackets itself.
    match = None if silent else pattern.match(state.src, state.pos, state.posMax)
    if match:
        state.push(token_type, "", 0)
        state.pos = match.end()
    return match is not None


def _record_match(rules: list[Any], state: "StateInline", silent: bool) -> bool:
    """Apply the first inline rule that matches and record its range: tokens have no offsets."""
    if silent or state.src is not state.env["content"]:
        return False
    start, token_count = state.pos, len(state.tokens)
    matched = any(rule(state, False) for rule in rules)
    end = state.pos if matched else start + 1
    state.env["matches"].append((start, end, state.tokens[token_count:]))
    return matched
