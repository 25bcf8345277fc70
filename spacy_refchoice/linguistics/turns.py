"""Speaker turns: the candidate headers that name a speaker, as opposed to a field or a key."""

import re
from collections import defaultdict
from enum import Enum, auto

from spacy.lang.en.stop_words import STOP_WORDS

from ..document import Document, Turn, Whitespace, Words
from .lexicon import TITLES, get_name_gender, get_noun_class, load_table
from .names import NAME_PARTICLES
from .pronouns import PRONOUNS
from .turn_headers import TurnHeader, iter_turn_headers

_FIELD_WORDS = frozenset(
    "note notes nb ps warning warn caution important tip hint todo fixme error info debug trace"
    " fatal critical notice example examples step chapter section part figure fig table subject"
    " re fwd cc bcc date time title name description summary status type id url source update"
    " edit text message label content comment prompt value key path version usage input output"
    " returns args params tldr faq disclaimer addendum option".split()
)
_ROLE_WORDS = frozenset(
    "agent ai bot chatbot assistant human support helpdesk system model rep chair host caller"
    " operator moderator speaker me you him her them".split()
)
_SALUTATIONS = frozenset("dear dearest to your my honored honoured".split())
_LABEL_PARTICLES = NAME_PARTICLES | {"of", "the", "and"}
_LABEL_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_a-z]+(?![a-z])")
_SPEECH_WORDS = frozenset(
    [form for form, pronoun in PRONOUNS.items() if pronoun.person < 3]
    + "? hi hello hey thanks okay yeah sorry".split()
)
# A longer turn ends at its first paragraph break, because narrative may follow a dialogue.
_MAX_MULTI_PARAGRAPH_WORDS = 600
_MIN_SPEECH_FRACTION = 0.15
_MIN_COMMON_WORD_TURNS = 4


class _LabelType(Enum):
    #: A first name, a title, a role or a letter.
    PERSON = auto()
    #: A word that is not in the lexicon, such as a surname or a user name.
    UNKNOWN = auto()
    #: Any other word, such as "Marketing".
    COMMON = auto()
    FIELD = auto()


def set_turns(document: Document) -> None:
    """Set `document.turns`, and make each labelled turn start a paragraph."""
    document.turns = find_turns(document.words)
    for turn in document.turns:
        if turn.label:
            document.words.whitespace[turn.start] = Whitespace.PARAGRAPH


def find_turns(words: Words) -> list[Turn]:
    """Return the turns whose speaker is named in the text, in text order."""
    headers = [h for h in iter_turn_headers(words.text) if words.get_word_range(h.start, h.end)]
    if not headers:
        return []
    speakers = _merge_abbreviations(_select_speakers(words, headers))
    headers = [h for h in headers if not h.label or h.label.casefold() in speakers]
    turns: list[Turn] = []
    for header, body in zip(headers, _get_turn_ranges(words, headers)):
        label = words.get_word_range(header.label_start, header.label_start + len(header.label))
        if header.label:
            speaker = speakers[header.label.casefold()]
        else:
            # A subtitle cue without a label continues the previous speaker's turn.
            speaker, label = turns[-1].speaker if turns else "", range(0)
        start = words.get_word_range(header.start, header.end).start
        turns.append(Turn(speaker, start, label, body))
    return turns


def _get_turn_ranges(words: Words, headers: list[TurnHeader]) -> list[range]:
    """Return the word range between each header and the next."""
    ranges = [words.get_word_range(header.start, header.end) for header in headers]
    turn_ranges = []
    for header, end in zip(ranges, [*(header.start for header in ranges[1:]), len(words)]):
        start = header.stop
        if end == len(words) or end - start > _MAX_MULTI_PARAGRAPH_WORDS:
            breaks = (
                i for i in range(start + 1, end) if words.whitespace[i] is Whitespace.PARAGRAPH
            )
            end = next(breaks, end)
        turn_ranges.append(range(start, max(start, end)))
    return turn_ranges


def _select_speakers(words: Words, headers: list[TurnHeader]) -> dict[str, str]:
    """Map the case-folded label of each speaker to its first spelling."""
    candidates: dict[str, list[tuple[TurnHeader, range]]] = defaultdict(list)
    for header, body in zip(headers, _get_turn_ranges(words, headers)):
        if header.label and body:
            candidates[header.label.casefold()].append((header, body))
    labels = {key: _Label(words, turns) for key, turns in candidates.items()}
    anchors = [label for label in labels.values() if label.is_anchor]
    if not anchors:
        return {}
    first_start = min(label.header.start for label in anchors)
    speakers = {
        key: label.header.label
        for key, label in labels.items()
        if label.is_anchor or label.is_participant(first_start)
    }
    has_reply = anchors[0].type is _LabelType.PERSON and any(
        labels[key].has_sentence for key in speakers if labels[key] is not anchors[0]
    )
    return speakers if len(anchors) > 1 or anchors[0].is_sufficient or has_reply else {}


