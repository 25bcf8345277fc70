"""Words that `check` skips although they may refer: stock phrases and headings.

`expletives` has only the uses that certainly do not refer. Here a doubtful use is exempt too.
"""

import re

from ...document import Parse, Whitespace, Words
from ...linguistics.lexicon import lemmatize_word
from ...linguistics.slots import SUBJECTS

#: Patterns over lemmas, in which "*" marks the word in question.
_IDIOMS = (
    r"(?:keep|be|go|have) at \*it",
    r"(?:get on with|go for|get over|come off|come to|(?:way|doubt|worry) about) \*it",
    r"(?:end|rest|sake|hell|look|gist|most|best|much|none|all) of \*it",
    r"(?:wing|blow|beat|mean|do|believe|like|admit|help|doubt) \*it",
    r"(?:that|this) be \*it",
    r"(?:get|put|lose|make|take|call|have) \*it (?:a day|easy|out|through|home|that|[.!,])",
    r"\*it (?:\w+ )?(?:turn out|come (?:down )?to|depend [.,])",
    r"\*it (?:\w+ )?(?:feel|seem|sound|look) (?:like|as) (?!this)\w+",
    r"\*it (?:\w+ )?be (?:time|about|late|dark|cold)",
    r"\*it (?:\w+ )?take (?:a few|a while|a long|some|time|\w+ (?:hour|day|week|month|year))",
    r"\*they say",
    r"(?:on|of) \*(?:its|their|his|her) own",
    r"(?:he|him|his|she|her) (?:or|/) \*\w+|\*\w+ (?:or|/) (?:he|him|his|she|her)",
    r"(?:like|do) \*(?:this|that|these|those)",
    r"\*(?:this|that) (?:be (?:,|it|why|because|where|how|what|when|to say|all)|say)",
)
_IDIOM = re.compile(rf"(?<!\S)(?:{'|'.join(_IDIOMS)})(?!\S)")
_IDIOM_WINDOW = 4
_EXTRAPOSING_PREDICATES = frozenset(
    "agree announce argue assume believe claim decide error expect help hope hurt idea know"
    " mistake note propose recommend remain report reveal say suggest think".split()
)
_CLAUSE_MARKERS = frozenset("to that whether how why if".split())
_MAX_HEADING_WORDS = 9


def is_exempt(words: Words, parse: Parse, word: int) -> bool:
    return (
        words.forms[word] == "IT"
        or is_in_heading(words, parse, word)
        or _is_in_idiom(words, parse, word)
        or (words.lower[word] == "it" and _may_anticipate_clause(words, parse, word))
    )


def is_in_heading(words: Words, parse: Parse, word: int) -> bool:
    """Return whether `word` is in a short paragraph of one sentence without a full stop."""
    number = parse.sentences[word]
    start, end = parse.sentence_bounds[number - 1 : number + 1]
    return (
        end - start <= _MAX_HEADING_WORDS
        and words.whitespace[start] is Whitespace.PARAGRAPH
        and words.whitespace[end : end + 1] in ([], [Whitespace.PARAGRAPH])
        and words.forms[end - 1] not in (".", ":")
    )


def _is_in_idiom(words: Words, parse: Parse, word: int) -> bool:
    window = range(max(word - _IDIOM_WINDOW, 0), min(word + _IDIOM_WINDOW + 1, len(words)))
    lemmas = (
        "*" * (index == word) + lemmatize_word(words.lower[index], parse.tags[index])
        for index in window
    )
    return _IDIOM.search(" ".join(lemmas)) is not None


def _may_anticipate_clause(words: Words, parse: Parse, word: int) -> bool:
    """Return whether "it" may stand for a later clause, as in "it is hard to say"."""
    predicate = parse.heads[word]
    lemma = lemmatize_word(words.lower[predicate], parse.tags[predicate])
    return (
        parse.deps[word] in SUBJECTS
        and not _CLAUSE_MARKERS.isdisjoint(words.lower[predicate + 1 : predicate + 2])
        and (parse.tags[predicate].startswith("JJ") or lemma in _EXTRAPOSING_PREDICATES)
    )
