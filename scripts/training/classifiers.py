"""Instances with gold chains and predicted syntax, like the classifiers' input in use."""

from collections.abc import Iterator
from dataclasses import replace

from spacy.language import Language
from tqdm import tqdm

from spacy_refchoice.document import Document
from spacy_refchoice.document.validation import parse_input_mentions
from spacy_refchoice.encoder.discourse_parser import predict_discourse
from spacy_refchoice.linguistics.number import is_singular_noun
from spacy_refchoice.linguistics.phrases import read_phrases
from spacy_refchoice.pipeline.annotator import Annotator
from spacy_refchoice.pipeline.doc_reader import read_document
from spacy_refchoice.pipeline.factories import make_encoder
from spacy_refchoice.prediction.datasets import Dataset
from spacy_refchoice.prediction.instances import Instances, extract_instances


def extract_predicted_instances(
    documents: list[Document],
    nlp: Language,
) -> Iterator[Instances]:
    """Yield the instances of the gold chains. `nlp` or the encoder predicts all other layers."""
    annotator = Annotator(make_encoder(), None, predict_discourse)
    for gold in tqdm(documents, disable=None, leave=False):
        document = read_with_gold_chains(gold, nlp)
        yield _apply_gold_labels(extract_instances(document, annotator.annotate(document)), gold)


def read_with_gold_chains(gold: Document, nlp: Language) -> Document:
    """Return the text of `gold` as `nlp` processes it, with the gold chains and genre."""
    document = replace(read_document(nlp(gold.words.text)), genre=gold.genre, groups=gold.groups)
    mentions = gold.mentions or []
    chains = [
        [(mentions[i].start_char, mentions[i].end_char) for i in c] for c in gold.get_chains()
    ]
    document.mentions = parse_input_mentions(document.words, chains)
    return document


def _apply_gold_labels(instances: Instances, gold: Document) -> Instances:
    """Keep the predicted factors, but take each phrase's label from the gold parse."""
    assert gold.parse is not None
    phrases = {phrase.mention.sort_key: phrase for phrase in read_phrases(gold)}
    return Instances(
        [
            replace(instance, anaphor=phrases[instance.anaphor.mention.sort_key])
            for instance in instances.choices
        ],
        [
            c
            for c in instances.agreement
            if is_singular_noun(gold.parse, phrases[c.antecedent.mention.sort_key])
        ],
    )


def set_genre(dataset: Dataset, genre: str) -> Dataset:
    return replace(dataset, rows=[{**row, "text_genre": genre} for row in dataset.rows])
