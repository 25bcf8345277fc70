"""Injects references that the writer would not have made: faulty pronouns and redundant names."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from spacy_refchoice.document import Document, Parse, Whitespace, Words
from spacy_refchoice.encoder.network import PronounErrorType
from spacy_refchoice.linguistics.phrases import Form, Phrase, read_phrases
from spacy_refchoice.linguistics.pronouns import PARADIGMS
from spacy_refchoice.linguistics.referents import COMPATIBLE, Referent
from spacy_refchoice.linguistics.slots import Role, find_child

from .examples import TrainingExample
from .splicing import NewWord, Splice, apply_splices, find_replaceable, make_pronoun_splice

# The fraction of each kind of mention that is replaced.
_DISTANT_AMBIGUOUS_RATE = 0.35
_DISTANT_RATE = 0.1
_NEAR_AMBIGUOUS_RATE = 0.15
_NEAR_RATE = 0.05
_FIRST_MENTION_RATE = 0.015
_DEMONSTRATIVE_RATE = 0.3
_SWITCH_RATE = 0.15
_SWITCH_AFTER_IT_RATE = 0.4
_NAME_RATE = 0.1
_MIN_DISTANT_SENTENCES = 2
_MAX_NAME_WORDS = 4
_PRONOUN_FUNCTIONS = frozenset("nsubj nsubj:pass obj iobj obl obl:agent nmod nmod:poss".split())


def inject_errors(example: TrainingExample) -> TrainingExample:
    injections = list(_sample_injections(example.document))
    document, sources = apply_splices(example.document, [splice for splice, _ in injections])
    error_types = {splice.phrase.mention.start: error_type for splice, error_type in injections}
    injected = {i: error_types[source] for i, source in enumerate(sources) if source in error_types}
    rows = None if example.vector_rows is None else example.vector_rows[sources]
    return replace(example, document=document, vector_rows=rows, injected=injected)


def _sample_injections(document: Document) -> Iterator[tuple[Splice, PronounErrorType | None]]:
    words, parse, phrases = document.words, document.parse, read_phrases(document)
    assert parse is not None
    referents: dict[int, Referent] = defaultdict(Referent)
    # Per agreement class, the head of its latest mention.
    latest_heads: dict[str, int] = {}
    for phrase, is_replaceable in zip(phrases, find_replaceable(document, phrases)):
        referent = referents[phrase.mention.chain]
        previous = referent.phrases[-1] if referent.phrases else None
        referent.add_phrase(phrase, words)
        lemma, sample = referent.agreement, random.random()
        is_replaceable = is_replaceable and _is_in_pronoun_slot(parse, phrase)
        if is_replaceable and phrase.pronoun:
            if sample < _get_switch_rate(phrase, referent):
                yield make_pronoun_splice(phrase, PARADIGMS["they"]), PronounErrorType.SWITCHED
            elif sample > 1 - _NAME_RATE and (name := _repeat_name(words, parse, phrase, referent)):
                yield name, PronounErrorType.NONE
        elif is_replaceable and phrase.kind is not Form.OTHER and lemma in PARADIGMS:
            competitor = max(latest_heads.get(other, -1) for other in COMPATIBLE[lemma])
            rate, error_type = _get_pronoun_rate(parse, phrase, previous, lemma, competitor)
            if sample < rate:
                yield make_pronoun_splice(phrase, PARADIGMS[lemma]), error_type
            elif sample > 1 - _DEMONSTRATIVE_RATE and _is_demonstrative_description(words, phrase):
                determiner = NewWord(words.lower[phrase.mention.start], "DT")
                yield Splice(phrase, [determiner], phrase.plural), PronounErrorType.UNCLEAR
        if phrase.person == 3 and phrase.kind is not Form.OTHER:
            latest_heads[lemma] = phrase.head


def _is_in_pronoun_slot(parse: Parse, phrase: Phrase) -> bool:
    end = phrase.mention.end
    return (
        phrase.person == 3
        and not (phrase.pronoun and phrase.pronoun.reflexive)
        and phrase.slot.function in _PRONOUN_FUNCTIONS
        and not phrase.slot.is_conjunct
        and parse.tags[end : end + 1] != ["POS"]
        and find_child(parse, phrase.head, ("appos",)) is None
    )


def _is_demonstrative_description(words: Words, phrase: Phrase) -> bool:
    return (
        words.lower[phrase.mention.start] in ("this", "these")
        and phrase.kind is Form.DESCRIPTION
        and phrase.mention.entity_type != "time"
        and phrase.slot.role is not Role.S_GENITIVE
    )


def _get_switch_rate(pronoun: Phrase, referent: Referent) -> float:
    if pronoun.lemma != "it" or len(referent.phrases) == 1:
        return 0
    if referent.counts["it"] > 1:
        return _SWITCH_AFTER_IT_RATE
    # A collective may be "they" until it has been "it".
    if referent.entity_type in ("organization", "person") or referent.noun_class == "group":
        return 0
    return _SWITCH_RATE


def _get_pronoun_rate(
    parse: Parse, phrase: Phrase, previous: Phrase | None, lemma: str, competitor: int
) -> tuple[float, PronounErrorType | None]:
    """The error type is None for a pronoun that may be acceptable: it is only a hard link."""
    if previous is None:
        return _FIRST_MENTION_RATE, PronounErrorType.UNCLEAR
    has_competitor = competitor > previous.head
    if parse.sentences[phrase.head] - parse.sentences[previous.head] >= _MIN_DISTANT_SENTENCES:
        return (
            (_DISTANT_AMBIGUOUS_RATE, PronounErrorType.UNCLEAR)
            if has_competitor
            else (_DISTANT_RATE, None)
        )
    if phrase.form is Form.OTHER:
        return 0, None
    is_salient = previous.pronoun or previous.slot.role is Role.SUBJECT or lemma in ("he", "she")
    if has_competitor or not is_salient:
        return _NEAR_AMBIGUOUS_RATE, PronounErrorType.AMBIGUOUS
    return _NEAR_RATE, None


def _repeat_name(words: Words, parse: Parse, pronoun: Phrase, referent: Referent) -> Splice | None:
    """Replace `pronoun` with an exact copy of its referent's latest name."""
    if (name := referent.latest.get(Form.NAME)) is None:
        return None
    start, end = name.mention.start, name.mention.end
    indices = range(start, end - (parse.tags[end - 1] == "POS"))
    is_plain = all(
        parse.tags[i] == "NNP" and (i == name.head or parse.heads[i] in indices) for i in indices
    )
    if not is_plain or name.head not in indices or len(indices) > _MAX_NAME_WORDS:
        return None
    arcs = {i: (parse.heads[i] - start, parse.deps[i]) for i in indices if i != name.head}
    new_words = [NewWord(words.forms[i], "NNP", words.whitespace[i], arcs.get(i)) for i in indices]
    if pronoun.slot.role is Role.S_GENITIVE:
        new_words.append(NewWord("'s", "POS", Whitespace.NONE, (name.head - start, "case")))
    return Splice(pronoun, new_words, plural=False)
