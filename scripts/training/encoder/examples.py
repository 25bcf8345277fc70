"""Documents as training examples."""

from dataclasses import dataclass, field

import numpy as np

from spacy_refchoice.document import Document, Mention, Parse
from spacy_refchoice.encoder.network import Labels, PronounErrorType
from spacy_refchoice.linguistics.heads import find_phrase_head

#: The target that PyTorch's cross-entropy ignores.
IGNORED = -100


@dataclass
class TrainingExample:
    document: Document
    #: Whether only the links between its mentions are targets. Its parse is then predicted.
    is_links_only: bool = False
    #: Whether its nouns are linked by other guidelines than GUM's.
    is_other_scheme: bool = False
    #: Per word, its row in the table of the teacher's vectors.
    vector_rows: np.ndarray | None = None
    #: The synthetic words, by index. None marks a pronoun that may be acceptable.
    injected: dict[int, PronounErrorType | None] = field(default_factory=dict)


def collect_labels(documents: list[Document]) -> Labels:
    parses = [d.parse for d in documents if d.parse]
    trees = [d.discourse for d in documents if d.discourse]
    return Labels(
        tags=sorted({tag for parse in parses for tag in parse.tags}),
        deps=sorted({dep for parse in parses for dep in parse.deps} - {"ROOT"}),
        entity_types=sorted({m.entity_type for d in documents for m in d.mentions or ()} - {""}),
        relations=sorted({relation for tree in trees for relation in tree.relations} - {"ROOT"}),
    )


def anchor_mentions(parse: Parse, mentions: list[Mention]) -> dict[int, Mention]:
    """Map a distinct word, the anchor, to each mention.

    The anchor is the head. Where a shorter mention has that head, it is the conjunction of a
    coordination or the copula of a clause. The few mentions that have neither are omitted.
    """
    anchored: dict[int, Mention] = {}
    for mention in sorted(mentions, key=lambda m: m.end - m.start):
        head = find_phrase_head(parse, mention.start, mention.end)
        if head not in anchored:
            anchored[head] = mention
            continue
        conjuncts = [word for word in parse.children[head][::-1] if parse.deps[word] == "conj"]
        options = (
            word
            for parents, dep in ((conjuncts, "cc"), ([head], "cop"), (conjuncts, "punct"))
            for parent in parents
            for word in parse.children[parent]
            if parse.deps[word] == dep and mention.start <= word < mention.end
        )
        if (anchor := next((word for word in options if word not in anchored), None)) is not None:
            anchored[anchor] = mention
    return anchored
