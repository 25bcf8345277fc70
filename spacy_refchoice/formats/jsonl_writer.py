"""Results as JSON Lines."""

import json
from typing import Any

from spacy.tokens import Doc

from ..document.validation import find_variety
from ..pipeline.doc_reader import get_source_text
from ..pipeline.record_reader import RecordReader
from ..pipeline.tables import AgreementRow, ChoiceRow, MentionRow
from .fields import compute_checksum, merge_fields


def build_record(doc: Doc) -> dict[str, Any]:
    """Return an annotated Doc as plain values, with the input's character offsets."""
    reader = RecordReader(doc)
    data = reader.data
    chains = [list(map(reader.get_offsets, chain)) for chain in data.chains]
    results = {
        "text": get_source_text(doc),
        "chains": chains,
        "chains_source": data.source,
        **({"chains_checksum": compute_checksum(chains)} if data.source == "predicted" else {}),
        "chain_names": [row._asdict() for row in data.names],
        "mentions": [_dump_mention(reader, *entry) for entry in enumerate(reader.mentions)],
        "choices": [_dump_choice(reader, row) for row in data.choices],
        "agreement": [_dump_agreement(reader, row) for row in data.agreement],
        "verb_agreement": [row._asdict() for row in data.verbs],
        "groups": [
            _dump_location(reader, index) | {"members": list(map(reader.get_offsets, members))}
            for index, members in reader.get_group_indices()
        ],
        "units": [row._asdict() for row in data.units],
    }
    return merge_fields(_collect_fields(doc), results)


def _dump_location(reader: RecordReader, mention_index: int) -> dict[str, Any]:
    start, end = reader.get_offsets(mention_index)
    return {"start": start, "end": end, "chain": reader.get_chain_id(mention_index)}


def _dump_mention(reader: RecordReader, mention_index: int, row: MentionRow) -> dict[str, Any]:
    return _dump_location(reader, mention_index) | {
        "head": row.head,
        "kind": row.kind,
        "entity_type": row.entity_type,
        "confidence": row.confidence,
        "status": reader.get_status(mention_index),
        **({"reason": row.reason} if row.reason else {}),
        "link": None if row.link is None else reader.get_offsets(row.link),
        "rivals": [[*reader.get_offsets(rival), probability] for rival, probability in row.rivals],
    }


def _dump_choice(reader: RecordReader, row: ChoiceRow) -> dict[str, Any]:
    return _dump_location(reader, row.mention) | {
        "antecedent": reader.get_offsets(row.antecedent),
        "observed": row.observed,
        "predicted": row.predicted,
        "probs": row.probs_by_form,
        "zero_antecedent": row.zero,
        "group_antecedent": list(map(reader.get_offsets, row.group)),
        "competitor": None if row.competitor is None else reader.get_offsets(row.competitor),
        "has_choice": row.has_choice,
    }


def _dump_agreement(reader: RecordReader, row: AgreementRow) -> dict[str, Any]:
    return _dump_location(reader, row.mention) | {
        "antecedent": reader.get_offsets(row.antecedent),
        "notional": row.notional,
        "probability": row.probability,
        "type": row.type,
    }


def _collect_fields(doc: Doc) -> dict[str, Any]:
    """Return the input's fields with the Doc's genre, variety and speakers."""
    fields = dict(doc._.ref_fields or {})
    if isinstance(fields.get("speakers"), str):
        # A CSV column, which would not read back as turns.
        fields = merge_fields(fields, {"speakers": None})
        del fields["speakers"]
    if doc._.ref_variety and find_variety(fields.get("variety")) != doc._.ref_variety:
        fields["variety"] = doc._.ref_variety
    context = {"genre": doc._.ref_genre, "speakers": doc._.ref_speakers}
    return fields | {key: value for key, value in context.items() if value}


def render_jsonl(doc: Doc, doc_index: int) -> bytes:
    return json.dumps(build_record(doc), ensure_ascii=False).encode() + b"\n"
