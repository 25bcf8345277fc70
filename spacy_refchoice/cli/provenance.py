"""provenance.json: how a study's output was made, and whether it has been edited since."""

import hashlib
import json
import platform
import sys
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from pathlib import Path

from ..formats.readers import STANDARD_INPUT, Annotation
from ..pipeline.components import RefChoice
from ..studies.samples import Sample

FILE_NAME = "provenance.json"
_LIBRARIES = "spacy_refchoice spacy onnxruntime numpy scikit-learn statsmodels".split()
# The tables that users fill in.
_EDITABLE_FILES = [
    f"{name}.csv" for name in ("cases", "divergences", "questions", "rows", "verbs", "verb_rows")
]


def render_provenance(
    outputs: Mapping[str, bytes],
    inputs: Iterable[Path],
    component: RefChoice,
    samples: list[Sample],
) -> bytes:
    predicted = [annotation for sample in samples for annotation in sample.predicted_annotations]
    provenance = {
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        "command": ["refchoice", *sys.argv[1:]],
        "documents": len(samples),
        "documents_with_predicted": {a.value: predicted.count(a) for a in Annotation},
        "model_sha256": {
            name: _hash_contents(component.get_archive(name).files)
            for name in component.model_names
        },
        "input_sha256": {str(path): _hash_file(path) for path in inputs},
        "output_sha256": _hash_contents(outputs),
    }
    return json.dumps(provenance, indent=2).encode() + b"\n"


def check_unedited(directory: Path) -> None:
    """Refuse an output directory in which a user has filled in a table of an earlier run."""
    if not (directory / FILE_NAME).is_file():
        return
    try:
        hashes = dict(json.loads((directory / FILE_NAME).read_bytes())["output_sha256"])
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{directory / FILE_NAME} is not a study's: choose another output"
        ) from error
    for name in _EDITABLE_FILES:
        if name in hashes and _hash_file(directory / name) not in (None, hashes[name]):
            raise ValueError(
                f"{directory / name} has been edited and would be overwritten: rename it, or"
                " choose another output directory"
            )


def _hash_contents(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())}


def _hash_file(path: Path) -> str | None:
    """Return None for a missing file, and for a stream, which cannot be read again."""
    if path == STANDARD_INPUT or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
