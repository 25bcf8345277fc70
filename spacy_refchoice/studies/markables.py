"""Counts of markables by form, after Table 2 of Kibrik et al. (2016)."""

from collections import Counter
from collections.abc import Iterator

from pandas import DataFrame

from ..document import Document
from ..linguistics.lexicon import TITLES
from ..linguistics.phrases import Form, Phrase, get_name_range
from ..linguistics.zero_anaphora import find_zero_and_relative_anaphors
from .samples import Sample

_SUBTYPE_BY_DEPENDENT = {
    **dict.fromkeys(("amod", "compound", "nmod", "acl", "acl:relcl"), "modified_description"),
    "nummod": "numeral_description",
}
_HONORIFICS = frozenset("mr mrs ms miss mx dr sir dame madam".split())


def count_markables(samples: list[Sample]) -> DataFrame:
    """Zeros and relative pronouns come from the parse. A subtype is also counted under its form."""
    counts = Counter[tuple[str, str]]()
    for sample in samples:
        document, heads = sample.document, {phrase.head for phrase in sample.phrases}
        assert document.parse is not None
        for phrase in sample.phrases:
            counts[phrase.kind.value, phrase.subtype] += 1
            counts.update(("subtype", name) for name in set(_iter_subtypes(document, phrase)))
        anaphors = find_zero_and_relative_anaphors(document.parse, document.words.lower)
        for head in heads & anaphors.keys():
            for word, form, _ in anaphors[head]:
                if form == "zero" or word not in heads:
                    counts[Form.OTHER.value, form] += 1
    rows = [(*key, count) for key, count in sorted(counts.items())]
    return DataFrame(rows, columns=["kind", "form", "markables"])


def _iter_subtypes(document: Document, phrase: Phrase) -> Iterator[str]:
    parse, start, end = document.parse, phrase.mention.start, phrase.mention.end
    assert parse is not None
    if phrase.kind is Form.DESCRIPTION:
        deps = (parse.deps[child] for child in parse.children[phrase.head] if start <= child < end)
        yield from filter(None, map(_SUBTYPE_BY_DEPENDENT.get, deps))
    elif phrase.kind is Form.NAME and phrase.mention.entity_type == "person":
        name = get_name_range(parse, phrase.head, start, end)
        first_word = document.words.lower[name.start].rstrip(".")
        follows_noun = name.start > start and parse.tags[name.start - 1] == "NN"
        if len(name) > 1 and first_word in _HONORIFICS:
            yield "titled_name"
        elif follows_noun or (len(name) > 1 and first_word in TITLES):
            yield "description_and_name"


def count_filter_outcomes(samples: list[Sample]) -> dict[str, int]:
    """Count the mentions by whether the paper's filters keep them as anaphors."""
    outcomes = Counter[str]()
    for sample in samples:
        sizes, seen = Counter(phrase.mention.chain for phrase in sample.phrases), set()
        for phrase in sample.phrases:
            if (chain := phrase.mention.chain) not in seen:
                outcomes["dropped: " + ("singleton" if sizes[chain] == 1 else "opens a chain")] += 1
            elif phrase.person != 3:
                outcomes["dropped: first or second person"] += 1
            elif phrase.form is Form.OTHER:
                outcomes[f"dropped: {phrase.subtype}"] += 1
            else:
                outcomes[f"anaphor: {phrase.form}"] += 1
            seen.add(chain)
    return dict(sorted(outcomes.items()))
