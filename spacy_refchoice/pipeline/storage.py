"""`doc._.ref_data`, the only value that the components store. See docs/formats.md."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import partial
from itertools import pairwise
from typing import Any, Literal, cast

from spacy.tokens import Doc, Span

from ..document import Discourse, Document, Mention, Parse, Words
from ..errors import InputError
from ..linguistics.names import ChainNames, get_chain_names
from ..linguistics.phrases import Phrase
from ..linguistics.referents import find_representative
from .tables import AgreementRow, ChoiceRow, MentionRow, Table, UnitRow, VerbRow, WordRow

FORMAT_VERSION = 1
# The key under which spaCy stores the value of `doc._.ref_data`.
_USER_DATA_KEY: Any = ("._.", "ref_data", None, None)
_ROW_TYPES: dict[str, Any] = {
    "words": WordRow,
    "units": UnitRow,
    "mentions": MentionRow,
    "gum_mentions": MentionRow,
    "names": ChainNames,
    "choices": ChoiceRow,
    "agreement": AgreementRow,
    "verbs": VerbRow,
}
_MENTION_ATTRIBUTES = [f.name for f in fields(Mention) if f.name in MentionRow._fields[2:]]
ChainSource = Literal["given", "predicted"]


@dataclass(slots=True)
class StoredData:
    """A typed view of `doc._.ref_data`. A key that a Doc lacks reads as the field's default.

    To add a table, add a field here and its row type to `_ROW_TYPES`.
    """

    #: The number of characters in the text that was annotated.
    length: int
    words: Table[WordRow] = Table(WordRow)
    units: Table[UnitRow] = Table(UnitRow)
    mentions: Table[MentionRow] = Table(MentionRow)
    #: Under the OntoNotes scheme, the mentions before the conversion.
    gum_mentions: Table[MentionRow] = Table(MentionRow)
    source: ChainSource | None = None
    #: The mention indices of each chain.
    chains: Sequence[Sequence[int]] = ()
    #: The mention index of each chain's representative. None until a component has run.
    representatives: Sequence[int] | None = None
    #: One row per chain. Absent until a component has run, and in a Doc from 0.1.0.
    names: Table[ChainNames] = Table(ChainNames)
    #: In characters. It bounds the search for the mentions that contain a token.
    longest_mention: int = 0
    #: Split antecedents, as (chain id, the chain ids of its members).
    groups: Sequence[tuple[int, Sequence[int]]] = ()
    choices: Table[ChoiceRow] = Table(ChoiceRow)
    agreement: Table[AgreementRow] = Table(AgreementRow)
    verbs: Table[VerbRow] = Table(VerbRow)
    genre: str | None = None


_FIELD_NAMES = [field.name for field in fields(StoredData)]


def validate_doc(doc: object) -> None:
    if not isinstance(doc, Doc):
        hint = {str: ": pass nlp(text)", Span: ": pass span.doc or nlp(span.as_doc())"}
        raise TypeError(f"doc must be a Doc, not {type(doc).__name__}{hint.get(type(doc), '')}")


class _MarkedIterator(partial):
    """Wraps the `noun_chunks_iterator` of an annotated Doc, and behaves like it.

    `Span.as_doc` drops extensions and span groups, but passes this attribute on. It passes hooks
    on too, but spaCy warns whenever it serializes a Doc that has any.
    """


def is_sliced_from_annotated_doc(doc: Doc) -> bool:
    """Return whether `doc`, which has no stored data, is the result of `Span.as_doc`."""
    return isinstance(cast(Any, doc).noun_chunks_iterator, _MarkedIterator)


def get_stored_data(doc: Doc) -> StoredData | None:
    validate_doc(doc)
    values = doc.user_data.get(_USER_DATA_KEY)
    if values is None:
        return None
    if values.get("format") != FORMAT_VERSION:
        raise InputError(
            f"doc._.ref_data has format {values.get('format')}, but this release reads"
            f" format {FORMAT_VERSION}: upgrade spacy_refchoice"
        )
    arguments: dict[str, Any] = {
        name: Table(_ROW_TYPES[name], values[name]) if name in _ROW_TYPES else values[name]
        for name in _FIELD_NAMES
        if name in values
    }
    return StoredData(**arguments)


def set_stored_data(doc: Doc, data: StoredData) -> None:
    """Store `data` as plain values, which all of spaCy's serializers accept."""
    values: dict[str, Any] = {"format": FORMAT_VERSION}
    for name in _FIELD_NAMES:
        value = getattr(data, name)
        value = value.columns if isinstance(value, Table) else value
        if value is not None and value != ():
            values[name] = value
    doc.user_data[_USER_DATA_KEY] = values
    iterator = cast(Any, doc).noun_chunks_iterator  # spaCy's type stubs omit the attribute.
    if iterator and not isinstance(iterator, _MarkedIterator):
        cast(Any, doc).noun_chunks_iterator = _MarkedIterator(iterator)