def _merge_abbreviations(speakers: dict[str, str]) -> dict[str, str]:
    """Map a label such as "AL", "Ann" or "Lee" to "Ann Lee", if it abbreviates only that label."""
    full_labels = defaultdict(set)
    for label in speakers.values():
        parts = [part for part in label.casefold().split() if part.rstrip(".") not in TITLES]
        if len(parts) > 1 and all(part.isalpha() for part in parts) and len(parts[-1]) > 1:
            for key in (parts[0], parts[-1], "".join(part[0] for part in parts)):
                full_labels[key].add(label)
    return {
        key: min(full_labels[key])
        if len(full_labels[key]) == 1 and key not in _ROLE_WORDS
        else label
        for key, label in speakers.items()
    }


class _Label:
    """The evidence that one label is a speaker."""

    def __init__(self, words: Words, turns: list[tuple[TurnHeader, range]]) -> None:
        self.header, first_body = turns[0]
        self.type = _classify_label(self.header.label)
        self.turn_count, self.is_repeated = len(turns), len(turns) > 1
        if self.header.continues_sentence and not (self.is_repeated or self.header.is_timed):
            self.type = _LabelType.FIELD
        turn_ranges = [words.lower[body.start : body.stop] for _, body in turns]
        speech_count = sum(not _SPEECH_WORDS.isdisjoint(body) for body in turn_ranges)
        self.has_speech = speech_count >= _MIN_SPEECH_FRACTION * len(turns)
        self.has_self_reference = any(not {"i", "my"}.isdisjoint(body) for body in turn_ranges)
        self.has_sentence = words.forms[first_body[-1]][-1] in ".?!"

    @property
    def is_anchor(self) -> bool:
        """Whether the label is evidence that the text is a dialogue."""
        if self.header.is_voice_tag:
            return True
        if self.type is _LabelType.COMMON:
            return self.turn_count >= _MIN_COMMON_WORD_TURNS and self.has_self_reference
        return self.type is not _LabelType.FIELD and self.has_speech

    @property
    def is_sufficient(self) -> bool:
        """Whether an anchor needs no second speaker."""
        is_name = self.type is _LabelType.PERSON or self.header.label[0].isupper()
        return self.header.is_timed or ((is_name or self.is_repeated) and self.has_self_reference)

    def is_participant(self, dialogue_start: int) -> bool:
        """Return whether the label is a speaker, given a dialogue from `dialogue_start` on."""
        if self.type is _LabelType.FIELD:
            return False
        if self.header.is_timed:
            return True
        if self.type is _LabelType.COMMON:
            return self.is_repeated and self.has_speech
        return self.is_repeated or self.has_sentence or self.header.start > dialogue_start


def _classify_label(label: str) -> _LabelType:
    tokens = label.split()
    parts = [part.lower() for part in _LABEL_WORD.findall(label)] or [label]
    is_clause = len(tokens) > 1 and any(t.islower() and t not in _LABEL_PARTICLES for t in tokens)
    is_role = parts[-1] in _ROLE_WORDS or get_noun_class(parts[-1]) == "person"
    if is_clause:
        return _LabelType.PERSON if is_role and len(tokens) == 2 else _LabelType.FIELD
    if (
        parts[0] in _SALUTATIONS
        or parts[-1] in _FIELD_WORDS
        or (parts[0] in _FIELD_WORDS and not is_role)
    ):
        return _LabelType.FIELD
    has_index = len(parts[-1]) == 1 and (len(tokens) > 1 or label.isupper())
    is_indexed_role = has_index and (len(parts) == 1 or get_noun_class(parts[0]) in ("person", ""))
    if is_role or is_indexed_role or parts[0] in TITLES or get_name_gender(parts[0]):
        return _LabelType.PERSON
    if label.lower() in STOP_WORDS:
        return _LabelType.FIELD
    return _LabelType.COMMON if all(map(_is_common_word, parts)) else _LabelType.UNKNOWN


def _is_common_word(word: str) -> bool:
    noun_class = get_noun_class(word) or get_noun_class(word.removesuffix("s"))
    return bool(noun_class) or word in STOP_WORDS or word in load_table("verb_lemmas")
