"""Centering (Grosz, Joshi and Weinstein 1995), with the resolver of Brennan et al. (1987)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

from ..document import Document, Mention
from ..encoder.inference import EncoderOutput
from .candidates import CandidateSet

#: In order of preference. "establishment" follows a sentence with no backward-looking center;
#: in "zero" only the previous sentence has one, and in "null" neither has.
TRANSITIONS = ("continue", "establishment", "retain", "smooth-shift", "rough-shift", "zero", "null")
_MAX_OPTIONS = 3
_MAX_READINGS = 243


@dataclass(frozen=True)
class CenteringState:
    """One sentence's ranked forward-looking centers and its backward-looking center."""

    forward: tuple[int, ...] = ()
    chains: tuple[int, ...] = ()
    backward: int | None = None
    transition: str = "null"


def compute_next_state(
    previous: CenteringState, forward: list[int], chains: list[int]
) -> CenteringState:
    backward = next((chain for chain in previous.chains if chain in chains), None)
    if backward is None:
        transition = "null" if previous.backward is None else "zero"
    elif previous.backward is None:
        transition = "establishment"
    elif backward == previous.backward:
        transition = "continue" if backward == chains[0] else "retain"
    else:
        transition = "smooth-shift" if backward == chains[0] else "rough-shift"
    return CenteringState(tuple(forward), tuple(chains), backward, transition)


def rank_mentions(candidate_set: CandidateSet, mention_indices: list[int]) -> list[int]:
    """Sort the non-clausal mentions by grammatical role, then by text order."""
    return sorted(
        (i for i in mention_indices if candidate_set.phrases[i].subtype != "clause"),
        key=candidate_set.get_role_rank,
    )


def iter_centering_states(candidate_set: CandidateSet) -> Iterator[CenteringState]:
    """Yield one state per sentence of a resolved document."""
    mention_indices, state = (
        {
            candidate_set.sentences[mention_indices[0]]: mention_indices
            for mention_indices in candidate_set.group_by_sentence()
        },
        CenteringState(),
    )
    for sentence in range(1, sum(candidate_set.parse.sentence_starts) + 1):
        forward = rank_mentions(candidate_set, mention_indices.get(sentence, []))
        state = compute_next_state(state, forward, [candidate_set.get_chain_id(i) for i in forward])
        yield state


def resolve_centering(document: Document, encoder_output: EncoderOutput) -> list[Mention]:
    candidate_set, state = (
        CandidateSet.from_encoder_output(document, encoder_output),
        CenteringState(),
    )
    candidate_set.link_string_matches()
    for mention_indices in candidate_set.group_by_sentence():
        pronouns = {
            i: options
            for i in mention_indices
            if candidate_set.is_pronoun(i)
            and (options := _get_antecedent_options(candidate_set, i))
        }
        readings = (dict(zip(pronouns, choice)) for choice in product(*pronouns.values()))
        forward = rank_mentions(candidate_set, mention_indices)
        scored = [
            (_score_reading(candidate_set, state, forward, r), r)
            for r in islice(readings, _MAX_READINGS)
        ]
        (_, state), best = min(scored, key=lambda pair: pair[0][0])
        for pronoun, antecedent in best.items():
            candidate_set.link_mention(
                pronoun, antecedent, f"the best reading, whose transition is {state.transition}"
            )
    return candidate_set.mentions


def _get_antecedent_options(candidate_set: CandidateSet, pronoun: int) -> list[int]:
    """Return the candidates to try. As in Tetreault (2001), intrasentential ones have priority."""
    candidates = candidate_set.get_candidates(pronoun)
    candidates.sort(key=lambda i: (-candidate_set.sentences[i], candidate_set.get_role_rank(i), i))
    nearest = [
        i
        for i in candidates
        if candidate_set.sentences[i] == candidate_set.sentences[candidates[0]]
    ]
    is_intrasentential = (
        bool(nearest) and candidate_set.sentences[nearest[0]] == candidate_set.sentences[pronoun]
    )
    return nearest[: 1 if is_intrasentential else _MAX_OPTIONS]


def _score_reading(
    candidate_set: CandidateSet,
    previous: CenteringState,
    forward: list[int],
    reading: dict[int, int],
) -> tuple[tuple[bool, int, bool], CenteringState]:
    """Return a reading's sort key (constraint violations by severity) and the resulting state."""

    def get_chain_id(i: int) -> int:
        while i in reading:
            i = reading[i]
        return candidate_set.get_chain_id(i)

    state = compute_next_state(previous, forward, [get_chain_id(i) for i in forward])
    pronominal = {get_chain_id(pronoun) for pronoun in reading} & set(previous.chains)
    # Rule 1: if any previous center is pronominalized, so is the backward-looking center.
    violates_rule_1 = bool(pronominal) and state.backward not in pronominal
    is_not_preferred = bool(forward) and state.backward != state.chains[0]
    return (violates_rule_1, TRANSITIONS.index(state.transition), is_not_preferred), state
