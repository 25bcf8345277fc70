"""Mentions are phrases, so any two must be nested or disjoint."""

from collections import Counter

from .annotations import Mention


def remove_crossing_mentions(mentions: list[Mention]) -> list[Mention]:
    """Of two mentions that cross, remove the one in the shorter chain, or else the later one.

    `mentions` are in text order. The indices in `link` and `rivals` are updated.
    """
    chain_sizes = Counter(mention.chain for mention in mentions)
    removed: set[int] = set()
    stack: list[int] = []
    for index, mention in enumerate(mentions):
        stack = [i for i in stack if mentions[i].end > mention.start and i not in removed]
        crossed = [
            i for i in stack if mentions[i].start < mention.start and mentions[i].end < mention.end
        ]
        if any(chain_sizes[mentions[i].chain] >= chain_sizes[mention.chain] for i in crossed):
            removed.add(index)
        else:
            removed.update(crossed)
            stack.append(index)
    if not removed:
        return mentions
    return select_mentions(mentions, [i for i in range(len(mentions)) if i not in removed])


def select_mentions(mentions: list[Mention], kept: list[int]) -> list[Mention]:
    """Return the mentions at the indices `kept`, and update the indices in `link` and `rivals`."""
    new_indices = {old: new for new, old in enumerate(kept)}
    for mention in mentions:
        mention.link = None if mention.link is None else new_indices.get(mention.link)
        if rivals := mention.rivals:
            mention.rivals = tuple((new_indices[i], p) for i, p in rivals if i in new_indices)
    return [mentions[index] for index in kept]
