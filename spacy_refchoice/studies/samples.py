"""The documents of a study, with their metadata and the origin of their annotations."""

import hashlib
import json
import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from spacy.tokens import Doc

from ..document import Document
from ..formats.readers import Annotation
from ..linguistics.phrases import Phrase
from ..pipeline.components import RefChoice
from ..pipeline.doc_reader import get_source_text
from ..prediction.instances import Instances, extract_instances

# Metadata is repeated in every row, and may hold abstracts or summaries.
_MAX_METADATA_CHARACTERS = 200
_CONLLU_METADATA = re.compile(r"^# *meta::(\S+) *= *(.*?)\s*$", re.MULTILINE)


@dataclass
class Sample:
    """One annotated document of a study."""

    doc_index: int
    #: The text with its markup, which `document` masks.
    source_text: str
    document: Document
    phrases: list[Phrase]
    instances: Instances
    metadata: dict[str, Any]
    predicted_annotations: list[Annotation]

    @cached_property
    def text_hash(self) -> str:
        """Independent of the file's name and format, of whitespace and of tokenization."""
        return hashlib.sha256("".join(self.document.words.forms).encode()).hexdigest()[:10]

    @cached_property
    def visible_offsets(self) -> list[int]:
        """For each word index, the number of non-whitespace characters before the word."""
        return list(accumulate(map(len, self.document.words.forms), initial=0))

    @cached_property
    def _turns(self) -> list[tuple[int, int, str]]:
        return sorted(self.document.speakers)

    def get_speaker(self, offset: int) -> str:
        """Return the speaker at a character offset, or an empty string."""
        turn_count = bisect_right(self._turns, offset, key=lambda turn: turn[0])
        _, end, name = self._turns[turn_count - 1] if turn_count else (0, 0, "")
        return name if offset < end else ""


def make_sample(component: RefChoice, doc: Doc, doc_index: int = 0) -> Sample:
    document = component.read_document(doc)
    # A parse that is stored but not on the tokens comes from an earlier run of the component.
    was_annotated = document.parse is not None and not doc.has_annotation("DEP")
    is_predicted = {
        Annotation.SYNTAX: not doc.has_annotation("DEP"),
        Annotation.DISCOURSE: document.discourse is None or was_annotated,
    }
    phrases = component.annotator.annotate(document)
    is_predicted[Annotation.CHAINS] = document.predicted
    document.name = document.name or str(doc_index)
    return Sample(
        doc_index,
        get_source_text(doc),
        document,
        phrases,
        extract_instances(document, phrases),
        _read_metadata(doc),
        [annotation for annotation in Annotation if is_predicted[annotation]],
    )


def _read_metadata(doc: Doc) -> dict[str, Any]:
    fields = dict(_CONLLU_METADATA.findall(doc._.ref_conllu or "")) | (doc._.ref_fields or {})
    text = get_source_text(doc)
    return {
        str(name): _convert_to_cell(value)
        for name, value in fields.items()
        if name != "id" and value != text
    }


def _convert_to_cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, str) and len(value) > _MAX_METADATA_CHARACTERS:
        return value[:_MAX_METADATA_CHARACTERS] + "…"
    return value


def count_corpus(samples: list[Sample]) -> dict[str, int]:
    documents = [sample.document for sample in samples]
    predicted = [annotation for sample in samples for annotation in sample.predicted_annotations]
    return {
        "documents": len(documents),
        "documents whose chains were predicted": predicted.count(Annotation.CHAINS),
        "documents whose syntax was predicted": predicted.count(Annotation.SYNTAX),
        "documents whose discourse was predicted": predicted.count(Annotation.DISCOURSE),
        "paragraphs": sum(d.words.paragraphs[-1] for d in documents if d.words),
        "sentences": sum(sum(d.parse.sentence_starts) for d in documents if d.parse),
        "discourse units": sum(len(d.discourse.starts) for d in documents if d.discourse),
        "words": sum(len(d.words) for d in documents),
        "markables": sum(len(sample.phrases) for sample in samples),
        "chains of two or more": sum(len(c) > 1 for d in documents for c in d.get_chains()),
    }
