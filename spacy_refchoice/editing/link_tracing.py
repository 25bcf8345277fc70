"""Traces each mention's links back to full noun phrases, multiplying the confidences."""

from typing import NamedTuple

from ..linguistics.phrases import Form, Phrase
from ..linguistics.referents import Rank, rank_phrase
from ..linguistics.slots import find_child
from .edits import EditContext

# Calibrated confidences stay below 1, so their product over a long chain is too low.
_CONFIDENCE_CEILING = 0.95
_MIN_PATH_CONFIDENCE = 0.05


class Source(NamedTuple):
    """A name or description, and the confidence of the links that lead to it."""

    mention_index: int
    #: The product of the confidences of the links on the path.
    confidence: float = 1.0


#: The most confident source of each rank.
Sources = dict[Rank, Source]


def trace_sources(context: EditContext) -> list[Sources]:
    """Return the sources per mention. A missing link defaults to the chain's previous mention."""
    traced: list[Sources] = []
    latest: dict[int, int] = {}
    for mention_index, phrase in enumerate(context.phrases):
        mention, sources = phrase.mention, Sources()
        link = latest.get(mention.chain) if mention.link is None else mention.link
        confidence = min(mention.confidence / _CONFIDENCE_CEILING, 1)
        if phrase.slot.function in ("appos", "predicate"):
            confidence = 1  # The syntax establishes the link.
        if link is not None:
            for rank, source in traced[link].items():
                _add_linked_source(sources, rank, source, confidence)
        if _is_replacement_candidate(context, phrase):
            rank, source = rank_phrase(phrase), Source(mention_index)
            # Of two certain sources, the earlier one is usually the fuller phrase.
            if rank not in sources or sources[rank].confidence < 1:
                sources[rank] = source
            if link is not None and _names_earlier_mention(
                context, phrase, context.phrases[link], traced[link]
            ):
                _add_linked_source(traced[link], rank, source, confidence)
        latest[mention.chain] = mention_index
        traced.append(sources)
    return traced


def _add_linked_source(sources: Sources, rank: Rank, source: Source, confidence: float) -> None:
    """Extend the path to `source` by one link, and keep it if it is the best of its `rank`."""
    product = source.confidence * confidence
    if product > (sources[rank].confidence if rank in sources else _MIN_PATH_CONFIDENCE):
        sources[rank] = Source(source.mention_index, product)


def _is_replacement_candidate(context: EditContext, phrase: Phrase) -> bool:
    """Return whether `phrase` is a name or description, and not a copular clause."""
    copula = find_child(context.parse, phrase.head, ("cop",))
    is_clause = copula is not None and phrase.mention.start <= copula < phrase.mention.end
    return phrase.kind in (Form.NAME, Form.DESCRIPTION) and not is_clause


def _names_earlier_mention(
    context: EditContext, phrase: Phrase, earlier: Phrase, known: Sources
) -> bool:
    """Return whether `phrase` is the apposition, predicated name or postcedent of `earlier`."""
    sentences, function = context.parse.sentences, phrase.slot.function
    if sentences[earlier.head] != sentences[phrase.head]:
        return False
    return phrase.kind is Form.NAME if function == "predicate" else function == "appos" or not known
