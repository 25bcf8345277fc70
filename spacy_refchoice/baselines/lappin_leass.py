"""The salience model of Lappin and Leass (1994), with verb semantics from VerbNet."""

from collections import defaultdict

from ..document import Document, Mention
from ..encoder.inference import EncoderOutput
from ..linguistics.lexicon import lemmatize_word, load_table
from ..linguistics.slots import Role, find_child
from .candidates import CandidateSet

_ROLE_WEIGHTS = {
    Role.SUBJECT: 80,
    Role.DIRECT_OBJECT: 50,
    Role.INDIRECT_OBJECT: 40,
    Role.OBLIQUE: 40,
}
_EMBEDDED = (Role.ATTRIBUTE, Role.OF_GENITIVE, Role.POSTPOSITIVE, Role.S_GENITIVE)
_RECENCY, _EXISTENTIAL, _HEAD_NOUN, _NON_ADVERBIAL = 100, 70, 80, 50
_PARALLELISM, _IMPLICIT_CAUSE, _SELECTION = 35, 100, -175
# VerbNet classes whose implicit causality is biased to the object.
_OBJECT_BIASED_CLASSES = ("judgment-", "admire-")
_AGENT_TYPES = ("person", "animal", "organization")


def resolve_lappin_leass(document: Document, encoder_output: EncoderOutput) -> list[Mention]:
    candidate_set = CandidateSet.from_encoder_output(document, encoder_output)
    candidate_set.link_string_matches()
    for pronoun in filter(candidate_set.is_pronoun, range(len(candidate_set.phrases))):
        salience = _compute_salience(candidate_set, pronoun)
        scores = {
            i: {
                "salience": salience[candidate_set.get_chain_id(i)],
                **_score_preferences(candidate_set, pronoun, i),
            }
            for i in candidate_set.get_candidates(pronoun)
        }
        if scores:
            best = max(scores, key=lambda i: sum(scores[i].values()))
            parts = (f"{name} {value:g}" for name, value in scores[best].items() if value)
            candidate_set.link_mention(pronoun, best, "the highest score: " + ", ".join(parts))
    return candidate_set.mentions


def _compute_salience(candidate_set: CandidateSet, pronoun: int) -> dict[int, float]:
    """Return each chain's salience. A factor counts once per sentence and halves with distance."""
    factors: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    for i in candidate_set.get_recent_mentions(pronoun):
        factors[
            candidate_set.get_chain_id(i),
            candidate_set.sentences[pronoun] - candidate_set.sentences[i],
        ] |= _get_salience_factors(candidate_set, i)
    salience: dict[int, float] = defaultdict(float)
    for (chain, sentence_distance), weights in factors.items():
        salience[chain] += sum(weights.values()) / 2**sentence_distance
    return salience


def _get_salience_factors(candidate_set: CandidateSet, i: int) -> dict[str, int]:
    phrase = candidate_set.phrases[i]
    slot, factors = phrase.slot, {"recency": _RECENCY}
    expletive = find_child(candidate_set.parse, slot.governor, ("expl",))
    if slot.role is Role.SUBJECT and expletive not in (None, phrase.head):
        factors["existential"] = _EXISTENTIAL
    elif slot.role in _ROLE_WEIGHTS:
        factors[slot.role] = _ROLE_WEIGHTS[slot.role]
    if slot.role not in _EMBEDDED:
        factors["head noun"] = _HEAD_NOUN
    if not (slot.role is Role.OBLIQUE and phrase.head < slot.governor):
        factors["non-adverbial"] = _NON_ADVERBIAL
    return factors


def _score_preferences(
    candidate_set: CandidateSet, pronoun: int, candidate: int
) -> dict[str, float]:
    pronoun_slot, other, parse = (
        candidate_set.phrases[pronoun].slot,
        candidate_set.phrases[candidate],
        candidate_set.parse,
    )
    verb, other_verb = (
        lemmatize_word(candidate_set.words.lower[word], parse.tags[word])
        for word in (pronoun_slot.governor, other.slot.governor)
    )
    is_cause = (
        other.slot.role is Role.DIRECT_OBJECT
        and parse.heads[pronoun_slot.governor] == other.slot.governor
        and load_table("verb_classes").get(other_verb, "").startswith(_OBJECT_BIASED_CLASSES)
    )
    requires_agent = pronoun_slot.function == "nsubj" and verb in load_table("verb_subjects")
    return {
        "parallelism": _PARALLELISM * (pronoun_slot.role is other.slot.role),
        "implicit cause": _IMPLICIT_CAUSE * is_cause,
        "selection": _SELECTION
        * (requires_agent and other.mention.entity_type not in _AGENT_TYPES),
    }
