"""A hidden list of the outputs inside an input directory, so that they are not read as input."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

MANIFEST_NAME = ".refchoice-outputs"


def read_manifest(manifest: Path) -> set[Path]:
    """Return the listed outputs. Each line is a JSON string: a path relative to the manifest."""
    outputs = set()
    with suppress(FileNotFoundError):
        for line in manifest.read_bytes().splitlines():
            with suppress(ValueError, TypeError):
                outputs.add(manifest.parent / json.loads(line))
    return outputs


def register_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """List each output in the manifest of every input directory that contains it."""
    paths = {output.parent.resolve() / output.name for output in outputs}
    for directory in (path.resolve() for path in inputs if path.is_dir()):
        manifest = directory / MANIFEST_NAME
        contained = {path for path in paths if path.is_relative_to(directory)}
        if unlisted := sorted(contained - read_manifest(manifest)):
            with manifest.open("a", encoding="ascii") as file:
                file.writelines(
                    json.dumps(path.relative_to(directory).as_posix()) + "\n" for path in unlisted
                )
