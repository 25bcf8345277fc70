"""The line prefixes that may open a speaker turn in transcripts, chat logs and subtitles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SPACE = r"[^\S\r\n]"
_CLOCK = rf"\d{{1,2}}:\d\d(?::\d\d)?(?:[.,]\d{{1,6}})?(?:{_SPACE}?[AaPp]\.?[Mm]\b\.?|Z)?"
_DATE = rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(?:,?{_SPACE}|T)"
_TIME = rf"[\[(]?(?:{_DATE})?{_CLOCK}[\])]?"
_NAME_WORD = r"[^\W_][\w.'’|`^-]{0,30}"
_LABEL = rf"(?P<label>(?=[^\W\d_]){_NAME_WORD}(?: #?{_NAME_WORD}){{0,4}}?)"
_LINE_END = rf"{_SPACE}*(?=[\r\n])"

_LINE = re.compile(r"[^\s\ufeff\u200e][^\r\n]*")
_CUE_TIMING = re.compile(rf"{_CLOCK} ?--> ?{_CLOCK}")
_VOICE_TAG = re.compile(r"<v(?:\.[\w.-]{1,40})?[ \t](?P<label>[^<>\r\n]{1,60})>")
# Tried in order. Markdown emphasis may surround the label, or spaces where it was masked.
_HEADERS = [
    re.compile(pattern)
    for pattern in (
        # "10:15:02 From Ann Lee to Everyone:"
        rf"(?P<time>{_TIME}){_SPACE}+From{_SPACE}+{_LABEL}(?: +[Tt]o +[^:\r\n]{{1,60}}| ?):",
        # "[10:15] <ann>"
        rf"(?:(?P<time>{_TIME}){_SPACE}*)?<[ @+]?{_LABEL}>(?={_SPACE})",
        # "Ann Lee (10:15):", or "Ann Lee  10:15 AM" on its own line
        rf"[*_]{{0,2}}{_LABEL}[*_]{{0,2}}{_SPACE}+(?:[-–—] )?(?:\w+day at )?(?P<time>{_TIME})"
        rf"(?::(?=\s)|{_LINE_END})",
        # "Ann:", "[10:15] Ann:", "- ANN (laughing):"
        rf"(?:(?P<time>{_TIME}){_SPACE}*)?(?:(?:[-–—]|>>){_SPACE}*)?(?:<i>|[*_]{{0,2}}){_LABEL}"
        rf"(?: \([^()\r\n]{{1,40}}\))?[*_ ]{{0,3}}:(?:[*_]{{0,2}}(?=\s)|(?=[A-Z]))",
    )
]


class TurnHeader(NamedTuple):
    """A candidate header, in character offsets."""

    start: int
    end: int
    #: Empty for a subtitle cue that names no speaker.
    label: str
    label_start: int
    #: Whether it has a timestamp or follows a cue timing line.
    is_timed: bool
    #: Whether it is a WebVTT voice tag, which always names a speaker.
    is_voice_tag: bool = False
    #: Whether it may be the next line of a hard-wrapped sentence.
    continues_sentence: bool = False


def iter_turn_headers(text: str) -> Iterator[TurnHeader]:
    """Yield the candidate headers in text order. The timing line of a cue is a separate one."""
    if ":" not in text and "<" not in text:
        return
    previous_line, is_in_cue, is_in_turn = None, False, False
    for line in _LINE.finditer(text):
        start, end = line.span()
        if previous_line and len(text[previous_line.end() : start + 1].splitlines()) > 2:
            previous_line, is_in_cue, is_in_turn = None, False, False
        if _CUE_TIMING.match(text, start):
            # The line before the timing line is the cue's identifier.
            has_identifier = previous_line and not is_in_cue and " " not in previous_line[0].strip()
            cue_start = previous_line.start() if previous_line and has_identifier else start
            yield TurnHeader(cue_start, end, "", end, is_timed=True)
            is_in_cue = True
        elif match := _VOICE_TAG.match(text, start):
            yield TurnHeader(start, match.end(), match["label"], match.start("label"), True, True)
        elif match := _match_header(text, line):
            is_timed = is_in_cue or match["time"] is not None
            header = TurnHeader(start, match.end(), match["label"], match.start("label"), is_timed)
            follows_word = previous_line is not None and previous_line[0].rstrip()[-1].isalnum()
            yield header._replace(continues_sentence=follows_word and not is_in_turn)
            is_in_turn = True
        previous_line = line


def _match_header(text: str, line: re.Match[str]) -> re.Match[str] | None:
    if ":" not in line[0] and not line[0].startswith("<"):
        return None
    return next(filter(None, (pattern.match(text, line.start()) for pattern in _HEADERS)), None)
