"""Builds a `Document` from a sequence of words and mention brackets."""

from ..document import Document, Mention, Words
from ..errors import InputError


class DocumentBuilder:
    """Reconstructs the text, with a blank line before each paragraph or speaker turn."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.chain_ids: dict[str, int] = {}
        self._text: list[str] = []
        self._offsets: list[tuple[int, int]] = []
        self._whitespace = ""
        self._speakers: list[tuple[int, int, str]] = []
        self._mentions: list[Mention] = []
        self._open: dict[tuple[str, bool], list[tuple[int, str]]] = {}

    def __len__(self) -> int:
        return len(self._offsets)

    def start_paragraph(self) -> None:
        self._whitespace = "\n\n"

    def add_word(self, form: str, *, space_after: bool = True, speaker: str | None = None) -> None:
        turn = self._speakers[-1] if self._speakers else None
        if speaker and (turn is None or turn[2] != speaker):
            self.start_paragraph()
        whitespace, end = (self._whitespace, self._offsets[-1][1]) if self._offsets else ("", 0)
        start = end + len(whitespace)
        self._text += whitespace, form
        self._offsets.append((start, start + len(form)))
        self._whitespace = " " * space_after
        if turn and turn[1:] == (end, speaker):
            self._speakers[-1] = (turn[0], start + len(form), turn[2])
        elif speaker:
            self._speakers.append((start, start + len(form), speaker))

    def open_mention(
        self, entity: str, entity_type: str = "", *, discontinuous: bool = False
    ) -> None:
        """Open a mention at the next word to be added. A discontinuous one spans all its parts."""
        self._open.setdefault((entity, discontinuous), []).append((len(self), entity_type))

    def close_mention(self, entity: str, *, discontinuous: bool = False) -> None:
        """Close a mention after the last word added. One with no words is dropped."""
        if not (opened := self._open.get((entity, discontinuous))):
            raise InputError(f"a mention of entity {entity} is closed, but was never opened")
        start, entity_type = opened.pop()
        if start < len(self):
            chain = self.chain_ids.setdefault(entity, len(self.chain_ids))
            characters = self._offsets[start][0], self._offsets[-1][1]
            self._mentions.append(Mention(start, len(self), *characters, chain, entity_type))

    def build_document(self) -> Document:
        if unclosed := [entity for (entity, _), starts in self._open.items() if starts]:
            raise InputError(f"a mention of entity {unclosed[0]} is opened, but never closed")
        words = Words.from_offsets("".join(self._text), self._offsets)
        if len(words) != len(self):
            raise InputError("a word consists only of spaces or invisible characters")
        mentions = sorted(self._mentions, key=lambda mention: mention.sort_key)
        return Document(words, mentions=mentions, speakers=self._speakers, name=self.name)
