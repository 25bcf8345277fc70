"""Rewrites a dialogue with known speakers as a transcript whose turns open with "Name:"."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from spacy_refchoice.document import Document, Mention, Parse, Whitespace

from .document_store import build_words

#: A speaker who never says "I" gets a chain id above this offset.
_NEW_CHAIN_OFFSET = 100_000


def add_speaker_labels(document: Document) -> Document:
    """Each label is a mention in the chain of its speaker's "I"."""
    words, parse = document.words, document.parse
    assert parse is not None and document.mentions is not None
    names = list(dict.fromkeys(name for *_, name in document.speakers))
    speaker_ids, speaker_chains = document.get_speaker_ids(), _find_speaker_chains(document)
    # Each row is (form, whitespace, is sentence start, tag, head, dependency label).
    rows: list[tuple[str, Whitespace, bool, str, int, str]] = []
    new_indices, mentions, turns = [], [], []
    previous_id = 0
    for index, speaker_id in enumerate(speaker_ids):
        whitespace, is_start = words.whitespace[index], parse.sentence_starts[index]
        if is_start and speaker_id not in (0, previous_id):
            root, name, whitespace, previous_id = (
                len(rows),
                names[speaker_id - 1],
                Whitespace.SPACE,
                speaker_id,
            )
            first, *rest = re.findall(r"[A-Z][a-z]*|\d+", name) or [name]
            rows.append((first, Whitespace.PARAGRAPH, True, "NNP", root, "ROOT"))
            rows += [(form, Whitespace.SPACE, False, "NNP", root, "flat") for form in rest]
            chain = speaker_chains.get(speaker_id, _NEW_CHAIN_OFFSET + speaker_id)
            mentions.append(Mention(root, len(rows), 0, 0, chain, "person"))
            rows.append((":", Whitespace.NONE, False, ":", root, "punct"))
            turns.append((root, name))
        head = len(rows) + parse.heads[index] - index
        new_indices.append(len(rows))
        rows.append(
            (words.forms[index], whitespace, is_start, parse.tags[index], head, parse.deps[index])
        )
    mentions += [
        replace(mention, start=new_indices[mention.start], end=new_indices[mention.end - 1] + 1)
        for mention in document.mentions
    ]
    forms, gaps, *syntax = map(list, zip(*rows))
    new_words = build_words(forms, gaps)
    ends = [start for start, _ in turns[1:]] + [len(rows)]
    return Document(
        new_words,
        parse=Parse(*syntax),
        mentions=sorted(mentions, key=lambda mention: (mention.start, -mention.end)),
        speakers=[
            (*new_words.get_char_offsets(start, end), name)
            for (start, name), end in zip(turns, ends)
        ],
        name=document.name,
    )


def _find_speaker_chains(document: Document) -> dict[int, int]:
    """For each speaker id, the chain that most of its first-person pronouns belong to."""
    words, speaker_ids = document.words, document.get_speaker_ids()
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for mention in document.mentions or ():
        text = " ".join(words.lower[mention.start : mention.end])
        if text in ("i", "me", "my") and not words.quotations[mention.start]:
            votes[speaker_ids[mention.start]][mention.chain] += 1
    return {speaker_id: counts.most_common(1)[0][0] for speaker_id, counts in votes.items()}
