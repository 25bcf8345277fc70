"""Extracts a copyable noun phrase from a mention, and validates it."""

import re
from dataclasses import replace

from ..document import Whitespace
from ..linguistics.lexicon import TITLES, get_name_gender, get_noun_class
from ..linguistics.phrases import Form, Phrase, read_phrase
from ..linguistics.pronouns import THIRD_PERSON
from ..linguistics.slots import Role, find_child
from .edits import EditContext

_AUXILIARIES = frozenset("do does did is are was were has have had should would could".split())
_ARTICLES = frozenset("a an the".split())
_DETERMINERS = _ARTICLES | set("this these those my our your his its their".split())
_FUNCTION_WORDS = _ARTICLES | set("and or but of for with from by at".split())
FILLERS = frozenset("uh um uhm er erm mm hmm mm-hmm yeah".split())
_FINITE_TAGS = frozenset(("VBZ", "VBP", "MD"))
_CITATION_MARK = re.compile(r"(?:\[[^\[\]]*\]?|[*†‡])+$|(?<=[^\W\d]{3})[⁰¹²³⁴⁵⁶⁷⁸⁹]+$")
_IDENTIFIER_SEPARATOR = re.compile(r"\w[._]\w")
# The tokenizer keeps a sentence's period in a name such as "4H.".
_SENTENCE_PERIOD = re.compile(r"(?<=\d[A-Z])\.$")
_LINE_BREAK = re.compile(r"[\r\n]")
_HYPHENATED_WORD = re.compile(r"(\w+)[-\u00ad][ \t]*[\r\n]\s*(\w+)")
_MALFORMED_TEXT = re.compile(
    r"[][{}<>*`|\\;~^=?…]|\.\.|\w[-\u00ad] |^[-,:)/&'’]|[-,:(/&]$"
    # Parentheses that are unbalanced or nested.
    r"|^[^(]*\)|\([^)]*(?:\(|$)|\)[^(]*\)"
)
_INLINE_CODE = re.compile(r"(?<!`)(`{1,2})[^`\s|](?:[^`\r\n|]{0,58}[^`\s|])?\1(?!`)")
_MAX_LINE_LENGTH = 200
# A line was not wrapped if the next word would have fitted, with this many characters to spare.
_WRAP_TOLERANCE = 15


def correct_phrase_start(context: EditContext, phrase: Phrase) -> Phrase:
    """Return `phrase` without a leading title line or auxiliary, and with its article."""
    words, mention = context.words, phrase.mention
    start = mention.start
    for word_index in range(start + 1, mention.end):
        if _follows_unwrapped_line(context, word_index):
            start = word_index if _starts_line(context, start) else start
            break
    if words.lower[start] in _AUXILIARIES and start + 1 < mention.end:
        start += words.forms[start].islower() or words.forms[start + 1].islower()
    elif start and _is_determiner_of(context, start - 1, phrase):
        start -= 1
    return phrase if start == mention.start else _move_start(context, phrase, start)


def _is_determiner_of(context: EditContext, word_index: int, phrase: Phrase) -> bool:
    parse = context.parse
    is_attached = find_child(parse, phrase.head, ("det",)) == word_index
    is_misattached = (
        context.words.lower[word_index] in ("the", "this")
        and phrase.slot.role is Role.SUBJECT
        and parse.tags[word_index + 1].startswith("NN")
    )
    return is_attached or is_misattached


def remove_role_prefix(context: EditContext, phrase: Phrase, end: int) -> Phrase:
    """Return the full name alone from a phrase such as "reporter Ann Roe", which ends at `end`."""
    words, parse = context.words, context.parse
    if phrase.mention.entity_type != "person" or phrase.plural:
        return phrase
    for index in range(end - 3, phrase.mention.start - 1, -1):
        if not all(tag == "NNP" for tag in parse.tags[index + 1 : end]):
            break
        word = words.lower[index]
        is_role = (
            get_noun_class(word) == "person" and word not in TITLES and not get_name_gender(word)
        )
        if is_role and (words.forms[index].islower() or parse.sentence_starts[index]):
            return _move_start(context, phrase, index + 1)
    return phrase


def _move_start(context: EditContext, phrase: Phrase, start: int) -> Phrase:
    mention = replace(phrase.mention, start=start, start_char=context.words.starts[start])
    return read_phrase(context.words, context.parse, mention)


def find_copy_end(context: EditContext, start: int, end: int) -> int | None:
    """Return `end`, extended to close inline code; None if the range contains other markup."""
    offset = start
    for match in _INLINE_CODE.finditer(context.text, start, end + _MAX_LINE_LENGTH):
        if match.start() >= end:
            break
        is_code = not (context.is_markup and context.words.text[slice(*match.span())].strip("X "))
        if not is_code or context.has_markup(offset, match.start()):
            return None
        offset = match.end()
    return None if context.has_markup(offset, end) else max(offset, end)


