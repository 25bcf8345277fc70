"""Replaces phrases with other words, and updates every annotation to match."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spacy_refchoice.document import Document, Parse, Whitespace, Words
from spacy_refchoice.linguistics.phrases import Phrase
from spacy_refchoice.linguistics.pronouns import GRAMMATICAL_CASES
from spacy_refchoice.linguistics.slots import Role
from spacy_refchoice.linguistics.verb_inflection import reinflect_verbs

_CASES_BY_ROLE = {Role.SUBJECT: "subject", Role.S_GENITIVE: "possessive"}


class NewWord(NamedTuple):
    form: str
    tag: str
    whitespace: Whitespace = Whitespace.SPACE
    #: Its head's index among the new words, and its label. None inherits the phrase's arc.
    arc: tuple[int, str] | None = None


class Splice(NamedTuple):
    """No other mention and no discourse unit may start inside `phrase`."""

    phrase: Phrase
    words: list[NewWord]
    plural: bool


def apply_splices(document: Document, splices: list[Splice]) -> tuple[Document, list[int]]:
    """Return the new document, and for each of its words the index of the source word."""
    words, parse = document.words, document.parse
    assert parse is not None and document.mentions is not None
    copy_counts = np.ones(len(words), dtype=int)
    for splice in splices:
        mention = splice.phrase.mention
        copy_counts[mention.start : mention.end] = 0
        copy_counts[mention.start] = len(splice.words)
    sources = np.repeat(np.arange(len(words)), copy_counts).tolist()
    new_indices = [0, *copy_counts.cumsum().tolist()]
    new_heads = new_indices[:]
    for phrase, new_words, _ in splices:
        start, end = phrase.mention.start, phrase.mention.end
        head = new_indices[start] + [word.arc for word in new_words].index(None)
        new_heads[start:end] = [head] * (end - start)

    def select_sources(*columns: list) -> list[list]:
        return [[column[source] for source in sources] for column in columns]

    output = Words(
        words.text, *select_sources(words.forms, words.starts, words.ends, words.whitespace)
    )
    heads = [new_heads[head] for head in parse.heads]
    tree = Parse(*select_sources(parse.sentence_starts, parse.tags, heads, parse.deps))
    for phrase, new_words, plural in splices:
        start = new_indices[phrase.mention.start]
        for i, (form, tag, whitespace, arc) in enumerate(new_words, start):
            if i > start:
                output.whitespace[i], tree.sentence_starts[i] = whitespace, False
            output.forms[i] = form[0].upper() + form[1:] if tree.sentence_starts[i] else form
            inherited_arc = heads[phrase.head], parse.deps[phrase.head]
            tree.tags[i] = tag
            tree.heads[i], tree.deps[i] = (start + arc[0], arc[1]) if arc else inherited_arc
        for verb, form in reinflect_verbs(words, parse, phrase, plural=plural).items():
            i = new_indices[verb]
            output.forms[i], output.whitespace[i] = form, output.whitespace[i] or Whitespace.SPACE
            if tree.tags[i] in ("VBZ", "VBP"):
                tree.tags[i] = "VBP" if plural else "VBZ"
    mentions = [
        replace(m, start=new_indices[m.start], end=new_indices[m.end]) for m in document.mentions
    ]
    spliced = replace(document, words=output, parse=tree, mentions=mentions, preset_starts=None)
    if document.discourse:
        starts = [new_indices[start] for start in document.discourse.starts]
        spliced.discourse = replace(document.discourse, starts=starts)
    return spliced, sources


def find_replaceable(document: Document, phrases: list[Phrase]) -> Iterator[bool]:
    """Yield, per phrase, whether a `Splice` may replace it."""
    unit_starts = set(document.discourse.starts if document.discourse else ())
    next_starts = [phrase.mention.start for phrase in phrases[1:]] + [len(document.words)]
    for phrase, next_start in zip(phrases, next_starts):
        start, end = phrase.mention.start, phrase.mention.end
        yield next_start >= end and unit_starts.isdisjoint(range(start + 1, end))


def make_pronoun_splice(phrase: Phrase, paradigm: Sequence[str]) -> Splice:
    """`paradigm` has a pronoun's forms in the order of `GRAMMATICAL_CASES`."""
    case = _CASES_BY_ROLE.get(phrase.slot.role, "object")
    case = "reflexive" if phrase.pronoun and phrase.pronoun.reflexive else case
    word = NewWord(
        paradigm[GRAMMATICAL_CASES.index(case)], "PRP$" if case == "possessive" else "PRP"
    )
    return Splice(phrase, [word], plural=paradigm[0] == "they")


def slice_parse(parse: Parse, start: int, end: int) -> Parse:
    """Return the parse of the words from `start` to `end`, whose heads must lie in that range."""
    part = slice(start, end)
    heads = [head - start for head in parse.heads[part]]
    return Parse(parse.sentence_starts[part], parse.tags[part], heads, parse.deps[part])
