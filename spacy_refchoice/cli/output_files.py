"""Replacing output files atomically, without losing an input, a result or a permission."""

import os
import stat
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..formats.readers import STANDARD_INPUT


def get_file_ids(paths: Iterable[Path]) -> set[tuple[int, int]]:
    """Return the device and inode of each file that exists. Standard input may be a file too."""
    file_ids = set()
    for path in paths:
        with suppress(OSError):
            status = os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else path.stat()
            file_ids.add((status.st_dev, status.st_ino))
    return file_ids


def check_outputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    input_ids = get_file_ids(inputs)
    for output in outputs:
        if output.exists() and not output.is_file():
            raise ValueError(f"the output {output} is a directory or a device, not a file")
        if get_file_ids([output]) & input_ids:
            raise ValueError(f"the output {output} is also an input: choose another name")


def check_empty_result(output: Path, content: bytes) -> None:
    """Refuse to replace an earlier result by `content`, the result of an empty input."""
    size = output.stat().st_size if output.exists() else 0
    if size and (size != len(content) or output.read_bytes() != content):
        raise ValueError(f"the input is empty, so {output} was not replaced")


def open_temporary(path: Path, output: Path) -> BinaryIO:
    """Open `path` for appending. Other users get no more access to it than to `output`."""
    if not output.exists():
        return path.open("ab")
    mode = stat.S_IMODE(output.stat().st_mode) | stat.S_IRUSR | stat.S_IWUSR
    file = open(path, "ab", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    path.chmod(mode)
    return file


def replace_file(temporary: Path, path: Path) -> None:
    if path.exists():
        status = path.stat()
        # Windows has no chown, and only root can keep another user as the owner.
        with suppress(AttributeError, OSError):
            os.chown(temporary, status.st_uid, status.st_gid)
        temporary.chmod(status.st_mode)
    temporary.replace(path)


def write_atomically(path: Path, content: bytes) -> None:
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.new")
    try:
        with open_temporary(temporary, path) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        replace_file(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def lock_output(output: Path) -> Iterator[None]:
    """Hold an exclusive lock on `output`. The operating system releases it if the process dies."""
    from filelock import FileLock, Timeout

    path = output.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    lock_path = path.with_name(f".{path.name}.lock")
    lock = FileLock(lock_path)
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise ValueError(f"another process is writing {output}") from error
    try:
        yield
    finally:
        # Deleted while still locked. A process that opened the file earlier cannot acquire it
        # afterwards: filelock rejects an unlinked file. Windows refuses to delete an open one.
        with suppress(OSError):
            lock_path.unlink()
        lock.release()
