"""Renders a text as paragraphs of nested, escaped HTML elements."""

import re
from collections import defaultdict
from html import escape

from .views import View

#: The `data-` attributes of each marked range, by start and end offset.
Marks = dict[tuple[int, int], dict[str, object]]
_BLANK_LINES = re.compile(r"\n\s*\n")
_LINE_END = re.compile(r"\n")


def merge_annotations(views: list[View]) -> Marks:
    """Return one mark per range. Each view's card is the attribute with that view's name."""
    marks: Marks = defaultdict(dict)
    for view in views:
        for start, end, card, attributes in view.annotations:
            lines = (" ".join(line.split()) for line in card)
            marks[start, end] |= {"range": f"{start}-{end}", view.name: "\n".join(lines)}
            marks[start, end] |= {key: v for key, v in attributes.items() if v is not None}
    return marks


def render_text(text: str, marks: Marks) -> str:
    """Elements must nest, so a mark that crosses the end of another is truncated there."""
    separator = _BLANK_LINES if _BLANK_LINES.search(text.strip()) else _LINE_END
    parts, offset = ['<div class="paragraph">'], 0
    open_ends: list[int] = []
    for start, end in [*sorted(marks, key=lambda r: (r[0], -r[1])), (len(text), None)]:
        while open_ends and open_ends[-1] <= start:
            parts += escape(text[offset : open_ends[-1]]), "</span>"
            offset = open_ends.pop()
        unmarked = escape(text[offset:start])
        if not open_ends:
            unmarked = separator.sub(r'\g<0></div><div class="paragraph">', unmarked)
        parts.append(unmarked)
        offset = start
        if end is not None:
            attributes = "".join(
                f' data-{key}="{escape(str(value))}"' for key, value in marks[start, end].items()
            )
            parts.append(f'<span class="mark" tabindex="-1"{attributes}>')
            open_ends.append(min([end, *open_ends[-1:]]))
    return "".join(parts) + "</div>"
