"""Stored models: ONNX and JSON files with checksums. Loading one executes none of its content."""

import json
import zlib
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FORMAT_VERSION = 1
MODEL_DIRECTORY = Path(__file__).parent / "models"
_META_FILE = "meta.json"
_SUFFIXES = (".json", ".onnx", ".safetensors")


class ModelArchive:
    """A model's files, held in memory. Sessions are opened on first use and never pickled.

    A directory is read lazily too: a saved pipeline contains its own copy of each model, and must
    load even if the `path` in its config does not exist.
    """

    def __init__(self, source: dict[str, bytes] | Path) -> None:
        self._source = source.absolute() if isinstance(source, Path) else source
        self._sessions: dict[str, InferenceSession] = {}

    @cached_property
    def files(self) -> dict[str, bytes]:
        directory = self._source
        if not isinstance(directory, Path):
            return _verify_checksums(directory, "the model")
        if not directory.is_dir():
            raise FileNotFoundError(f"there is no model directory at {directory}")
        paths = (path for path in directory.iterdir() if path.suffix in _SUFFIXES)
        return _verify_checksums(
            {path.name: path.read_bytes() for path in paths}, f"the model in {directory}"
        )

    @cached_property
    def meta(self) -> dict[str, Any]:
        return json.loads(self.files[_META_FILE])

    @classmethod
    def load(cls, source: dict[str, bytes] | Path) -> "ModelArchive":
        """Read the files and verify their checksums eagerly."""
        archive = cls(source)
        _ = archive.files
        return archive

    @classmethod
    def create(cls, files: dict[str, bytes], **meta: Any) -> "ModelArchive":
        meta |= {"format": FORMAT_VERSION}
        meta["checksums"] = _compute_checksums(files, meta)
        return cls({**files, _META_FILE: json.dumps(meta).encode()})

    def write(self, directory: Path) -> None:
        directory.mkdir(parents=True, exist_ok=True)
        for name, content in self.files.items():
            (directory / name).write_bytes(content)

    def get_session(
        self, name: str, *, threads: int = 1, provider: str = "CPUExecutionProvider"
    ) -> "InferenceSession":
        if name not in self._sessions:
            # Imported lazily: spaCy imports this module for every pipeline.
            import onnxruntime

            if provider not in (available := onnxruntime.get_available_providers()):
                raise ValueError(f"onnxruntime has no provider {provider!r}, only {available}")
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            options.inter_op_num_threads = 1
            options.log_severity_level = 3
            # Input shapes vary between calls, so cached memory patterns would accumulate.
            options.enable_mem_pattern = False
            model = self.files[f"{name}.onnx"]
            self._sessions[name] = onnxruntime.InferenceSession(model, options, [provider])
        return self._sessions[name]

    def __reduce__(self) -> tuple[type["ModelArchive"], tuple[dict[str, bytes]]]:
        return ModelArchive, (self.files,)


def _verify_checksums(files: dict[str, bytes], origin: str) -> dict[str, bytes]:
    try:
        meta = json.loads(files[_META_FILE])
        version, checksums = meta["format"], dict(meta["checksums"])
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{origin} is corrupt: its {_META_FILE} is missing or unreadable"
        ) from error
    if version != FORMAT_VERSION:
        raise ValueError(
            f"{origin} has format {version}, but this release reads format {FORMAT_VERSION}:"
            " upgrade spacy_refchoice"
        )
    actual = _compute_checksums(files, meta)
    for name in sorted(checksums.keys() | {_META_FILE}):
        if actual.get(name) != checksums.get(name):
            raise ValueError(f"{origin} is corrupt: {name} is missing or has the wrong checksum")
    return files


def _compute_checksums(files: dict[str, bytes], meta: dict[str, Any]) -> dict[str, int]:
    settings = json.dumps({k: v for k, v in meta.items() if k != "checksums"}, sort_keys=True)
    contents = {**files, _META_FILE: settings.encode()}
    return {name: zlib.crc32(content) for name, content in contents.items()}
