"""Chains as span groups, in the layout of spacy-experimental."""

import re

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import InputError
from .storage import StoredData

PREFIX = "coref_clusters"
_HEAD_PREFIX = "coref_head_clusters"
_KEY = re.compile(r"(.+)_(\d+)")
# The label identifies this package's spans: `Doc.from_docs` and JSON drop group attributes.
_LABELS = {"predicted": "predicted_mention", "given": "given_mention"}
Chains = list[list[tuple[int, int]]]


def get_span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    """Return the tokens that overlap characters `start` to `end`."""
    span = doc.char_span(start, end, label) or doc.char_span(
        start, end, label, alignment_mode="expand"
    )
    if span is None:
        raise InputError(f"characters {start} to {end} are not in this Doc")
    return span


def _get_span_groups(doc: Doc, prefix: str) -> list[SpanGroup]:
    matches = filter(None, map(_KEY.fullmatch, doc.spans))
    return [doc.spans[m[0]] for m in sorted(matches, key=lambda m: int(m[2])) if m[1] == prefix]


def _get_chain_offsets(groups: list[SpanGroup]) -> Chains:
    # Retokenizing leaves a span's token offsets stale, but not its character offsets.
    try:
        return [[(span.start_char, span.end_char) for span in group] for group in groups if group]
    except IndexError as error:
        raise InputError(
            "the Doc was retokenized after its span groups were set: retokenize first"
        ) from error


def get_span_group_source(doc: Doc) -> str | None:
    """Return "given" or "predicted" if this package wrote the span groups, or else None."""
    group = doc.spans.get(f"{PREFIX}_1")
    label = group[0].label_ if group else None
    return next((source for source, source_label in _LABELS.items() if source_label == label), None)


def read_external_chains(doc: Doc) -> Chains | None:
    """Return the chains in span groups that another component wrote, or None."""
    if get_span_group_source(doc):
        return None
    return (
        _get_chain_offsets(_get_span_groups(doc, PREFIX))
        or _get_chain_offsets(_get_span_groups(doc, _HEAD_PREFIX))
        or None
    )


def recover_chains(doc: Doc) -> Chains | None:
    """Return the given chains in this package's span groups, for a Doc without `ref_data`."""
    if get_span_group_source(doc) != "given":
        return None
    groups = _get_span_groups(doc, PREFIX)
    if not all(group.attrs.get("intact") for group in groups):
        raise InputError(
            "this Doc's given chains may have been mixed with another's, as Doc.from_docs joins"
            " span groups of one name: set them again with spacy_refchoice.set_chains"
        )
    return _get_chain_offsets(groups)


def clear_span_groups(doc: Doc, *, include_heads: bool = False) -> None:
    for key in list(doc.spans):
        match = _KEY.fullmatch(key)
        if match and (match[1] == PREFIX or (include_heads and match[1] == _HEAD_PREFIX)):
            del doc.spans[key]


def write_span_groups(doc: Doc, data: StoredData) -> None:
    clear_span_groups(doc)
    starts, ends = data.mentions.get_column("start"), data.mentions.get_column("end")
    label = _LABELS[data.source or "given"]
    for group_number, mention_indices in enumerate(data.chains, start=1):
        key = f"{PREFIX}_{group_number}"
        spans = [get_span(doc, starts[i], ends[i], label) for i in mention_indices]
        doc.spans[key] = SpanGroup(doc, name=key, attrs={"intact": True}, spans=spans)
