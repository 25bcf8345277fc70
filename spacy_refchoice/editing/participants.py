"""Builds the replacements that no link leads to: speakers' names, and the members of groups."""

from ..linguistics.phrases import Form, Phrase
from .edits import EditContext
from .link_tracing import Sources
from .replacements import Replacement, join_replacements, make_replacement

ScoredReplacement = tuple[Replacement, float]
_MAX_MENTIONS = 50
_MAX_GROUP_SIZE = 4
_MAX_GROUP_SENTENCES = 3


def make_speaker_replacement(context: EditContext, anaphor: Phrase) -> ScoredReplacement | None:
    """Return the name of the turn's speaker for "I", or of its addressee for "you"."""
    is_speaker = anaphor.lemma == "i"
    phrases = [anaphor] if is_speaker else context.chains[anaphor.mention.chain][:_MAX_MENTIONS]
    name = next(filter(None, (context.speaker_names.get(p.head) for p in phrases)), None)
    if name is None:
        return None
    confidence = 1.0 if is_speaker else anaphor.mention.confidence
    return Replacement(name, False, anaphor, name, False), confidence


def make_group_replacement(
    context: EditContext, anaphor: Phrase, traced: list[Sources]
) -> ScoredReplacement | None:
    """Return the coordination of a group's members, and the confidence of the links to them."""
    chain = anaphor.mention.chain
    first = context.chains[chain][0]
    latest = [
        context.get_latest_phrase(member_chain, first.mention.start_char)
        for member_chain in context.document.groups.get(chain, ())
    ]
    members = sorted(filter(None, latest), key=lambda phrase: phrase.head)
    if len(members) < len(latest) or not 1 < len(members) <= _MAX_GROUP_SIZE:
        return None
    if context.document.predicted and not _is_reliable_group(context, anaphor, members):
        return None
    replacements, confidence = [], 1.0 if anaphor is first else anaphor.mention.confidence
    for member in members:
        if not (sources := traced[context.get_mention_index(member)]):
            return None
        source = sources[min(sources)]
        replacement = make_replacement(context, context.phrases[source.mention_index])
        if replacement is None or replacement.is_indefinite:
            return None
        replacements.append(replacement)
        confidence *= source.confidence
    return join_replacements(replacements), confidence


def _is_reliable_group(context: EditContext, anaphor: Phrase, members: list[Phrase]) -> bool:
    """Return whether `members` are individuals that one recent clause mentions together."""
    sentences = context.parse.sentences
    return (
        len({member.slot.governor for member in members}) == 1
        and sentences[anaphor.head] - sentences[members[0].head] <= _MAX_GROUP_SENTENCES
        and all(not member.plural and member.kind is not Form.OTHER for member in members)
    )
