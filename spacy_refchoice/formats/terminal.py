"""Results as a colored view for a terminal."""

import re
from collections import defaultdict
from typing import Any

from spacy.tokens import Doc
from typer import style

from .jsonl_writer import build_record

_COLORS = ("cyan", "yellow", "green", "magenta", "bright_blue", "bright_red")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CELL_WIDTH = 28


def strip_control_characters(text: str) -> str:
    """Remove control characters, so that `text` cannot contain terminal escape sequences."""
    return _CONTROL.sub("", text)


def format_single_line(text: str) -> str:
    """Return `text` without control characters, and with a space for each line break."""
    return strip_control_characters(" ".join(text.splitlines()))


def render_terminal(doc: Doc, doc_index: int) -> bytes:
    record = build_record(doc)
    parts = [
        style(format_single_line(str(record["id"])), bold=True),
        _render_mentions(record).strip(),
    ]
    text = record["text"]

    def format_cells(row: dict[str, Any]) -> list[str]:
        mention, antecedent = text[row["start"] : row["end"]], text[slice(*row["antecedent"])]
        return [str(row["chain"] + 1), _truncate_text(mention), _truncate_text(antecedent)]

    choices = [
        [*format_cells(c), c["observed"], f"{c['predicted']} {c['probs'][c['predicted']]:.2f}"]
        for c in record["choices"]
        if c["has_choice"]
    ]
    agreement = [
        [
            *format_cells(a),
            f"notional ({a['type']})" if a["notional"] else "strict",
            f"{a['probability']:.2f}",
        ]
        for a in record["agreement"]
    ]
    verbs = [
        [
            _truncate_text(text[slice(*v["subject"])]),
            _truncate_text(text[slice(*v["verb"])]),
            v["type"],
        ]
        for v in record["verb_agreement"]
    ]
    parts += _render_table(["chain", "anaphor", "antecedent", "written", "predicted"], choices)
    parts += _render_table(["chain", "pronoun", "antecedent", "agreement", "P(plural)"], agreement)
    parts += _render_table(["singular subject", "plural verb", "type"], verbs)
    if not record["chains"]:
        parts.append("No chains.")
    return ("\n" * bool(doc_index) + "\n\n".join(filter(None, parts)) + "\n").encode()


def _render_mentions(record: dict[str, Any]) -> str:
    """Return the text with each mention in brackets, numbered and colored by its chain."""
    opening: dict[int, list[int]] = defaultdict(list)
    closing: dict[int, list[int]] = defaultdict(list)
    for mention in record["mentions"]:
        if mention["chain"] is not None:
            opening[mention["start"]].append(mention["chain"])
            closing[mention["end"]].insert(0, mention["chain"])
    text, parts, offset = record["text"], [], 0
    inside: list[int] = []

    def colorize_text(segment: str, chain: int) -> str:
        return style(segment, fg=_COLORS[chain % len(_COLORS)])

    for position in sorted({*opening, *closing, len(text)}):
        segment, offset = strip_control_characters(text[offset:position]), position
        parts.append(colorize_text(segment, inside[-1]) if inside else segment)
        for chain in closing[position]:
            parts.append(colorize_text(f"]{chain + 1}", chain))
            inside.remove(chain)
        parts += [colorize_text("[", chain) for chain in opening[position]]
        inside += opening[position]
    return "".join(parts)


def _truncate_text(text: str) -> str:
    text = " ".join(strip_control_characters(text).split())
    return text if len(text) <= _CELL_WIDTH else text[: _CELL_WIDTH - 3] + "..."


def _render_table(header: list[str], rows: list[list[str]]) -> list[str]:
    if not rows:
        return []
    widths = [max(map(len, column)) for column in zip(header, *rows)]
    head, *lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows))
    return ["\n".join([style(head, underline=True), *lines])]
