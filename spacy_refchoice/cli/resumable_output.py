"""An output file that is replaced atomically, and that an interrupted job can resume."""

import json
import os
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from .output_files import check_empty_result, open_temporary, replace_file, write_atomically
from .output_formats import Writer

_CHECKPOINT_INTERVAL_SECONDS = 1.0


@dataclass
class Progress:
    #: Identifies the inputs and settings. Only a run with the same ones may resume.
    job: str | None
    record_count: int = 0
    error_count: int = 0
    bytes_read: int = 0
    bytes_written: int = 0
    finished: bool = False


class ResumableOutput:
    """Writes to a hidden file beside `output`, with periodic checkpoints.

    The caller holds the lock on `output`.
    """

    def __init__(self, output: Path, writer: Writer, job: str | None) -> None:
        self.output, self.writer = output, writer
        path = output.resolve()
        self._partial_path = path.with_name(f".{path.name}.partial")
        self._checkpoint_path = path.with_name(f".{path.name}.progress")
        self.progress = self._load_checkpoint(job) or Progress(job)
        if not self.progress.finished:
            self._file = open_temporary(self._partial_path, output)
            self._file.truncate(self.progress.bytes_written)
            if not self.progress.bytes_written:
                self.progress.bytes_written = self._file.write(writer.header)
            self._save_checkpoint()

    def _load_checkpoint(self, job: str | None) -> Progress | None:
        if job is None or not self._checkpoint_path.exists():
            return None
        fields = json.loads(self._checkpoint_path.read_text("utf-8"))
        # Compared first: another release's checkpoint may have other fields.
        if fields["job"] != job:
            return None
        progress = Progress(**fields)
        if progress.finished:
            is_valid = self.output.exists()
        else:
            is_valid = (
                self._partial_path.exists()
                and self._partial_path.stat().st_size >= progress.bytes_written
            )
        return progress if is_valid else None

    def add_record(self, content: bytes | None, bytes_read: int) -> None:
        """Append one record's output. `content` is None if the record failed."""
        progress = self.progress
        progress.record_count += 1
        progress.error_count += content is None
        progress.bytes_read += bytes_read
        progress.bytes_written += self._file.write(content or b"")
        if time.monotonic() - self._saved_at > _CHECKPOINT_INTERVAL_SECONDS:
            self._save_checkpoint()

    def _save_checkpoint(self) -> None:
        if not self._file.closed:
            self._file.flush()
            os.fsync(self._file.fileno())
        write_atomically(self._checkpoint_path, json.dumps(asdict(self.progress)).encode())
        self._saved_at = time.monotonic()

    def finish_output(self, incomplete_output: Path) -> Path | None:
        """Move the result to its path and return that path; None if every record failed.

        A result that lacks some records goes to `incomplete_output` if the output exists.
        """
        progress, target = self.progress, self.output
        if progress.finished:
            return target
        self._save_checkpoint()
        self._file.close()
        if progress.error_count and target.exists():
            target = incomplete_output
        if progress.error_count and progress.error_count == progress.record_count:
            self._partial_path.unlink()
            return None
        result = self._partial_path
        if self.writer.finish:
            result = self._partial_path.with_suffix(".merged")
            with open_temporary(result, self.output) as file:
                file.truncate(0)
                file.write(self.writer.finish(self._partial_path))
        if not progress.bytes_read or not result.stat().st_size:
            try:
                check_empty_result(target, result.read_bytes())
            except ValueError:
                for path in {result, self._partial_path, self._checkpoint_path}:
                    path.unlink()
                raise
        if target != self.output:
            result.chmod(self.output.stat().st_mode)
        replace_file(result, target.resolve())
        self._partial_path.unlink(missing_ok=True)
        progress.finished = target == self.output
        self._save_checkpoint()
        return target

    def delete_checkpoint(self) -> None:
        """Delete the progress file. Call after every output shard is complete."""
        self._checkpoint_path.unlink(missing_ok=True)
