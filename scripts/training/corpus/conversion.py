"""Writes every corpus that the encoders and the classifiers are trained on."""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import spacy
import srsly
from spacy.language import Language
from tqdm import tqdm

from spacy_refchoice.coref.neural_resolver import NeuralResolver
from spacy_refchoice.document import Document, Mention
from spacy_refchoice.formats.readers import read_docs
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.pipeline.doc_reader import read_document, read_words
from spacy_refchoice.pipeline.factories import make_encoder

from ..corpora import write_corpus
from ..encoder.examples import anchor_mentions
from .document_store import read_stored_documents, write_documents
from .held_out import HeldOutIndex
from .link_corpora import LinkedText, read_gap, read_tne, read_winogrande
from .raw_texts import RawText, read_raw_texts
from .templates import collect_names, fill_templates
from .transcripts import add_speaker_labels

_SPLITS = ("train", "dev", "test")
_TEMPLATE_COPY_COUNT = 4
_SHARD_WORDS = 40_000
_DIALOGUE_SOURCES = ("meetings", "chat-irc")
_TURN = re.compile(r"^([^\n]{1,50}?): .*", re.MULTILINE)


def convert_sources(sources: Path, templates: Path, output: Path, step: int) -> None:
    """Keep one text in `step` from each corpus."""
    nlp = spacy.blank("en")
    gum, litbank = {}, {}
    for split in _SPLITS:
        docs = list(read_docs(nlp, *find_gum_files(sources / "gum", split)[::step]))
        write_corpus(docs, output / f"{split}.spacy")
        gum[split] = list(map(read_document, docs))
        docs = list(read_docs(nlp, *find_litbank_files(sources / "litbank", split)[::step]))
        litbank[split] = list(map(read_document, docs))
    evaluation = [d for corpus in (gum, litbank) for split in _SPLITS[1:] for d in corpus[split]]
    held_out = HeldOutIndex([*(d.words.text for d in evaluation), *_read_test_texts(sources)])

    directory = output / "annotated"
    dialogues = [d for d in gum["train"] if len({name for *_, name in d.speakers}) > 1]
    write_documents(gum["train"], directory / "gum.jsonl.gz")
    write_documents(gum["dev"], directory / "dev.jsonl.gz")
    write_documents(map(add_speaker_labels, dialogues), directory / "transcripts.jsonl.gz")
    annotator = Annotator(make_encoder(), NeuralResolver())
    raw_texts = list(islice(read_raw_texts(sources / "raw"), 0, None, step))

    def convert_links(name: str, linked_texts: Iterable[LinkedText]) -> None:
        kept = [
            item for item in islice(linked_texts, 0, None, step) if not held_out.overlaps(item.text)
        ]
        documents = (_parse_linked_text(nlp, annotator, item) for item in tqdm(kept, desc=name))
        write_documents(documents, directory / f"{name}.jsonl.gz")
        raw_texts.extend(RawText(name, item.text) for item in kept)

    convert_links("litbank", map(_get_linked_text, litbank["train"]))
    convert_links("gap", read_gap(sources / "gap" / "gap-development.tsv"))
    convert_links("winogrande", read_winogrande(sources / "winogrande"))
    convert_links("tne", read_tne(max((sources / "tne").glob("train*.jsonl.gz"))))
    names = collect_names(
        read_stored_documents(directory / "tne.jsonl.gz", directory / "gap.jsonl.gz")
    )
    convert_links("templates", fill_templates(templates, names, _TEMPLATE_COPY_COUNT))

    raw_texts = [item for item in raw_texts if not held_out.overlaps(item.text)]
    random.Random(0).shuffle(raw_texts)
    _write_shards(_tokenize_texts(nlp, raw_texts), output / "raw", _SHARD_WORDS // step)


def find_gum_files(directory: Path, split: str) -> list[Path]:
    """The split's documents, except those from Reddit, whose text GUM does not include."""
    sections = re.split(r"^## ", (directory / "splits.md").read_text("utf-8"), flags=re.MULTILINE)
    [section] = (section for section in sections if section.split()[:1] == [split])
    names = {name for name in re.findall(r"GUM_\w+", section) if "_reddit_" not in name}
    paths = (path for path in directory.rglob("*.conllu") if "_build" not in path.parts)
    return sorted((path for path in paths if path.stem in names), key=lambda path: path.name)


def find_litbank_files(directory: Path, split: str) -> list[Path]:
    names = (directory / "split" / f"{split}.ids").read_text("utf-8").split()
    return [(directory / "coref" / "conll" / name).with_suffix(".conll") for name in names]


def _read_test_texts(sources: Path) -> Iterator[str]:
    yield from (item.text for item in read_gap(sources / "gap" / "gap-validation.tsv"))
    for name in ("edits", "gicoref", "knowref"):
        for path in (sources / name).glob("*.jsonl"):
            yield from (record["text"] for record in srsly.read_jsonl(path))


def _get_linked_text(document: Document) -> LinkedText:
    mentions = document.mentions or []
    chains = [
        [(mentions[i].start_char, mentions[i].end_char) for i in c] for c in document.get_chains()
    ]
    return LinkedText(document.words.text, chains)


def _parse_linked_text(nlp: Language, annotator: Annotator, linked_text: LinkedText) -> Document:
    """Give gold chains a predicted parse, and the span and type predicted for each anchor."""
    document = Document(read_words(nlp.make_doc(linked_text.text)))
    annotator.annotate(document)
    assert document.parse is not None and document.mentions is not None
    predicted = anchor_mentions(document.parse, document.mentions)
    gold = [
        Mention(covered.start, covered.stop, start, end, chain_id)
        for chain_id, chain in enumerate(linked_text.chains)
        for start, end in chain
        if (covered := document.words.get_word_range(start, end))
    ]
    mentions = [
        replace(mention, start=match.start, end=match.end, entity_type=match.entity_type)
        for anchor, mention in anchor_mentions(document.parse, gold).items()
        for match in [predicted.get(anchor, mention)]
    ]
    mentions.sort(key=lambda mention: (mention.start, -mention.end))
    return Document(document.words, parse=document.parse, mentions=mentions)


def _tokenize_texts(nlp: Language, texts: list[RawText]) -> Iterator[Document]:
    for source, text, variety in tqdm(texts, desc="raw"):
        turns = _TURN.finditer(text) if source in _DIALOGUE_SOURCES else ()
        speakers = [(turn.start(), turn.end(), turn[1]) for turn in turns]
        if words := read_words(nlp.make_doc(text)):
            yield Document(words, speakers=speakers, name=source, variety=variety)


def _write_shards(documents: Iterator[Document], directory: Path, shard_words: int) -> None:
    def take_shard(first: Document) -> Iterator[Document]:
        word_count = len(first.words)
        yield first
        while word_count < shard_words and (document := next(documents, None)):
            word_count += len(document.words)
            yield document

    for index, first in enumerate(documents):
        write_documents(take_shard(first), directory / f"{index:04}.jsonl.gz")
