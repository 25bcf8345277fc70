"""The recency baseline: link each pronoun to the nearest agreeing mention."""

from ..document import Document, Mention
from ..encoder.inference import EncoderOutput
from .candidates import CandidateSet


def resolve_nearest(document: Document, encoder_output: EncoderOutput) -> list[Mention]:
    candidate_set = CandidateSet.from_encoder_output(document, encoder_output)
    candidate_set.link_string_matches()
    for pronoun in filter(candidate_set.is_pronoun, range(len(candidate_set.phrases))):
        agreeing = (
            i
            for i in candidate_set.get_recent_mentions(pronoun)
            if candidate_set.agrees_with(pronoun, i)
        )
        if (antecedent := next(agreeing, None)) is not None:
            candidate_set.link_mention(pronoun, antecedent, "the nearest mention that agrees")
    return candidate_set.mentions
