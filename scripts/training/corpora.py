"""The DocBins that training reads."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc, DocBin

from spacy_refchoice.document import Document
from spacy_refchoice.pipeline.doc_reader import read_document


def write_corpus(docs: Iterable[Doc], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(docs=docs, store_user_data=True).to_disk(path)


def read_corpus(path: Path) -> Iterator[Doc]:
    return DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)


def read_documents(*paths: Path) -> list[Document]:
    return [read_document(doc) for path in paths for doc in read_corpus(path)]


def convert_to_head_clusters(docs: Iterable[Doc]) -> Iterator[Doc]:
    """Annotated Docs with just their chains' head tokens, as `experimental_coref` learns them."""
    for doc in docs:
        plain = Doc(doc.vocab, [token.text for token in doc], [bool(t.whitespace_) for t in doc])
        heads: dict[int | None, list[int]] = defaultdict(list)
        # Of two mentions with one head, the later and so shorter one keeps it.
        for head, chain in {m.head.i: m.chain for m in doc._.ref_mentions}.items():
            heads[chain].append(head)
        chains = (
            head_indices
            for chain, head_indices in heads.items()
            if chain is not None and len(head_indices) > 1
        )
        for group_number, head_indices in enumerate(chains, start=1):
            plain.spans[f"coref_head_clusters_{group_number}"] = [
                plain[i : i + 1] for i in sorted(head_indices)
            ]
        yield plain
