"""`refchoice generate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..editing.descriptions import Entity
from ..editing.generate import generate as generate_text
from ..errors import InputError
from ..formats.input_records import ReadOptions
from ..formats.readers import split_files
from ..formats.terminal import strip_control_characters
from .options import (
    wrap_command,
)
from .pipeline_loader import Settings, get_pipeline


@wrap_command
def generate(
    settings: Settings,
    file: Annotated[Path, Argument(help='JSON with a "template" and its "entities".')],
    as_json: Annotated[
        bool, Option("--json", help="Give each slot's form and probabilities too.")
    ] = False,
) -> None:
    """Fill a template's slots with names, descriptions and pronouns."""
    [input_record] = split_files([file], ReadOptions(settings.read_options.encoding, format="text"))
    if isinstance(input_record.content, InputError):
        raise InputError(input_record.format_error(input_record.content))
    try:
        request = json.loads(input_record.content)
        entities = {key: Entity(**fields) for key, fields in request["entities"].items()}
        template = request["template"] + ""
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise ValueError(
            f'{file} must be JSON with a "template" and valid "entities": {error}'
        ) from error
    result = generate_text(get_pipeline(settings).nlp, template, entities)
    typer.echo(json.dumps(asdict(result)) if as_json else strip_control_characters(result.text))
