"""Every extension of Doc, Span and Token. Getters are module-level, so they can be pickled."""

from functools import partial
from operator import attrgetter
from typing import Any

from spacy.tokens import Doc, Span, Token

from .record_reader import RecordReader, find_row_index
from .records import Agreement, Chain, Choice, Group, MentionRecord

#: Extensions that store a value. Users and readers set all but `ref_data`.
_VALUE_EXTENSIONS = (
    "ref_data",
    "ref_genre",
    "ref_variety",
    "ref_speakers",
    "ref_fields",
    "ref_conllu",
    "ref_markup",
)
#: Extensions that list a table's rows as records: the table, and the method that builds one.
_RECORD_EXTENSIONS = {
    "ref_mentions": (attrgetter("mentions"), RecordReader.get_mention),
    "ref_choices": (attrgetter("data.choices"), RecordReader.get_choice),
    "ref_agreement": (attrgetter("data.agreement"), RecordReader.get_agreement),
    "ref_verb_agreement": (attrgetter("data.verbs"), RecordReader.get_verb_agreement),
    "ref_units": (attrgetter("data.units"), RecordReader.get_unit),
}


def _get_records(name: str, doc: Doc) -> list[Any]:
    reader, (get_table, get_record) = RecordReader(doc), _RECORD_EXTENSIONS[name]
    return [get_record(reader, index) for index in range(len(get_table(reader)))]


def _get_chains(doc: Doc) -> list[Chain]:
    reader = RecordReader(doc)
    return [reader.get_chain(chain_id) for chain_id in range(len(reader.data.chains))]


def _get_groups(doc: Doc) -> list[Group]:
    return RecordReader(doc).get_groups()


def _get_derived_records(name: str, doc: Doc) -> list[Any]:
    from . import derived_records

    return getattr(derived_records, f"get_{name}")(doc)


def _locate_mention(span_or_token: Span | Token) -> tuple[RecordReader, int | None]:
    reader = RecordReader(span_or_token.doc)
    if isinstance(span_or_token, Span):
        return reader, reader.find_span_mention(span_or_token)
    return reader, reader.find_token_mention(
        span_or_token.idx, span_or_token.idx + len(span_or_token)
    )


def _get_mention(span_or_token: Span | Token) -> MentionRecord | None:
    reader, mention_index = _locate_mention(span_or_token)
    return None if mention_index is None else reader.get_mention(mention_index)


def _get_chain(span_or_token: Span | Token) -> Chain | None:
    reader, mention_index = _locate_mention(span_or_token)
    chain_id = None if mention_index is None else reader.get_chain_id(mention_index)
    return None if chain_id is None else reader.get_chain(chain_id)


def _get_choice(span_or_token: Span | Token) -> Choice | None:
    reader, mention_index = _locate_mention(span_or_token)
    index = find_row_index(reader.data.choices, mention_index)
    return None if index is None else reader.get_choice(index)


def _get_agreement(span_or_token: Span | Token) -> Agreement | None:
    reader, mention_index = _locate_mention(span_or_token)
    index = find_row_index(reader.data.agreement, mention_index)
    return None if index is None else reader.get_agreement(index)


def register_extensions() -> None:
    for name in _VALUE_EXTENSIONS:
        Doc.set_extension(name, default=None, force=True)
    for name in _RECORD_EXTENSIONS:
        Doc.set_extension(name, getter=partial(_get_records, name), force=True)
    Doc.set_extension("ref_chains", getter=_get_chains, force=True)
    Doc.set_extension("ref_groups", getter=_get_groups, force=True)
    for name in ("centers", "bridges", "turns"):
        Doc.set_extension(f"ref_{name}", getter=partial(_get_derived_records, name), force=True)
    for container in (Span, Token):
        container.set_extension("ref_mention", getter=_get_mention, force=True)
        container.set_extension("ref_chain", getter=_get_chain, force=True)
        container.set_extension("ref_choice", getter=_get_choice, force=True)
        container.set_extension("ref_agreement", getter=_get_agreement, force=True)
