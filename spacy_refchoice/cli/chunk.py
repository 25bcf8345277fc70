"""`refchoice chunk`."""

import json
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated

from spacy.tokens import Doc
from typer import Option

from ..editing.anaphors import ResolveSettings
from ..editing.chunks import CHUNK_OPTIONS, MAX_CHARACTERS, split_into_chunks
from ..pipeline.components import RefChoice
from .annotate import Scheduler, stream_outputs
from .options import STANDARD_OUTPUT, Inputs, ProcessCount, wrap_command
from .output_formats import Writer
from .pipeline_loader import Settings
from .rewrite import Descriptions, MinConfidence, Quotations, Speakers, build_output_record


@wrap_command
def chunk(
    settings: Settings,
    inputs: Inputs,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            help="A file ending in .jsonl, or - for standard output."
            " {} in its name stands for each input's name. An interrupted run resumes.",
        ),
    ] = STANDARD_OUTPUT,
    max_characters: Annotated[
        int, Option(min=1, help="The maximum length of a chunk.")
    ] = MAX_CHARACTERS,
    descriptions: Descriptions = CHUNK_OPTIONS.descriptions,
    speakers: Speakers = False,
    quotations: Quotations = False,
    min_confidence: MinConfidence = CHUNK_OPTIONS.min_confidence,
    n_process: ProcessCount = 1,
    scheduler: Scheduler = None,
) -> None:
    """Split texts into chunks that name their own referents, as JSON Lines."""
    if output != STANDARD_OUTPUT and output.suffix.lower() != ".jsonl":
        raise ValueError(f"--output must end in .jsonl, unlike {output}")
    options = ResolveSettings(
        descriptions=descriptions,
        speakers=speakers,
        quotations=quotations,
        min_confidence=min_confidence,
    )
    processor = partial(_render_chunks, max_characters, options)
    writer = Writer(processor, options=repr((max_characters, options)))
    stream_outputs(inputs, output, writer, settings, n_process=n_process, scheduler=scheduler)


def _render_chunks(
    max_characters: int, options: ResolveSettings, component: RefChoice, doc: Doc, doc_index: int
) -> bytes:
    chunks = split_into_chunks(doc, max_characters, **options)
    records = (build_output_record(doc, {"chunk": i, **asdict(c)}) for i, c in enumerate(chunks))
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()
