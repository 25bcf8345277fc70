"""`refchoice check`: its options, and their precedence over `[tool.refchoice]`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from ..document.validation import parse_variety
from ..editing.rules import MIN_SCORE, RULES, validate_rules
from ..formats.readers import PROSE_FORMATS, find_files
from ..linter.config import Config, OutputFormat, find_config, load_config
from .check_runner import CheckRunner
from .options import AsJson, Inputs, ProcessCount, ignore_broken_pipe, wrap_command
from .pipeline_loader import Settings

_Select = Annotated[list[str] | None, Option(help=f"Only these rules: {', '.join(RULES)}.")]
_ExtendSelect = Annotated[list[str] | None, Option(help="These rules too.")]
_Ignore = Annotated[list[str] | None, Option(help="All rules but these.")]
_Style = Annotated[str | None, Option(help="The house style: american or british.")]
_MinScore = Annotated[
    float | None,
    Option(min=0, max=1, help="Omit findings with a lower score.", show_default=str(MIN_SCORE)),
]
_OutputFormat = Annotated[
    OutputFormat | None, Option(help="How to print findings.", show_default="full")
]
_Fix = Annotated[bool, Option("--fix", help="Apply the safe fixes to the files.")]
_Diff = Annotated[bool, Option("--diff", help="Print the safe fixes as a patch; write nothing.")]
_Baseline = Annotated[Path | None, Option(help="Omit the findings recorded in this file.")]
_UpdateBaseline = Annotated[
    bool, Option("--update-baseline", help="Record the current findings in the baseline.")
]
_ConfigPath = Annotated[
    Path | None, Option("--config", help="A TOML file to use, not the nearest pyproject.toml.")
]
_Isolated = Annotated[bool, Option("--isolated", help="Read no configuration file.")]


@wrap_command
def check(
    settings: Settings,
    inputs: Inputs,
    select: _Select = None,
    extend_select: _ExtendSelect = None,
    ignore: _Ignore = None,
    style: _Style = None,
    min_score: _MinScore = None,
    output_format: _OutputFormat = None,
    as_json: AsJson = False,
    fix: _Fix = False,
    diff: _Diff = False,
    baseline: _Baseline = None,
    update_baseline: _UpdateBaseline = False,
    config_path: _ConfigPath = None,
    isolated: _Isolated = False,
    n_process: ProcessCount = 1,
) -> None:
    """Find unclear pronouns, needless names and switches between "it" and "they"."""
    _reject_combination({"--fix": fix, "--diff": diff, "--update-baseline": update_baseline})
    _reject_combination({"--json": as_json, "--output-format": output_format, "--diff": diff})
    _reject_combination({"--config": config_path, "--isolated": isolated})
    if config_path:
        config = load_config(config_path)
    else:
        config = Config() if isolated else find_config(inputs)
    overrides: dict[str, Any] = {
        "style": parse_variety(style),
        "min_score": min_score,
        "output_format": OutputFormat.JSON if as_json else output_format,
        "baseline": baseline,
    }
    config = replace(config, **{key: v for key, v in overrides.items() if v is not None})
    config = _override_rules(config, *map(_split_rules, (select, extend_select, ignore)))
    runner = CheckRunner(settings, config, find_files(inputs, PROSE_FORMATS), n_process)
    with ignore_broken_pipe():
        if update_baseline:
            runner.update_baseline()
        elif diff:
            runner.print_diffs()
        else:
            runner.print_findings(fix=fix)
    raise typer.Exit(runner.exit_code)


def _reject_combination(values_by_option: dict[str, object]) -> None:
    options = [option for option, value in values_by_option.items() if value]
    if len(options) > 1:
        raise ValueError(f"{' and '.join(options)} cannot be combined")


def _split_rules(values: list[str] | None) -> list[str]:
    rules = [rule.strip() for value in values or () for rule in value.split(",")]
    validate_rules(rules)
    return rules


def _override_rules(
    config: Config, select: list[str], extend_select: list[str], ignore: list[str]
) -> Config:
    """`select` replaces the configured rules; `extend_select` and `ignore` modify them."""
    return replace(
        config, select=select or config.rules, extend_select=extend_select, ignore=ignore
    )
