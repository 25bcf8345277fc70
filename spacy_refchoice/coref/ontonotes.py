"""Converts chains from GUM's guidelines to those of OntoNotes (Zhu, Pradhan and Zeldes 2021).

Rules adjust the spans and remove predicates and noun modifiers. A classifier then selects the
links that OntoNotes has too, so a chain can lose mentions or be split, but never gains any.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..classifiers.classifier import Classifier
from ..classifiers.vectorizer import FactorValues
from ..document import Document, Mention, Parse, Words
from ..linguistics.phrases import Form, Phrase, read_phrases
from ..linguistics.slots import find_child
from .link_scoring import Candidates, score_candidates

# Tuned on OntoGUM dev.
_MIN_PROBABILITY = 0.35
_MAX_CANDIDATES = 3
_MAX_APPOSITION_GAP = 2
_BE_FORMS = frozenset("am are be been is was were 'm 're 's".split())
_INDEFINITE_SUBTYPES = ("a_description", "bare_description")


@dataclass(slots=True)
class Markable:
    #: A copy of the GUM mention, with its OntoNotes span.
    mention: Mention
    #: The GUM mention's phrase, and its index in the document.
    phrase: Phrase
    source_index: int


def convert_to_ontonotes(document: Document, classifier: Classifier) -> list[Mention]:
    """Return the mentions of `document` under the OntoNotes scheme. It is not modified."""
    markables = build_markables(document)
    mentions = [markable.mention for markable in markables]
    for index, mention in enumerate(mentions):
        mention.chain = index
    antecedents = {}
    for anaphor, ranked in score_candidates(classifier, iter_candidates(document, markables)):
        mention, (antecedent, probability) = mentions[anaphor], ranked[0]
        if probability > _MIN_PROBABILITY:
            mention.chain, antecedents[anaphor] = mentions[antecedent].chain, antecedent
        else:
            mention.confidence, mention.reason = round(1 - probability, 4), ""
    new_indices = {markable.source_index: index for index, markable in enumerate(markables)}
    for index, mention in enumerate(mentions):
        if mention.link is not None:
            link = new_indices.get(mention.link, index)
            is_valid = link < index and mentions[link].chain == mention.chain
            mention.link = link if is_valid else antecedents.get(index)
        rivals = ((new_indices.get(rival, index), prob) for rival, prob in mention.rivals)
        mention.rivals = tuple((rival, prob) for rival, prob in rivals if rival < index)
    return mentions


def build_markables(document: Document) -> list[Markable]:
    """Return the mentions that OntoNotes could link, in text order.

    An apposition becomes one span, and a clause is reduced to its verb.
    """
    assert document.parse is not None
    words, parse = document.words, document.parse
    markables: list[Markable] = []
    latest: dict[int, Mention] = {}
    for index, phrase in enumerate(read_phrases(document)):
        mention = replace(phrase.mention)
        previous = latest.get(mention.chain)
        if previous and _is_apposition(parse, previous, phrase):
            is_parenthesized = "(" in words.forms[previous.end : mention.start]
            # The span must not end inside the brackets.
            if not is_parenthesized or words.forms[mention.end : mention.end + 1] == [")"]:
                _set_span(words, previous, previous.start, mention.end + is_parenthesized)
            continue
        if (verb := _find_clause_verb(words, parse, phrase)) is not None:
            _set_span(words, mention, verb, verb + 1)
        elif _is_attributive(parse, previous, phrase):
            continue
        markables.append(Markable(mention, phrase, index))
        latest[mention.chain] = mention
    # Nested clauses can have the same verb. The outermost one is kept.
    by_span = {markable.mention.sort_key: markable for markable in reversed(markables)}
    return [by_span[span] for span in sorted(by_span)]


def _set_span(words: Words, mention: Mention, start: int, end: int) -> None:
    mention.start, mention.end = start, end
    mention.start_char, mention.end_char = words.get_char_offsets(start, end)


def _is_apposition(parse: Parse, previous: Mention, phrase: Phrase) -> bool:
    return (
        parse.deps[phrase.head] == "appos"
        and previous.start <= parse.heads[phrase.head] < previous.end
        and 0 <= phrase.mention.start - previous.end <= _MAX_APPOSITION_GAP
    )


def _is_attributive(parse: Parse, previous: Mention | None, phrase: Phrase) -> bool:
    """Return whether `phrase` is a common noun modifier, or a predicate of `previous`."""
    if phrase.slot.function == "compound":
        return phrase.kind is Form.DESCRIPTION
    return (
        phrase.slot.function == "predicate"
        and not phrase.slot.preposition
        and phrase.kind in (Form.DESCRIPTION, Form.OTHER)
        and previous is not None
        and parse.sentences[previous.start] == parse.sentences[phrase.head]
    )


def _find_clause_verb(words: Words, parse: Parse, phrase: Phrase) -> int | None:
    """Return a clause's form of "be", or else its main verb. Return None for a noun phrase."""
    mention, is_verbal = phrase.mention, phrase.subtype == "clause"
    verb = find_child(parse, phrase.head, ("cop", "aux", "aux:pass") if is_verbal else ("cop",))
    if verb is not None and mention.start <= verb < mention.end and words.lower[verb] in _BE_FORMS:
        return verb
    return phrase.head if is_verbal else None


