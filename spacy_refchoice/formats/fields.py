"""The user's own keys and columns, and the provenance of chains in this package's output."""

import json
import zlib
from typing import Any


def merge_fields(fields: dict[str, Any], results: dict[str, Any]) -> dict[str, Any]:
    """Return both. A field with the name of a result is kept under the prefix `input_`."""
    merged: dict[str, Any] = {}
    for key, value in fields.items():
        name = key
        if key in results and not (key == "text" and value == results[key]):
            while name in results or name in fields or name in merged:
                name = f"input_{name}"
        merged[name] = value
    return merged | results


def compute_checksum(chains: Any) -> str:
    """Return a checksum of predicted chains, which shows on reading whether they were edited."""
    return f"{zlib.crc32(json.dumps(chains).encode()):08x}"
