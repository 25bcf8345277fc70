"""The referential-conflict filter: a stage separate from activation, as in Kibrik's model."""

from ..linguistics.binding import is_subject_of_governor
from ..linguistics.phrases import Form, Phrase
from ..linguistics.referents import COMPATIBLE, get_agreement_class
from ..linguistics.slots import Role
from .context import Antecedent, Context


def find_competitor(context: Context, anaphor: Phrase, antecedent: Antecedent) -> Phrase | None:
    """Return a mention of another referent that agrees and is at least as activated."""
    referent, sentences = context.referents[anaphor.mention.chain], context.parse.sentences
    compatible_classes, position = COMPATIBLE[referent.agreement], anaphor.mention.start
    antecedent_is_non_subject = antecedent.slot.role is not Role.SUBJECT
    # Nearly every noun agrees with "it" or "they", so only a subject of the same type competes.
    is_it_or_they = referent.agreement in ("it", "they")
    for competitor in reversed(context.latest):
        if sentences[position] - sentences[competitor.head] > 1:
            break
        competitor_is_subject, sentence_offset = (
            competitor.slot.role is Role.SUBJECT,
            sentences[competitor.head] - sentences[antecedent.start],
        )
        if competitor.head < antecedent.end:
            is_active = competitor_is_subject and antecedent_is_non_subject and sentence_offset == 0
        else:
            is_active = competitor_is_subject or (
                not is_it_or_they and (antecedent_is_non_subject or sentence_offset > 0)
            )
        if (
            is_active
            and competitor.mention.chain != anaphor.mention.chain
            and competitor.mention.end <= position
            and competitor.person == 3
            and competitor.kind is not Form.OTHER
            and (not is_it_or_they or competitor.mention.entity_type == referent.entity_type)
            and not is_subject_of_governor(competitor.slot, anaphor.slot)
        ):
            other_referent = context.referents.get(competitor.mention.chain)
            if (
                other_referent.agreement
                if other_referent
                else get_agreement_class([competitor], context.words)
            ) in compatible_classes:
                return competitor
    return None