def iter_candidates(document: Document, markables: list[Markable]) -> Iterator[Candidates]:
    """Yield each anaphor with the latest markables of its GUM chain."""
    assert document.parse is not None
    words, parse = document.words, document.parse
    chains: dict[int, list[int]] = defaultdict(list)
    for index, markable in enumerate(markables):
        chains[markable.phrase.mention.chain].append(index)
    for indices in (indices for indices in chains.values() if len(indices) > 1):
        chain = [markables[index] for index in indices]
        as_anaphor, as_antecedent = (
            [_extract_mention_features(words, parse, markable, prefix) for markable in chain]
            for prefix in ("anaphor", "antecedent")
        )
        for i in range(1, len(chain)):
            rows = {
                indices[j]: as_anaphor[i]
                | as_antecedent[j]
                | _extract_pair_features(parse, chain[j : i + 1])
                | {"chain_index": j, "chain_length": len(chain)}
                for j in reversed(range(max(i - _MAX_CANDIDATES, 0), i))
            }
            yield indices[i], rows


def _extract_mention_features(
    words: Words, parse: Parse, markable: Markable, prefix: str
) -> FactorValues:
    # The resolver's confidence is no feature: it is inflated on the encoder's training documents.
    phrase, mention = markable.phrase, markable.mention
    first_tag = parse.tags[mention.start]
    features: FactorValues = {
        "kind": phrase.kind.value,
        "subtype": phrase.subtype,
        "pronoun": phrase.lemma if phrase.pronoun or phrase.subtype == "demonstrative" else "",
        "function": phrase.slot.function,
        "tag": parse.tags[phrase.head],
        "start": words.lower[mention.start] if first_tag in ("DT", "PDT") else first_tag,
        "entity_type": mention.entity_type,
        "length": mention.end - mention.start,
        "is_coordination": phrase.is_coordination,
        "is_adjusted": mention.sort_key != phrase.mention.sort_key,
    }
    return {f"{prefix}_{name}": value for name, value in features.items()}


def _extract_pair_features(parse: Parse, markables: list[Markable]) -> FactorValues:
    """`markables` are the members of a chain from the antecedent to the anaphor."""
    antecedent, *between, anaphor = (markable.phrase for markable in markables)
    return {
        "pair_rank": len(between),
        "pair_same_head": anaphor.lemma == antecedent.lemma,
        "pair_same_number": anaphor.plural == antecedent.plural,
        "pair_same_type": anaphor.mention.entity_type == antecedent.mention.entity_type,
        "pair_sentences": parse.sentences[anaphor.head] - parse.sentences[antecedent.head],
        "pair_words": anaphor.mention.start - antecedent.mention.end,
        "pair_indefinites_between": sum(p.subtype in _INDEFINITE_SUBTYPES for p in between),
    }
