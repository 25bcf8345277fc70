"""Hobbs's (1978) search, on dependency trees.

A clausal or nominal subtree corresponds to an S or NP node. For each ancestor of the pronoun, the
search traverses the subtrees to its left, breadth-first and left to right. It then traverses the
previous sentences in the same way, most recent first.
"""

from ..document import Document, Mention, Parse
from ..encoder.inference import EncoderOutput
from .candidates import CandidateSet


def resolve_hobbs(document: Document, encoder_output: EncoderOutput) -> list[Mention]:
    candidate_set = CandidateSet.from_encoder_output(document, encoder_output)
    candidate_set.link_string_matches()
    for pronoun in filter(candidate_set.is_pronoun, range(len(candidate_set.phrases))):
        ancestor_depths = {
            word: i
            for i, word in enumerate(
                _get_root_path(candidate_set.parse, candidate_set.phrases[pronoun].head)
            )
        }
        order = sorted(
            (_get_search_order(candidate_set, pronoun, i, ancestor_depths), i)
            for i in candidate_set.get_candidates(pronoun)
        )
        if order:
            (sentence_distance, ancestor_depth, depth, _), antecedent = order[0]
            location = (
                f"{sentence_distance} sentences back"
                if sentence_distance
                else f"{ancestor_depth} heads above the pronoun"
            )
            candidate_set.link_mention(
                pronoun, antecedent, f"the first fit in the search, {location}, at depth {depth}"
            )
    return candidate_set.mentions


def _get_root_path(parse: Parse, word: int) -> list[int]:
    path = [word]
    while parse.heads[path[-1]] != path[-1]:
        path.append(parse.heads[path[-1]])
    return path


def _get_search_order(
    candidate_set: CandidateSet, pronoun: int, candidate: int, ancestor_depths: dict[int, int]
) -> tuple[int, ...]:
    """Return the sort key: sentence distance, common ancestor depth, depth below it, word index."""
    path = _get_root_path(candidate_set.parse, candidate_set.phrases[candidate].head)
    depth = next(
        (depth for depth, word in enumerate(path) if word in ancestor_depths), len(path) - 1
    )
    sentence_distance = candidate_set.sentences[pronoun] - candidate_set.sentences[candidate]
    # In a phrase-structure tree, a subject is one level above the verb's other dependents.
    depth += candidate_set.get_role_rank(candidate) > 0
    common_ancestor_depth = next(
        (ancestor_depths[word] for word in path if word in ancestor_depths), 0
    )
    return sentence_distance, common_ancestor_depth, depth, candidate_set.phrases[candidate].head
