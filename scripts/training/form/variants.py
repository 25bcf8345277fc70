"""Variants of an annotated document, which cover input that the corpora lack.

Each mention keeps its character offsets in the source document, so `sort_key` still identifies it.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from random import Random

from spacy_refchoice.document import Document, Mention, Whitespace, Words
from spacy_refchoice.linguistics.phrases import CHOICES, Form, Phrase, read_phrases
from spacy_refchoice.linguistics.pronouns import PARADIGMS
from spacy_refchoice.linguistics.referents import get_agreement_class
from spacy_refchoice.linguistics.slots import Role
from spacy_refchoice.prediction.form import has_choice

from ..encoder.splicing import make_pronoun_splice, slice_parse

_PASSAGE_SENTENCE_COUNTS = (1, 2, 2, 2, 3, 3, 4, 6)
_MAX_SOURCE_WORDS = 4
#: Mentions between two swaps in a chain, so that a swap seldom changes another's history factors.
_MIN_SWAP_GAP = 3

Token = tuple[str, Whitespace]


def split_into_passages(document: Document, rng: Random) -> Iterator[Document]:
    """Yield parsed passages of a few sentences. Those without an anaphor are omitted."""
    assert document.parse is not None and document.mentions is not None
    bounds, index = document.parse.sentence_bounds, 0
    starts = [mention.start for mention in document.mentions]
    while index < len(bounds) - 1:
        start = bounds[index]
        index = min(index + rng.choice(_PASSAGE_SENTENCE_COUNTS), len(bounds) - 1)
        end = bounds[index]
        candidates = document.mentions[bisect_left(starts, start) : bisect_left(starts, end)]
        mentions = [
            replace(m, start=m.start - start, end=m.end - start) for m in candidates if m.end <= end
        ]
        if len({mention.chain for mention in mentions}) < len(mentions):
            yield replace(_slice_document(document, start, end), mentions=mentions)


def _slice_document(document: Document, start: int, end: int) -> Document:
    words, parse, part = document.words, document.parse, slice(start, end)
    assert parse is not None
    whitespace = [Whitespace.PARAGRAPH, *words.whitespace[start + 1 : end]]
    return Document(
        Words(words.text, words.forms[part], words.starts[part], words.ends[part], whitespace),
        parse=slice_parse(parse, start, end),
        predicted=document.predicted,
        genre=document.genre,
    )


def swap_forms(document: Document, rng: Random) -> tuple[Document, list[Mention]]:
    """Rewrite about a third of the anaphors in another form of the same chain.

    Returns the new document, which has only words and mentions, and the rewritten mentions.
    """
    phrases, chains = read_phrases(document), defaultdict(list)
    nesting = {id(a) for a, b in pairwise(phrases) if b.mention.start < a.mention.end}
    for phrase in phrases:
        chains[phrase.mention.chain].append(phrase)
    swaps = []
    for chain in chains.values():
        index = rng.randint(1, max(1, min(_MIN_SWAP_GAP, len(chain) - 1)))
        while index < len(chain):
            phrase = chain[index]
            if id(phrase) not in nesting and (tokens := _choose_form(document, phrase, chain, rng)):
                swaps.append((phrase.mention, tokens))
                index += _MIN_SWAP_GAP - 1
            index += 1
    return _replace_mentions(document, swaps), [mention for mention, _ in swaps]


def _choose_form(
    document: Document, phrase: Phrase, chain: list[Phrase], rng: Random
) -> list[Token] | None:
    """Return the tokens of a random other form, or None if `phrase` cannot be rewritten."""
    if phrase.form not in CHOICES or phrase.person != 3 or not has_choice(phrase.slot):
        return None
    if phrase.pronoun and phrase.pronoun.reflexive:
        return None
    words, options = document.words, dict[Form, list[Token]]()
    if phrase.form is not Form.PRONOUN:
        lemma = get_agreement_class(chain, words).replace("person", "he")
        [pronoun] = make_pronoun_splice(phrase, PARADIGMS[lemma]).words
        options[Form.PRONOUN] = [(pronoun.form, Whitespace.SPACE)]
    for source in rng.sample(chain, len(chain)):
        start, end = source.mention.start, source.mention.end
        is_plain = end - start <= _MAX_SOURCE_WORDS and source.slot.role is not Role.S_GENITIVE
        if is_plain and source.form in (Form.NAME, Form.DESCRIPTION):
            forms = words.forms if source.form is Form.NAME else words.lower
            tokens = list(zip(forms[start:end], words.whitespace[start:end]))
            if phrase.slot.role is Role.S_GENITIVE:
                tokens.append(("'s", Whitespace.NONE))
            options[source.form] = tokens
    # A description for a name is rare otherwise, so it is preferred to the pronoun.
    others = [form for form in (*CHOICES, *CHOICES[1:]) if form in options and form != phrase.form]
    return options[rng.choice(others)] if others else None


def _replace_mentions(document: Document, swaps: list[tuple[Mention, list[Token]]]) -> Document:
    words, parse = document.words, document.parse
    assert parse is not None and document.mentions is not None
    replacements = [[token] for token in zip(words.forms, words.whitespace)]
    for mention, ((first, _), *rest) in swaps:
        if parse.sentence_starts[mention.start]:
            first = first[0].upper() + first[1:]
        replacements[mention.start : mention.end] = [[]] * (mention.end - mention.start)
        replacements[mention.start] = [(first, words.whitespace[mention.start]), *rest]
    new_indices = list(accumulate(map(len, replacements), initial=0))
    output = Words(words.text)
    for index, tokens in enumerate(replacements):
        for form, whitespace in tokens:
            output.forms.append(form)
            output.starts.append(words.starts[index])
            output.ends.append(words.ends[index])
            output.whitespace.append(whitespace)
    mentions = [
        replace(m, start=new_indices[m.start], end=new_indices[m.end]) for m in document.mentions
    ]
    return Document(output, mentions=[m for m in mentions if m.start < m.end], genre=document.genre)


def remove_predictions(document: Document) -> Document:
    """Return only the words and the chains, for an annotator to complete."""
    mentions = [replace(mention, entity_type="") for mention in document.mentions or ()]
    return Document(document.words, mentions=mentions, genre=document.genre)
