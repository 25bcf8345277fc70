"""Marks edits inside a quotation with square brackets, as editors do."""

from collections.abc import Sequence
from dataclasses import replace

from .edits import Edit, EditContext


def bracket_edits(context: EditContext, edits: Sequence[Edit]) -> list[Edit]:
    """Return `edits` with adjacent ones merged and bracketed; none if that would create a link."""
    merged: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        if edit.old == edit.new:
            continue
        if merged and (gap := context.text[merged[-1].end : edit.start]) in ("", " "):
            previous = merged.pop()
            old, new = previous.old + gap + edit.old, previous.new + gap + edit.new
            edit = replace(edit, start=previous.start, old=old, new=new)
        merged.append(edit)
    if context.is_markup and any(_creates_link(context, edit) for edit in merged):
        return []
    return [replace(edit, new=f"[{edit.new}]") for edit in merged]


def _creates_link(context: EditContext, edit: Edit) -> bool:
    has_target = context.text.startswith(("(", "[", ":", "_"), edit.end)
    return has_target or edit.new.lower() in context.link_labels
