"""Split antecedents: a plural anaphor that refers to several earlier chains together."""

from collections import Counter
from collections.abc import Iterator

from ..classifiers.classifier import Classifier
from ..classifiers.vectorizer import FactorValues
from ..document import Document, Words
from ..linguistics.phrases import Form, Phrase
from .link_scoring import Candidates, score_candidates

# Tuned by cross-validation on GUM train, and on GUM dev.
_MIN_PROBABILITY = 0.06
# A third member, or a later one, needs this fraction of the second member's probability.
_MIN_RELATIVE_PROBABILITY = 0.8
_MAX_LOOKBACK = 50
_MAX_CANDIDATES = 8
_MAX_RECENT_SENTENCES = 2
_DUAL_WORDS = frozenset("both either neither two couple pair".split())


def find_split_antecedents(
    document: Document, phrases: list[Phrase], classifier: Classifier
) -> dict[int, list[int]]:
    """Return the member chain ids of each group, by the group's chain id."""
    groups = {}
    for anaphor, ranked in score_candidates(classifier, iter_candidates(document, phrases)):
        if (second_probability := ranked[1][1]) > _MIN_PROBABILITY:
            groups[phrases[anaphor].mention.chain] = sorted(
                phrases[member].mention.chain
                for member, probability in ranked
                if probability >= second_probability * _MIN_RELATIVE_PROBABILITY
            )
    return groups


def iter_candidates(document: Document, phrases: list[Phrase]) -> Iterator[Candidates]:
    """Yield each chain-initial plural anaphor that has at least two candidate members."""
    chain_sizes: Counter[int] = Counter()
    for index, anaphor in enumerate(phrases):
        chain = anaphor.mention.chain
        if chain not in chain_sizes and (kind := _classify_anaphor(document.words, anaphor)):
            indices = _select_members(phrases, index)
            if len(indices) > 1:
                members = [phrases[i] for i in indices]
                rows = _extract_features(document, anaphor, kind, members, chain_sizes)
                yield index, dict(zip(indices, rows))
        chain_sizes[chain] += 1


def _classify_anaphor(words: Words, phrase: Phrase) -> str | None:
    """Return "we", "they", "these" or "dual" ("both sides"), or None for any other phrase."""
    if phrase.pronoun:
        return phrase.lemma if phrase.plural else None
    first_word = words.lower[phrase.mention.start]
    if phrase.is_coordination or first_word not in ("the", "these", "both", "either", "neither"):
        return None
    if not _DUAL_WORDS.isdisjoint(words.lower[phrase.mention.start : phrase.head + 1]):
        return "dual"
    return "these" if first_word == "these" else None


def _select_members(phrases: list[Phrase], index: int) -> list[int]:
    """Return the index of the latest mention of each compatible chain, nearest first."""
    anaphor, latest = phrases[index], dict[int, int]()
    for i in reversed(range(max(index - _MAX_LOOKBACK, 0), index)):
        mention = phrases[i].mention
        if anaphor.person == 1:
            is_compatible = mention.entity_type == "person"
        else:
            is_same_type = mention.entity_type == anaphor.mention.entity_type
            is_compatible = is_same_type and phrases[i].person == 3
        if is_compatible and mention.end <= anaphor.mention.start:
            latest.setdefault(mention.chain, i)
    return list(latest.values())[:_MAX_CANDIDATES]


def _classify_member(phrase: Phrase) -> str:
    if phrase.person != 3:
        return phrase.lemma
    if phrase.plural:
        return "plural"
    return "specific" if phrase.kind in (Form.PRONOUN, Form.NAME) else "noun"


def _extract_features(
    document: Document, anaphor: Phrase, kind: str, members: list[Phrase], chain_sizes: Counter[int]
) -> Iterator[FactorValues]:
    """Yield one row per member."""
    assert document.parse is not None
    words, sentences = document.words, document.parse.sentences
    distances = [sentences[anaphor.head] - sentences[member.head] for member in members]
    singular_sizes = [
        chain_sizes[member.mention.chain]
        for member, distance in zip(members, distances)
        if anaphor.pronoun and not member.plural and distance <= _MAX_RECENT_SENTENCES
    ]
    shared: FactorValues = {
        "anaphor_kind": kind,
        "anaphor_is_person": anaphor.mention.entity_type == "person",
        "anaphor_is_subject": anaphor.slot.function == "nsubj",
        "anaphor_is_head_final": anaphor.mention.end == anaphor.head + 1,
        "anaphor_is_quoted": bool(words.quotations[anaphor.head]),
        "candidate_count": len(members),
        "lacks_speaker": kind == "we" and all(member.lemma != "i" for member in members),
        "has_two_singulars": len(singular_sizes) > 1,
        "has_two_repeated_singulars": sum(size > 1 for size in singular_sizes) > 1,
    }
    for rank, (member, distance) in enumerate(zip(members, distances)):
        slot, others = member.slot, members[:rank] + members[rank + 1 :]
        yield shared | {
            "member_rank": rank,
            "member_chain_size": chain_sizes[member.mention.chain],
            "member_role": slot.role.value,
            "member_is_comitative": slot.preposition == "with",
            "member_has_coargument": any(o.slot.governor == slot.governor for o in others),
            "member_has_parallel": any(
                (o.slot.function, o.subtype) == (slot.function, member.subtype) for o in others
            ),
            "pair_kinds": f"{kind} {_classify_member(member)}",
            "pair_sentences": distance,
            "pair_same_head": member.lemma == anaphor.lemma and not anaphor.pronoun,
            "pair_same_quotation": words.quotations[anaphor.head] == words.quotations[member.head],
            "pair_same_paragraph": words.paragraphs[anaphor.head] == words.paragraphs[member.head],
        }
