"""Proper names within mentions, and the names and pronouns of a chain."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ..document import Document, Parse, Whitespace, Words
from .heads import expand_head
from .lexicon import TITLES, get_name_gender, get_noun_class
from .phrases import Form, Phrase, get_name_range, read_phrase
from .slots import find_child

NAME_PARTICLES = frozenset("van von de der den del della da di du dos la le al el bin ibn".split())
_CONNECTORS = NAME_PARTICLES | frozenset("of for the & upon".split())


class ChainNames(NamedTuple):
    #: The fullest proper name, or None if the chain has no name.
    name: str | None
    #: The other proper names, most frequent first.
    aliases: list[str]
    #: The lemmas of the third-person pronouns, most frequent first.
    pronouns: list[str]


def find_name_span(words: Words, parse: Parse, phrase: Phrase) -> range:
    """Return the words of the proper name in `phrase`, with titles but no other modifiers."""
    mention, lower = phrase.mention, words.lower
    name = get_name_range(parse, phrase.head, mention.start, mention.end)
    start, end = name.start, name.stop
    is_person = mention.entity_type == "person"
    connectors = NAME_PARTICLES if is_person else _CONNECTORS
    while start > mention.start:
        if _is_joiner(words, start - 1) and start - 1 > mention.start:
            start -= 2
        elif (
            not is_person and words.forms[start - 1].istitle() and parse.tags[start - 1][0] in "JN"
        ):
            start -= 1
        else:
            break
    for index in range(end, mention.end):
        is_number = index == end and not is_person and lower[index].isdigit()
        if words.forms[index][0].isupper() or is_number or _is_joiner(words, index - 1):
            end = index + 1
        elif lower[index] not in connectors and not _is_joiner(words, index):
            break
    return range(start, end)


def _is_joiner(words: Words, index: int) -> bool:
    """Return whether the word is a hyphen without spaces around it."""
    return words.forms[index] == "-" and words.whitespace[index : index + 2] == 2 * [
        Whitespace.NONE
    ]


def strip_titles(words: Words, name: range) -> range:
    """Return a personal name without its leading titles. The last word is never a title."""
    start = name.start
    for index in name[:-1]:
        word = words.lower[index].rstrip(".")
        is_first_name = bool(get_name_gender(word))
        if word in TITLES or (get_noun_class(word) == "person" and not is_first_name):
            start = index + 1
        elif is_first_name:
            break
    return range(start, name.stop)


def _select_appositive_name(words: Words, parse: Parse, phrase: Phrase) -> Phrase:
    """Return the name in a mention such as "his brother, George", or else `phrase`."""
    head = find_child(parse, phrase.head, ("appos",)) if phrase.kind is Form.DESCRIPTION else None
    if head is None or head >= phrase.mention.end or not parse.tags[head].startswith("NNP"):
        return phrase
    start, end = expand_head(parse, head)
    name = read_phrase(words, parse, replace(phrase.mention, start=start, end=end))
    return phrase if phrase.is_coordination else name


def _is_bare_title(text: str) -> bool:
    return text.lower() in TITLES or (text.islower() and get_noun_class(text) == "person")


def get_chain_names(document: Document, phrases: list[Phrase]) -> ChainNames:
    """Return the names and pronouns of the chain that consists of `phrases`."""
    words, parse = document.words, document.parse
    assert parse is not None
    counts, lengths, pronouns = Counter[str](), dict[str, int](), Counter[str]()
    for phrase in (_select_appositive_name(words, parse, phrase) for phrase in phrases):
        if phrase.pronoun and phrase.person == 3:
            pronouns[phrase.lemma] += 1
        elif phrase.kind is Form.NAME and not phrase.is_coordination:
            name = core = find_name_span(words, parse, phrase)
            if phrase.mention.entity_type == "person":
                core = strip_titles(words, name)
                # "Dr Okafor" keeps its title, "Dr Ada Okafor" does not.
                name = core if len(core) > 1 else name
            start, end = words.get_char_offsets(name.start, name.stop)
            text = " ".join(words.text[start:end].split())
            if not _is_bare_title(text):
                counts[text] += 1
                lengths[text] = len(core)
    names = [text for text, _ in counts.most_common()]
    best = max(names, key=lambda text: (lengths[text], not text.isupper()), default=None)
    aliases = [text for text in names if text != best]
    return ChainNames(best, aliases, [lemma for lemma, _ in pronouns.most_common()])
