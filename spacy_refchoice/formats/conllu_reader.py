"""CoNLL-U with CorefUD's coreference, and GUM's speakers, paragraphs and discourse trees."""

import re
from collections.abc import Iterator
from typing import TextIO

from conllu.exceptions import ParseException
from conllu.parser import parse_comment_line, parse_id_value
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from ..document import Discourse, Document, Parse
from ..errors import InputError
from .doc_conversion import make_doc
from .document_builder import DocumentBuilder
from .fields import compute_checksum
from .input_records import InputRecord, LineError, RawRecord, ReadOptions

CHAIN_KEYS = ("Entity", "SplitAnte", "Split", "Bridge")
CHECKSUM_KEY = "predicted_chains_checksum"
_BRACKET = re.compile(r"\((?P<opening>[^()]+)(?P<single>\))?|(?P<closing>[^()]+)\)")
_PART = re.compile(r"(.*?)(?:\[(\d+)/(\d+)\])?")
_UNIT = re.compile(r"(?P<relation>[^:]+?)(?:_[mr])?:(?P<unit>\d+)(?:->(?P<head>\d+))?")
_ENTITY_FIELDS = re.compile(r"#\s*global\.Entity\s*=\s*(\S+)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")


def split_conllu(file: TextIO, options: ReadOptions) -> Iterator[RawRecord]:
    """Yield documents as (lines, `Entity` fields). A file may declare the fields only once."""
    lines: list[str] = []
    first, entity_fields, has_words = 1, None, False
    for line_number, line in enumerate(file, start=1):
        line = line.rstrip("\r\n").lstrip("\ufeff")
        if has_words and _NEW_DOCUMENT.match(line):
            yield first, (lines, entity_fields), sum(map(len, lines))
            lines, first, has_words = [], line_number, False
        if declared := _ENTITY_FIELDS.match(line):
            entity_fields = declared[1]
        has_words |= bool(line.strip()) and not line.startswith("#")
        lines.append(line)
    if has_words:
        yield first, (lines, entity_fields), sum(map(len, lines))


def read_conllu(nlp: Language, input_record: InputRecord, options: ReadOptions) -> Doc:
    lines, entity_fields = input_record.content
    reader = _ConlluReader(input_record.default_document_id, entity_fields)
    for line_index, line in enumerate([*lines, ""]):
        try:
            reader.read_line(line.strip())
        except (InputError, ParseException) as error:
            raise LineError(line_index, error) from error
    attributes = {name: values for name, values in reader.attributes.items() if any(values)}
    document = reader.build_document()
    if reader.checksum and reader.checksum == compute_chains_checksum(lines):
        document.mentions, document.groups = None, {}  # Unedited predictions are not gold.
    doc = make_doc(nlp.vocab, document, **attributes)
    doc._.ref_conllu = "\n".join(line if line.strip() else "" for line in lines).strip() + "\n\n"
    return doc


def compute_chains_checksum(lines: list[str]) -> str:
    """Return a checksum of the coreference attributes of every row."""
    rows = (line.strip() for line in lines if line.strip() and not line.startswith("#"))
    attributes = (parse_misc(row.rpartition("\t")[2]) for row in rows)
    return compute_checksum([[misc.get(key) for key in CHAIN_KEYS] for misc in attributes])


def parse_misc(misc: str) -> dict[str, str]:
    return {key: value for key, _, value in (part.partition("=") for part in misc.split("|"))}


