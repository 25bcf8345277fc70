"""The head word of a phrase."""

from ..document import Parse

_PREMODIFIER_DEPS = frozenset(("det", "amod", "nummod", "compound", "flat", "nmod:poss"))


def find_phrase_head(parse: Parse, start: int, end: int) -> int:
    """Return the word whose head is outside the span; among several, prefer a noun."""
    if end - start == 1:
        return start
    heads = parse.heads
    roots = [i for i in range(start, end) if not start <= heads[i] < end or heads[i] == i]
    if len(roots) == 1:
        return roots[0]
    return min(
        roots,
        key=lambda i: (
            parse.deps[i] in ("punct", "case", "det", "cc"),
            not parse.tags[i].startswith(("NN", "PRP")),
            parse.deps[i] in ("compound", "amod", "poss", "nmod:poss"),
        ),
    )


def expand_head(parse: Parse, head: int) -> tuple[int, int]:
    """Return the (start, end) of the noun phrase around `head`, without postmodifiers."""
    if not parse.tags[head].startswith("NN") or parse.deps[head] in ("compound", "flat"):
        return head, head + 1
    parts = [child for child in parse.children[head] if parse.deps[child] in _PREMODIFIER_DEPS]
    start = min([head, *parts])
    while start < head and parse.children[start] and parse.children[start][0] < start:
        start = parse.children[start][0]
    return start, 1 + max([head, *parts])
