"""Writes a `Document` and the classifiers' predictions to a Doc."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from spacy.attrs import DEP, HEAD, LEMMA, POS, TAG
from spacy.tokens import Doc, Span

from ..document import Document, validation
from ..linguistics.lexicon import lemmatize_words
from ..linguistics.phrases import Phrase
from ..linguistics.ud_conversion import get_universal_tag
from ..prediction.agreement import AgreementInstance, find_verb_instances
from ..prediction.form import FormInstance
from .doc_reader import get_token_indices, read_document
from .span_groups import PREFIX, clear_span_groups, get_span_group_source, write_span_groups
from .storage import StoredData, dump_document, set_stored_data
from .tables import AgreementRow, ChoiceRow, Table, VerbRow


def set_chains(doc: Doc, chains: Iterable[Iterable[Span | Sequence[int]]]) -> None:
    """Set the chains of `doc`, as Spans or (start, end) character offsets, before a component runs.

    They replace any chains that the Doc has.
    """
    document = read_document(doc, with_chains=False)
    document.mentions = validation.parse_input_mentions(document.words, chains)
    write_input_annotations(doc, document)


def write_input_annotations(doc: Doc, document: Document) -> None:
    """Store the given chains and discourse tree, as input for a component."""
    clear_span_groups(doc, include_heads=True)
    set_stored_data(doc, dump_document(document))


def write_stored_data(doc: Doc, data: StoredData) -> None:
    set_stored_data(doc, data)
    # Span groups that another component wrote as the input are not modified.
    is_input = (
        data.source == "given" and doc.spans.get(f"{PREFIX}_1") and not get_span_group_source(doc)
    )
    if data.mentions.exists and not is_input:
        write_span_groups(doc, data)


def dump_choices(
    document: Document, phrases: list[Phrase], instances: list[FormInstance], probs: np.ndarray
) -> Table[ChoiceRow]:
    index_by_id = _index_mentions(phrases)
    # Rounding the cumulative sums keeps each row's total at 1.
    steps = (probs.cumsum(axis=1) / probs.sum(axis=1, keepdims=True)).round(5)
    rounded = np.diff(steps, axis=1, prepend=0).round(5).tolist()
    rows = [
        ChoiceRow(
            instance.index,
            index_by_id[id(instance.antecedent.mention)],
            instance.anaphor.form.value,
            instance_probs,
            None
            if instance.zero_anaphor is None
            else document.words.get_char_offsets(instance.zero_anaphor, instance.zero_anaphor + 1),
            [index_by_id[id(member.mention)] for member in instance.group],
            index_by_id[id(instance.competitor.mention)] if instance.competitor else None,
            instance.has_choice,
        )
        for instance, instance_probs in zip(instances, rounded)
    ]
    return Table.from_rows(ChoiceRow, rows)


def dump_agreement(
    phrases: list[Phrase], instances: list[AgreementInstance], probs: np.ndarray
) -> Table[AgreementRow]:
    index_by_id = _index_mentions(phrases) if instances else {}
    rows = [
        AgreementRow(
            instance.index,
            index_by_id[id(instance.antecedent.mention)],
            prob,
            instance.type and instance.type.value,
        )
        for instance, prob in zip(instances, probs.round(5).tolist())
    ]
    return Table.from_rows(AgreementRow, rows)


def dump_verbs(document: Document) -> Table[VerbRow]:
    rows = [
        VerbRow(
            (instance.subject.mention.start_char, instance.subject.mention.end_char),
            document.words.get_char_offsets(instance.verb, instance.verb + 1),
            str(instance.type),
        )
        for instance in find_verb_instances(document, ("plural",))
    ]
    return Table.from_rows(VerbRow, rows)


def _index_mentions(phrases: list[Phrase]) -> dict[int, int]:
    """Map `id(mention)` to its index. Offsets are not unique."""
    return {id(phrase.mention): mention_index for mention_index, phrase in enumerate(phrases)}


def write_parse(doc: Doc, document: Document) -> None:
    """Set the tags, lemmas and tree that the Doc does not have."""
    words, parse = document.words, document.parse
    if not words or parse is None:
        return
    tokens = get_token_indices(doc, words)
    annotations = (
        (TAG, parse.tags, "_SP"),
        (POS, list(map(get_universal_tag, parse.tags, parse.deps)), "SPACE"),
        (LEMMA, lemmatize_words(words.forms, parse.tags), ""),
    )
    for attribute, values, blank in annotations:
        if not doc.has_annotation(attribute):
            set_columns(doc, {attribute: _map_to_tokens(doc, tokens, values, blank)})
    if not doc.has_annotation(DEP):
        # A whitespace token attaches to the preceding word.
        heads = tokens[np.maximum(tokens.searchsorted(np.arange(len(doc))) - 1, 0)]
        heads[tokens] = tokens[parse.heads]
        deps = _map_to_tokens(doc, tokens, parse.deps, "dep")
        set_columns(doc, {HEAD: heads - np.arange(len(doc)), DEP: deps})


def set_columns(doc: Doc, values: dict[int, np.ndarray]) -> None:
    """Set token attributes from arrays. Setting them per token can take quadratic time."""
    array: Any = np.stack([column.astype(np.uint64) for column in values.values()], axis=1)
    doc.from_array(list(values), array)


def _map_to_tokens(doc: Doc, tokens: np.ndarray, values: list[str], blank: str) -> np.ndarray:
    keys = np.full(len(doc), doc.vocab.strings.add(blank), dtype=np.uint64)
    keys[tokens] = np.array([doc.vocab.strings.add(value) for value in values], dtype=np.uint64)
    return keys