class _ConlluReader:
    def __init__(self, name: str, entity_fields: str | None) -> None:
        self.builder = DocumentBuilder(name)
        fields = (entity_fields or "eid-etype").split("-")
        self.id_field = next((i for i, f in enumerate(fields) if f in ("eid", "GRP")), 0)
        self.type_field = next((i for i, f in enumerate(fields) if f in ("etype", "entity")), -1)
        self.has_chains = entity_fields is not None
        self.parse = Parse([], [], [], [])
        self.attributes: dict[str, list[str]] = {"lemma_": [], "pos_": [], "tag_": []}
        self.units: list[tuple[int, re.Match[str]]] = []
        self.splits: list[list[str]] = []
        self.genre: str | None = None
        self.checksum: str | None = None
        self.speaker: str | None = None
        self.sentence_start = 0
        # The last word of the current multiword token, and whether a space follows that token.
        self.multiword_token = 0, True

    def read_line(self, line: str) -> None:
        if not line:
            self._finish_sentence()
        elif line.startswith("#"):
            for key, value in parse_comment_line(line):
                self._read_comment(key, value)
        elif len(cells := line.split("\t")) == 10:
            self._read_row(cells)
        else:
            raise InputError(f"a CoNLL-U row has 10 columns separated by tabs, not {len(cells)}")

    def _read_comment(self, key: str, value: str | None) -> None:
        if key == "newdoc id" and value:
            self.builder.name = value
        elif key in ("newpar", "newpar id"):
            self.builder.start_paragraph()
        elif key == "speaker":
            self.speaker = value
        elif key in ("meta::genre", "genre"):
            self.genre = value
        elif key == CHECKSUM_KEY:
            self.checksum = value

    def _read_row(self, cells: list[str]) -> None:
        word_id, misc = parse_id_value(cells[0]), parse_misc(cells[9])
        if isinstance(word_id, tuple) and word_id[1] == "-":
            self.multiword_token = word_id[2], misc.get("SpaceAfter") != "No"
            return
        brackets = list(_BRACKET.finditer(misc.get("Entity", "")))
        self.has_chains |= bool(brackets)
        # A bracket that closes here may be written before one that opens here, or after it.
        for bracket in brackets:
            if bracket["opening"]:
                self._open_mention(bracket["opening"].split("-"))
        if not isinstance(word_id, tuple):
            self._read_word(word_id, cells, misc)
        for bracket in brackets:
            if bracket["single"] or bracket["closing"]:
                self._close_mention((bracket["opening"] or bracket["closing"]).split("-"))
        if split := misc.get("SplitAnte") or misc.get("Split"):
            self.splits += [link.split("<") for link in split.split(",")]

    def _parse_entity(self, fields: list[str]) -> tuple[str, str | None, str | None]:
        """Return the entity id and, for a discontinuous mention, the part number and count."""
        match = _PART.fullmatch(fields[min(self.id_field, len(fields) - 1)])
        assert match is not None
        return match[1], match[2], match[3]

    def _open_mention(self, fields: list[str]) -> None:
        entity, part, _ = self._parse_entity(fields)
        if part in (None, "1"):
            kind = fields[self.type_field] if 0 <= self.type_field < len(fields) else ""
            self.builder.open_mention(entity, kind, discontinuous=part is not None)

    def _close_mention(self, fields: list[str]) -> None:
        entity, part, part_count = self._parse_entity(fields)
        if part == part_count:
            self.builder.close_mention(entity, discontinuous=part is not None)

    def _read_word(self, word_id: int | None, cells: list[str], misc: dict[str, str]) -> None:
        _, form, lemma, upos, tag, _, head, dep, _, _ = cells
        word, (multiword_end, multiword_space) = len(self.builder), self.multiword_token
        if word_id != word - self.sentence_start + 1:
            raise InputError(f"expected word {word - self.sentence_start + 1}, not {cells[0]}")
        if head != "_" and not head.isdecimal():
            raise InputError(f"the head must be a number, not {head!r}")
        space = misc.get("SpaceAfter") != "No"
        if word_id <= multiword_end:
            space = word_id == multiword_end and multiword_space
        self.builder.add_word(form, space_after=space, speaker=self.speaker)
        self.attributes["lemma_"].append("" if lemma == "_" else lemma)
        self.attributes["pos_"].append(upos if upos in IDS else "")
        self.attributes["tag_"].append("" if tag == "_" else tag)
        self.parse.sentence_starts.append(word_id == 1)
        self.parse.heads.append(word if head in ("0", "_") else self.sentence_start + int(head) - 1)
        self.parse.deps.append({"0": "ROOT", "_": ""}.get(head, dep))
        if unit := _UNIT.match(misc.get("Discourse", "")):
            self.units.append((word, unit))

    def _finish_sentence(self) -> None:
        check_tree(self.parse.heads, self.sentence_start, "word of the sentence that ends here")
        self.sentence_start, self.speaker, self.multiword_token = len(self.builder), None, (0, True)

    def build_document(self) -> Document:
        document, chains = self.builder.build_document(), self.builder.chain_ids
        document.genre = self.genre
        document.preset_starts = [1 if start else -1 for start in self.parse.sentence_starts]
        if all(self.parse.deps):
            self.parse.tags = self.attributes["tag_"]
            document.parse = self.parse
        if not self.has_chains:
            document.mentions = None
        for member, *group in self.splits:
            if member in chains and group and group[0] in chains:
                document.groups.setdefault(chains[group[0]], []).append(chains[member])
        if self.units:
            index = {unit["unit"]: i for i, (_, unit) in enumerate(self.units)}
            # An excerpt's units may have heads that lie outside it.
            heads = [index.get(unit["head"], i) for i, (_, unit) in enumerate(self.units)]
            check_tree(heads, 0, "discourse unit")
            relations = [unit["relation"] for _, unit in self.units]
            document.discourse = Discourse([word for word, _ in self.units], heads, relations)
        return document


def check_tree(heads: list[int], start: int, node_name: str) -> None:
    """Check that each node from `start` on leads to a root."""
    rooted: set[int] = set()
    for node in range(start, len(heads)):
        path = set()
        while node not in rooted and heads[node] != node:
            path.add(node)
            node = heads[node]
            if node in path or node >= len(heads):
                raise InputError(f"a {node_name} has a head that is missing, or forms a cycle")
        rooted |= path