def dump_document(document: Document, phrases: list[Phrase] | None = None) -> StoredData:
    """Convert a document. Without `phrases`, the result is input for a component."""
    words, parse, discourse = document.words, document.parse, document.discourse
    data = StoredData(len(words.text))
    if parse and phrases is not None:
        columns = words.starts, words.ends, parse.sentence_starts, parse.tags, parse.heads
        data.words = Table(WordRow, dict(zip(WordRow._fields, (*columns, parse.deps))))
    if discourse:
        bounds = pairwise([*discourse.starts, len(words)])
        data.units = Table.from_rows(
            UnitRow,
            (
                UnitRow(*words.get_char_offsets(*unit), head, relation)
                for unit, head, relation in zip(bounds, discourse.heads, discourse.relations)
            ),
        )
    if document.mentions is not None:
        _dump_chains(data, document, document.mentions, phrases)
    return data


def _dump_chains(
    data: StoredData, document: Document, mentions: list[Mention], phrases: list[Phrase] | None
) -> None:
    data.source = "predicted" if document.predicted else "given"
    data.chains = document.get_chains()
    data.longest_mention = max((m.end_char - m.start_char for m in mentions), default=0)
    data.groups = list(document.groups.items())
    data.mentions = _dump_mentions(document.words, mentions, phrases)
    if document.gum_mentions is not None:
        data.gum_mentions = _dump_mentions(document.words, document.gum_mentions)
    if phrases is not None:
        data.representatives = [
            chain[find_representative([phrases[index] for index in chain])] for chain in data.chains
        ]
        names = (get_chain_names(document, [phrases[i] for i in chain]) for chain in data.chains)
        data.names = Table.from_rows(ChainNames, names)


def _dump_mentions(
    words: Words, mentions: list[Mention], phrases: list[Phrase] | None = None
) -> Table[MentionRow]:
    rows = []
    for index, mention in enumerate(mentions):
        values = {name: getattr(mention, name) for name in _MENTION_ATTRIBUTES}
        if phrases is not None:
            head = phrases[index].head
            values["head"] = words.get_char_offsets(head, head + 1)
            values["kind"] = phrases[index].kind.value
        rows.append(MentionRow(mention.start_char, mention.end_char, **values))
    return Table.from_rows(MentionRow, rows)


def load_parse(data: StoredData, words: Words) -> Parse | None:
    """Return the stored parse, or None if there is none or the Doc has been retokenized."""
    starts, ends, *columns = (list(data.words.get_column(name)) for name in WordRow._fields)
    is_current = data.words.exists and starts == words.starts and ends == words.ends
    return Parse(*columns) if is_current else None


def load_discourse(data: StoredData, words: Words) -> Discourse | None:
    if not data.units.exists:
        return None
    units = list(data.units)
    starts = [bisect_left(words.starts, unit.start) for unit in units]
    if len({*starts, len(words)}) <= len(starts):
        return None  # Merging tokens has left a unit with no word.
    return Discourse(starts, [unit.head for unit in units], [unit.relation for unit in units])


def load_mentions(table: Table[MentionRow], words: Words) -> list[Mention]:
    mentions = []
    for row in table:
        word_range = words.get_word_range(row.start, row.end)
        values = {name: getattr(row, name) for name in _MENTION_ATTRIBUTES}
        values["rivals"] = tuple(map(tuple, row.rivals))
        mentions.append(Mention(word_range.start, word_range.stop, row.start, row.end, **values))
    return mentions
