"""CoNLL-2012, the format of OntoNotes and LitBank."""

import re
from collections.abc import Iterator
from typing import TextIO

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import InputError
from .doc_conversion import make_doc
from .document_builder import DocumentBuilder
from .input_records import InputRecord, LineError, RawRecord, ReadOptions

_BEGIN = re.compile(r"#\s*begin document \((.*)\)(?:; part (\d+))?")
_BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
_COREFERENCE_CELL = re.compile(r"[-_*]|[()|\d]+")
# The format records no spacing, so it is restored by English punctuation rules.
_NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]”’]+|n['’]t|['’](?:s|ll|d|ve|re|m)|''", re.IGNORECASE)
_NO_SPACE_AFTER = frozenset(("(", "[", "“", "‘", "$", "``"))
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "/.": ".", "/?": "?"}


def split_conll2012(file: TextIO, options: ReadOptions) -> Iterator[RawRecord]:
    lines: list[str] = []
    first = 1
    for line_number, line in enumerate(file, start=1):
        if _BEGIN.match(line) and lines:
            yield first, lines, sum(map(len, lines))
            lines = []
        if lines or line.strip():
            first = first if lines else line_number
            lines.append(line)
    if lines:
        yield first, lines, sum(map(len, lines))


def read_conll2012(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    begin = _BEGIN.match(input_record.content[0])
    if not begin:
        raise InputError(
            "CoNLL-2012 starts with '#begin document'; for CoNLL-U, pass format=conllu"
        )
    part = int(begin[2] or 0)
    builder = DocumentBuilder(
        (begin[1] or input_record.default_document_id) + f"_{part}" * bool(part)
    )
    rows: list[list[str]] = [
        [] if line.startswith("#") else line.split() for line in input_record.content
    ]
    word_lines = [line_index for line_index, row in enumerate(rows) if row]
    for line_index in word_lines:
        if len(rows[line_index]) < 5:
            raise LineError(line_index, f"a row has 5 columns or more, not {len(rows[line_index])}")
    forms = [_ESCAPES.get(rows[line_index][3], rows[line_index][3]) for line_index in word_lines]
    for line_index, form, following in zip(word_lines, forms, [*forms[1:], ""]):
        space = form not in _NO_SPACE_AFTER and not _NO_SPACE_BEFORE.fullmatch(following)
        try:
            _read_row(builder, rows[line_index], form, space)
        except InputError as error:
            raise LineError(line_index, error) from error
    document = builder.build_document()
    document.preset_starts = [-1 if rows[line_index - 1] else 1 for line_index in word_lines]
    tags = [rows[line_index][4] for line_index in word_lines if len(rows[line_index]) > 5]
    has_tags = len(tags) == len(word_lines) and not {"_", "-"} & set(tags)
    return make_doc(nlp.vocab, document, **({"tag_": tags} if has_tags else {}))


def _read_row(builder: DocumentBuilder, cells: list[str], form: str, space: bool) -> None:
    if not _COREFERENCE_CELL.fullmatch(cells[-1]):
        raise InputError(f"the last column must be '-' or brackets such as (1), not {cells[-1]!r}")
    brackets = _BRACKET.findall(cells[-1])
    for is_start, entity, _ in brackets:
        if is_start:
            builder.open_mention(entity)
    speaker = cells[9] if len(cells) > 10 and cells[9] not in ("-", "_") else None
    builder.add_word(form, space_after=space, speaker=speaker)
    for _, entity, is_end in brackets:
        if is_end:
            builder.close_mention(entity)
