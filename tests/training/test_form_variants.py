from random import Random

import pytest
from builders import make_parsed_doc

from scripts.training.form.variants import split_into_passages, swap_forms
from spacy_refchoice import set_chains
from spacy_refchoice.pipeline.doc_reader import read_document

SENTENCE = "Ann/NNP/2/nsubj lost/VBD/0/ROOT her/PRP$/4/nmod:poss hat/NN/2/obj ././2/punct"


def make_document(nlp, sentence_count):
    doc = make_parsed_doc(nlp.vocab, *[SENTENCE] * sentence_count)
    set_chains(doc, [[doc[t.i : t.i + 1] for t in doc if t.text in ("Ann", "her")]])
    return read_document(doc)


def test_swap_forms_rewrites_anaphor_and_keeps_its_key(nlp):
    twin, [swapped] = swap_forms(make_document(nlp, 1), Random(0))
    assert twin.words.forms == ["Ann", "lost", "Ann", "'s", "hat", "."]
    assert [(m.start, m.end) for m in twin.mentions] == [(0, 1), (2, 4)]
    assert twin.mentions[1].sort_key == swapped.sort_key


@pytest.mark.parametrize("seed", range(3))
def test_passages_partition_the_mentions(nlp, seed):
    document = make_document(nlp, 12)
    passages = list(split_into_passages(document, Random(seed)))
    assert len(passages) > 1
    mentions = [(m.sort_key, p.words.forms[m.start]) for p in passages for m in p.mentions]
    assert mentions == [(m.sort_key, document.words.forms[m.start]) for m in document.mentions]