def mask_inline_code(text: str) -> str:
    """Replace each code span with a distinct word, so that validation ignores its symbols."""
    return _INLINE_CODE.sub(lambda match: f"code{match.start()}", text)


def clean_phrase_text(text: str) -> str:
    """Remove a trailing citation mark, rejoin hyphenated nouns and collapse whitespace."""
    text = _HYPHENATED_WORD.sub(_join_known_noun, _CITATION_MARK.sub("", text))
    return " ".join(_SENTENCE_PERIOD.sub("", text).split())


def _join_known_noun(match: re.Match[str]) -> str:
    word = match[1] + match[2]
    return word if get_noun_class(word.lower()) or get_noun_class(word.lower()[:-1]) else match[0]


def is_well_formed(context: EditContext, phrase: Phrase, end: int, text: str) -> bool:
    """Return whether `text`, made from the words of `phrase` before `end`, is one noun phrase.

    Every phrase that an edit inserts or removes passes this check.
    """
    start, tokens = phrase.mention.start, text.split()
    if not tokens or _MALFORMED_TEXT.search(text):
        return False
    lowercase = text.lower().split()
    content_words = [word for word in lowercase if word not in _FUNCTION_WORDS]
    tags = context.parse.tags[start:end]
    return not (
        text.count('"') % 2
        or text.count("“") != text.count("”")
        or text.count("‘") > text.count("’")
        or _splits_identifier(context, start, end)
        or _splits_compound_name(context, start, end)
        or _ends_with_fragment(context, end)
        or (phrase.kind is Form.DESCRIPTION and any(word in THIRD_PERSON for word in tokens[1:]))
        or FILLERS.intersection(tokens)
        or lowercase[0] in _FUNCTION_WORDS - _ARTICLES
        or lowercase[0] == "whose"
        or tokens[-1] in _FUNCTION_WORDS | _AUXILIARIES
        or any(a in _DETERMINERS and b in _DETERMINERS for a, b in zip(lowercase, tokens[1:]))
        or (len(set(content_words)) < len(content_words) and not phrase.is_coordination)
        or (phrase.is_coordination and "CC" not in tags)
        or (phrase.kind is Form.DESCRIPTION and _FINITE_TAGS.intersection(tags))
        or any(_follows_unwrapped_line(context, index) for index in range(start + 1, end))
    )


def _splits_identifier(context: EditContext, start: int, end: int) -> bool:
    """Return whether the word range is one part of a dotted name, such as "decimal.Decimal"."""
    start_char, end_char = context.words.get_char_offsets(start, end)
    return any(
        _IDENTIFIER_SEPARATOR.fullmatch(context.text, max(offset - 1, 0), offset + 2)
        for offset in (start_char - 1, end_char)
    )


def is_name_dash(context: EditContext, word_index: int) -> bool:
    """Return whether the word is a dash between proper nouns, as in "Minneapolis – Saint Paul"."""
    tags = context.parse.tags
    return (
        0 < word_index < len(tags) - 1
        and context.words.forms[word_index] in ("–", "-")
        and tags[word_index - 1].startswith("NNP")
        and tags[word_index + 1].startswith("NNP")
        and not any(_starts_line(context, index) for index in (word_index, word_index + 1))
    )


def _splits_compound_name(context: EditContext, start: int, end: int) -> bool:
    return is_name_dash(context, start - 1) or is_name_dash(context, end)


def _ends_with_fragment(context: EditContext, end: int) -> bool:
    """Return whether the last word is a false start of the next, as in "the lid shou should"."""
    last, following = [*context.words.forms[end - 1 : end + 1], ""][:2]
    is_prefix = last.islower() and following.startswith(last)
    return is_prefix and not get_noun_class(last)


def _starts_line(context: EditContext, word_index: int) -> bool:
    words = context.words
    return words.whitespace[word_index] is Whitespace.PARAGRAPH or bool(
        _LINE_BREAK.search(context.text, words.ends[word_index - 1], words.starts[word_index])
    )


def _follows_unwrapped_line(context: EditContext, word_index: int) -> bool:
    """Return whether the word follows a paragraph, title or list item, not a wrapped line."""
    words = context.words
    if words.whitespace[word_index] is Whitespace.PARAGRAPH:
        return True
    previous_word = words.lower[word_index - 1]
    if not _starts_line(context, word_index) or previous_word in _FUNCTION_WORDS:
        return False
    end, start = words.ends[word_index - 1], words.starts[word_index]
    previous_line = _LINE_BREAK.split(context.text[max(end - _MAX_LINE_LENGTH, 0) : end])[-1]
    next_line = _LINE_BREAK.split(context.text[start : start + _MAX_LINE_LENGTH])[0]
    form = words.forms[word_index]
    return form[0].isupper() and len(previous_line) + len(form) + _WRAP_TOLERANCE < len(next_line)
