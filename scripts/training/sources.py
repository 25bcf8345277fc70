"""Unpacks the downloaded sources, and checks them against configs/sources.cfg."""

import csv
import hashlib
import logging
import re
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

from spacy.util import load_config

logger = logging.getLogger(__name__)


def unpack_sources(config: Path, downloads: Path, sources: Path) -> None:
    """Lay out each archive's files as the other steps expect. Existing directories are kept."""
    for name, source in load_config(config).items():
        target = sources / source["directory"]
        archives = sorted(downloads.glob(f"{source.get('archive', name)}.*"))
        if target.exists() or not archives:
            continue
        with tempfile.TemporaryDirectory() as directory:
            shutil.unpack_archive(archives[0], directory)
            for file in sorted(Path(directory).rglob("*")):
                match = re.fullmatch(source["members"], file.relative_to(directory).as_posix())
                if match and file.is_file():
                    (target / match[1]).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, target / match[1])
        if name == "names":
            _sum_births(target)


def _sum_births(directory: Path) -> None:
    """The Social Security Administration publishes one file a year."""
    births: dict[str, dict[str, int]] = defaultdict(lambda: {"F": 0, "M": 0})
    for path in directory.glob("yob*.txt"):
        for name, sex, count in csv.reader(path.read_text("utf-8").splitlines()):
            births[name.lower()][sex] += int(count)
    lines = (f"{name}\t{count['F']}\t{count['M']}\n" for name, count in sorted(births.items()))
    (directory / "first_names.tsv").write_text("name\tfemale\tmale\n" + "".join(lines), "utf-8")


def compute_checksum(directory: Path, names: str) -> str | None:
    """Of the contents of the files with these names, wherever they lie below the directory."""
    files = sorted(
        (f for f in directory.rglob("*") if re.fullmatch(names, f.name)), key=lambda f: f.name
    )
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest() if files else None


def verify_sources(config: Path, sources: Path) -> None:
    """`spacy project assets` only prints its failures, so this step is the one that stops."""
    for name, source in load_config(config).items():
        directory = sources / source["directory"]
        found = compute_checksum(directory, source["checked"])
        if found == source["sha256"]:
            continue
        problem = f"{name}: {directory} " + (f"has the checksum {found}" if found else "is missing")
        if source["pinned"]:
            raise ValueError(f"{problem}; expected {source['sha256']}")
        logger.warning("%s, so the models will differ a little from the shipped ones", problem)
