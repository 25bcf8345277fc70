"""The `[tool.refchoice]` table of pyproject.toml."""

import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from ..document.validation import parse_variety
from ..editing.rules import DEFAULT_RULES, MIN_SCORE, validate_rules
from ..errors import InputError


class OutputFormat(StrEnum):
    FULL = "full"
    CONCISE = "concise"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"


@dataclass(frozen=True)
class Config:
    #: The directory that `exclude` and `per_file_ignores` are relative to.
    root: Path = Path()
    select: Sequence[str] = DEFAULT_RULES
    extend_select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    style: str | None = None
    min_score: float = MIN_SCORE
    exclude: GitIgnoreSpec = field(default_factory=lambda: GitIgnoreSpec([]))
    per_file_ignores: Sequence[tuple[GitIgnoreSpec, Sequence[str]]] = ()
    baseline: Path | None = None
    output_format: OutputFormat = OutputFormat.FULL

    @property
    def rules(self) -> list[str]:
        selected = dict.fromkeys((*self.select, *self.extend_select))
        return [rule for rule in selected if rule not in self.ignore]

    def is_excluded(self, path: Path | str) -> bool:
        return self._matches_path(self.exclude, path)

    def get_ignored_rules(self, path: Path | str) -> set[str]:
        """Return the rules that `per_file_ignores` turns off for `path`."""
        return {
            rule
            for patterns, rules in self.per_file_ignores
            if self._matches_path(patterns, path)
            for rule in rules
        }

    def _matches_path(self, patterns: GitIgnoreSpec, path: Path | str) -> bool:
        relative_path = get_relative_path(path, self.root)
        return not relative_path.startswith("../") and patterns.match_file(relative_path)


def get_relative_path(path: Path | str, directory: Path = Path()) -> str:
    """Return `path` relative to `directory`, with forward slashes on every platform."""
    path = Path(path)
    # The last component is not resolved: a symbolic link to a file keeps its own name.
    return Path(os.path.relpath(path.parent.resolve() / path.name, directory.resolve())).as_posix()


def find_config(inputs: Sequence[Path]) -> Config:
    """Return the nearest configuration above all `inputs`, or else above the working directory."""
    common_path = Path(os.path.commonpath([path.resolve() for path in inputs]))
    for directory in (common_path, *common_path.parents, Path.cwd(), *Path.cwd().parents):
        path = directory / "pyproject.toml"
        # A pyproject.toml that does not mention the tool may be invalid without consequence.
        if path.is_file() and b"refchoice" in path.read_bytes() and _read_table(path) is not None:
            return load_config(path)
    return Config()


def load_config(path: Path) -> Config:
    table, root = _read_table(path), path.absolute().parent
    if not isinstance(table, dict):
        raise InputError(f"{path} has no [tool.refchoice] table")
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in _PARSERS:
            raise InputError(
                f"{path}: unknown key {key!r} in [tool.refchoice]; expected {', '.join(_PARSERS)}"
            )
        try:
            values[key.replace("-", "_")] = _PARSERS[key](value)
        except ValueError as error:
            raise InputError(f"{path}: tool.refchoice.{key}: {error}") from error
    if "baseline" in values:
        values["baseline"] = root / values["baseline"]
    return Config(root, **values)


def _read_table(path: Path) -> Any:
    try:
        return tomllib.loads(path.read_text("utf-8-sig")).get("tool", {}).get("refchoice")
    except ValueError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from error


def _parse_string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected a string, not {value!r}")
    return value


def _parse_strings(value: Any) -> list[str]:
    if not isinstance(value, list):
        raise ValueError(f"expected an array of strings, not {value!r}")
    return list(map(_parse_string, value))


def _parse_rules(value: Any) -> list[str]:
    validate_rules(_parse_strings(value))
    return value


def _parse_score(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise ValueError(f"expected a number from 0 to 1, not {value!r}")
    return value


def _parse_patterns(value: Any) -> GitIgnoreSpec:
    # Git would not match "./docs", which is how a path is often typed.
    patterns = [p.removeprefix(".") if p.startswith("./") else p for p in _parse_strings(value)]
    return GitIgnoreSpec.from_lines(patterns)


def _parse_per_file_ignores(value: Any) -> list[tuple[GitIgnoreSpec, list[str]]]:
    if not isinstance(value, dict):
        raise ValueError(f"expected a table of patterns and rules, not {value!r}")
    return [(_parse_patterns([pattern]), _parse_rules(rules)) for pattern, rules in value.items()]


def _parse_output_format(value: Any) -> OutputFormat:
    if value not in list(OutputFormat):
        raise ValueError(f"expected one of {', '.join(OutputFormat)}, not {value!r}")
    return OutputFormat(value)


_PARSERS = {
    "select": _parse_rules,
    "extend-select": _parse_rules,
    "ignore": _parse_rules,
    "style": lambda value: parse_variety(_parse_string(value)),
    "min-score": _parse_score,
    "exclude": _parse_patterns,
    "per-file-ignores": _parse_per_file_ignores,
    "baseline": _parse_string,
    "output-format": _parse_output_format,
}
