"""The form classifier's training rows, from gold chains and from model-labelled text."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random

import spacy
from spacy.language import Language
from tqdm import tqdm

from spacy_refchoice.classifiers.vectorizer import FactorValues
from spacy_refchoice.document import Document
from spacy_refchoice.linguistics.phrases import CHOICES, Form, Phrase, read_phrases
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.prediction.context import Context
from spacy_refchoice.prediction.form import has_choice
from spacy_refchoice.prediction.form_factors import compute_form_factors

from ..classifiers import read_with_gold_chains
from .variants import remove_predictions, split_into_passages, swap_forms

#: The fraction of a large corpus's documents that are also split into passages.
_PASSAGE_RATE = 0.3
#: The fraction of documents whose predicates, appositions and noun modifiers are unmarked.
_ARGUMENTS_ONLY_RATE = 0.25

MentionKey = tuple[int, int]
TrainingRow = tuple[FactorValues, Form]


@dataclass
class ParsedText:
    """A text with gold chains and predicted syntax, and its twin with some forms swapped."""

    #: The form of each mention in the gold parse.
    labels: dict[MentionKey, Form]
    document: Document
    twin: Document
    swapped: set[MentionKey]


@dataclass
class GoldRows:
    rows: list[TrainingRow] = field(default_factory=list)
    #: `twins[i]` is the slot of `originals[i]` with another form in it, and has the same label.
    originals: list[TrainingRow] = field(default_factory=list)
    twins: list[TrainingRow] = field(default_factory=list)


def parse_gold_texts(golds: list[Document], annotator: Annotator) -> Iterator[ParsedText]:
    nlp, rng = spacy.blank("en"), Random(0)
    for gold in tqdm(golds, disable=None, leave=False):
        document = replace(read_with_gold_chains(gold, nlp), groups={})
        annotator.annotate(document)
        twin, swapped = swap_forms(document, rng)
        annotator.annotate(twin := remove_predictions(twin))
        labels = {phrase.mention.sort_key: phrase.form for phrase in read_phrases(gold)}
        yield ParsedText(labels, document, twin, {mention.sort_key for mention in swapped})


def reparse_document(document: Document, nlp: Language) -> Document:
    """Return `document` as `nlp` parses it, with the same chains and entity types."""
    output = read_with_gold_chains(document, nlp)
    entity_types = {mention.sort_key: mention.entity_type for mention in document.mentions or ()}
    for mention in output.mentions or ():
        mention.entity_type = entity_types[mention.sort_key]
    return output


def collect_gold_rows(texts: Iterable[ParsedText], reparsed: Iterable[Document]) -> GoldRows:
    """Each text counts by the encoder's parse and by `reparsed`, whole and in passages."""
    output, rng = GoldRows(), Random(0)
    for text, other in zip(texts, reparsed, strict=True):
        rows = compute_rows(text.document, text.labels)
        output.rows += rows.values()
        output.rows += compute_rows(vary_scheme(other, rng), text.labels).values()
        for passage in split_into_passages(text.document, rng):
            output.rows += compute_rows(passage, text.labels).values()
        for key, row in compute_twin_rows(text).items():
            if key in rows:
                output.originals.append(rows[key])
                output.twins.append(row)
    return output


def iter_corpus_rows(documents: Iterable[Document], genre: str) -> Iterator[TrainingRow]:
    """Yield the rows of stored documents, whose own parse gives the labels."""
    rng = Random(0)
    for stored in documents:
        document = vary_scheme(replace(stored, genre=genre), rng)
        passages = split_into_passages(document, rng) if rng.random() < _PASSAGE_RATE else ()
        for part in (document, *passages):
            yield from compute_rows(part).values()


def vary_scheme(document: Document, rng: Random) -> Document:
    """At random, keep only the mentions that schemes such as that of OntoNotes mark."""
    if rng.random() >= _ARGUMENTS_ONLY_RATE:
        return document
    return replace(
        document, mentions=[p.mention for p in read_phrases(document) if has_choice(p.slot)]
    )


def compute_rows(
    document: Document, labels: Mapping[MentionKey, Form] | None = None
) -> dict[MentionKey, TrainingRow]:
    """Return the row of each third-person pronoun, name and definite description."""
    context, rows = Context(document, with_optional_factors=False), {}
    for _, anaphor in context.iter_anaphors(read_phrases(document)):
        key = anaphor.mention.sort_key
        label = anaphor.form if labels is None else labels[key]
        if anaphor.person == 3 and label in CHOICES:
            rows[key] = _compute_factors(context, anaphor), label
    return rows


def compute_twin_rows(text: ParsedText) -> dict[MentionKey, TrainingRow]:
    """Return the rows of the swapped slots. Their history has the forms of the original."""
    originals = {phrase.mention.sort_key: phrase for phrase in read_phrases(text.document)}
    context, rows = Context(text.twin, with_optional_factors=False), {}
    phrases = read_phrases(text.twin)
    for index, anaphor in context.iter_anaphors(phrases):
        if (key := anaphor.mention.sort_key) in text.swapped:
            rows[key] = _compute_factors(context, anaphor), text.labels[key]
            phrases[index] = replace(
                originals[key], mention=anaphor.mention, head=anaphor.head, slot=anaphor.slot
            )
    return rows


def _compute_factors(context: Context, anaphor: Phrase) -> FactorValues:
    return compute_form_factors(context, anaphor, context.find_antecedent(anaphor))
