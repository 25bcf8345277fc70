"""Makes each message of a chat self-contained."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Unpack

from spacy.language import Language
from spacy.tokens import Doc

from ..formats.markdown import markdown_doc
from .anaphors import ResolveSettings
from .chunks import split_into_chunks

Message = Mapping[str, Any]
#: These messages hold a program's output, not prose.
_TOOL_ROLES = ("tool", "function")
_SEPARATOR = "\n\n"
_MAX_HISTORY_MESSAGES = 12
_MAX_HISTORY_CHARACTERS = 6000


class _Segment(NamedTuple):
    """The string content of a message, or one text part of its content."""

    message_index: int
    part_index: int | None
    role: str
    text: str


def resolve_messages(
    nlp: Language,
    messages: Sequence[Message],
    *,
    last_only: bool = False,
    **settings: Unpack[ResolveSettings],
) -> list[Message]:
    """Return a copy of `messages` in which each content names its own referents.

    messages: Mappings with "role" and "content". Content is read as Markdown, so code is not
        edited. Other keys, tool messages and parts that are not text are kept as they are.
    last_only: Rewrite only the last message, and read only the latest history: at most 12
        messages and 6,000 characters.
    settings: As for `split_into_chunks`.
    """
    if isinstance(messages, str | Mapping):
        raise TypeError(f"messages must be a list of mappings, not {type(messages).__name__}")
    resolved = list(messages)
    first_index = max(len(resolved) - 1, 0) if last_only else 0
    targets = list(_iter_segments(resolved, range(first_index, len(resolved))))
    if not targets:
        return resolved
    doc, offsets = _make_doc(nlp, [*_get_history(resolved, first_index), *targets])
    chunks = split_into_chunks(nlp(doc), offsets=offsets[-len(targets) :], **settings)
    for (message_index, part_index, _, _), chunk in zip(targets, chunks):
        message = resolved[message_index]
        content: Any = chunk.text
        if part_index is not None:
            content = list(message["content"])
            content[part_index] = {**content[part_index], "text": chunk.text}
        resolved[message_index] = {**message, "content": content}
    return resolved


def _iter_segments(messages: Sequence[Message], indices: range) -> Iterator[_Segment]:
    for index in indices:
        message = messages[index]
        if not isinstance(message, Mapping) or "role" not in message:
            raise TypeError(f'messages[{index}] must be a mapping with "role" and "content"')
        role, content = str(message["role"]), message.get("content")
        if role in _TOOL_ROLES:
            continue
        if isinstance(content, str):
            yield _Segment(index, None, role, content)
        for part_index, part in enumerate(content if isinstance(content, list | tuple) else ()):
            if isinstance(part, Mapping) and isinstance(part.get("text"), str):
                yield _Segment(index, part_index, role, part["text"])


def _get_history(messages: Sequence[Message], end: int) -> list[_Segment]:
    """Return the latest segments before message index `end`, within the limits."""
    segments = list(_iter_segments(messages, range(max(end - _MAX_HISTORY_MESSAGES, 0), end)))
    history: list[_Segment] = []
    remaining = _MAX_HISTORY_CHARACTERS
    while segments and remaining > 0:
        segment = segments.pop()
        # The start of a long message is kept, since that is where its topic is named.
        history.insert(0, segment._replace(text=segment.text[:remaining]))
        remaining -= len(segment.text)
    return history


def _make_doc(nlp: Language, segments: Sequence[_Segment]) -> tuple[Doc, list[tuple[int, int]]]:
    """Join `segments`, masking each separately so that an unclosed code fence ends with it."""
    masked_texts, protected, offsets, start = [], [], [], 0
    for segment in segments:
        masked = markdown_doc(nlp, segment.text)
        masked_texts.append(masked.text)
        protected += [(start + a, start + b) for a, b in masked._.ref_markup["protected"]]
        offsets.append((start, start + len(segment.text)))
        start += len(segment.text) + len(_SEPARATOR)
    doc = nlp.make_doc(_SEPARATOR.join(masked_texts))
    source = _SEPARATOR.join(segment.text for segment in segments)
    doc._.ref_markup = {"source": source, "protected": protected}
    doc._.ref_speakers = [
        (*pair, segment.role)
        for pair, segment, text in zip(offsets, segments, masked_texts)
        if any(map(str.isalnum, text))
    ]
    return doc, offsets
