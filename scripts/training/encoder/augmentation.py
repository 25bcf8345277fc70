"""Random variations of an example, which cover the kinds of input that the corpora lack."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from spacy_refchoice.document import Document, Whitespace

from ..corpus.document_store import build_words
from .error_injection import inject_errors
from .examples import TrainingExample
from .gender_augmentation import GENDERS, swap_genders, use_neutral_pronouns
from .splicing import slice_parse

#: The probability that a sentence ends a short passage.
_PASSAGE_END_RATE = 0.4
_UNPUNCTUATED_END_RATE = 0.15
_LOWER_CASE_RATE = 0.04
_UPPER_CASE_RATE = 0.005
_NO_PARAGRAPHS_RATE = 0.06
_SPACED_TOKENS_RATE = 0.03
_SPEAKERS_RATE = 0.5


@dataclass(frozen=True, kw_only=True)
class AugmentationRates:
    """The `[augmentation]` section of a training config, where each rate is explained."""

    gender_swap: float
    same_gender: float
    neutral_pronouns: float
    short_passages: float
    error_injection: float


def augment_example(
    example: TrainingExample, rates: AugmentationRates
) -> Iterator[TrainingExample]:
    is_injected = random.random() < rates.error_injection and not example.is_links_only
    if random.random() < rates.gender_swap:
        example = swap_genders(example, GENDERS)
    # The other two make pronouns unusual, which would blur the targets for pronoun errors.
    if random.random() < rates.same_gender:
        example, is_injected = swap_genders(example, [random.choice(GENDERS)]), False
    elif random.random() < rates.neutral_pronouns:
        example, is_injected = use_neutral_pronouns(example), False
    is_split = random.random() < rates.short_passages and not example.is_links_only
    for part in split_into_passages(example) if is_split else [example]:
        yield _vary_layout(inject_errors(part) if is_injected else part)


def split_into_passages(example: TrainingExample) -> Iterator[TrainingExample]:
    """Split a document into texts of a few sentences, as users' texts often are."""
    document, parse = example.document, example.document.parse
    assert parse is not None
    words, start = document.words, 0
    for boundary in parse.sentence_bounds[1:]:
        if boundary < len(words) and random.random() > _PASSAGE_END_RATE:
            continue
        last = boundary - 1
        is_optional = parse.tags[last] == "." and last > start and not parse.children[last]
        end = boundary - (is_optional and random.random() < _UNPUNCTUATED_END_RATE)
        part = slice(start, end)
        passage = Document(
            build_words(words.forms[part], words.whitespace[part]),
            parse=slice_parse(parse, start, end),
            mentions=[
                replace(m, start=m.start - start, end=m.end - start, confidence=1.0, rivals=())
                for m in document.mentions or ()
                if start <= m.start and m.end <= end
            ],
            predicted=True,
        )
        rows = None if example.vector_rows is None else example.vector_rows[part]
        yield replace(example, document=passage, vector_rows=rows)
        start = boundary


def _vary_layout(example: TrainingExample) -> TrainingExample:
    """Randomly remove case, paragraph breaks or speakers, or put spaces around punctuation."""
    document, words = example.document, example.document.words
    if random.random() < _LOWER_CASE_RATE:
        words = replace(words, forms=words.lower)
    elif random.random() < _UPPER_CASE_RATE:
        words = replace(words, forms=[form.upper() for form in words.forms])
    if random.random() < _NO_PARAGRAPHS_RATE:
        words = replace(
            words,
            whitespace=words.whitespace[:1]
            + [min(w, Whitespace.SPACE) for w in words.whitespace[1:]],
        )
    if random.random() < _SPACED_TOKENS_RATE:
        words = replace(words, whitespace=[max(w, Whitespace.SPACE) for w in words.whitespace])
    speakers = document.speakers if random.random() < _SPEAKERS_RATE else []
    return replace(example, document=replace(document, words=words, speakers=speakers))
