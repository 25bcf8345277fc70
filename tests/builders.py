"""Builders of test documents."""

import re

from spacy.tokens import Doc

from spacy_refchoice import set_chains
from spacy_refchoice.linguistics.phrases import read_phrases
from spacy_refchoice.pipeline.doc_reader import read_document


def parse_marked_text(marked):
    """Return the text and chains of "[Ann]0 saw [[her]0 cat]1"."""
    text, opened, chains = "", [], {}
    for part in re.split(r"(\[|\]\d+)", marked):
        if part == "[":
            opened.append(len(text))
        elif re.fullmatch(r"\]\d+", part):
            chains.setdefault(int(part[1:]), []).append((opened.pop(), len(text)))
        else:
            text += part
    return text, [sorted(chain) for _, chain in sorted(chains.items())]


def annotate_marked_text(nlp, marked):
    """Return an annotated Doc with the given chains in `marked`."""
    text, chains = parse_marked_text(marked)
    doc = nlp.make_doc(text)
    set_chains(doc, chains)
    return nlp(doc)


def read_marked_text(nlp, marked):
    """Return the Document and the phrases of a text with given chains."""
    document = read_document(annotate_marked_text(nlp, marked))
    return document, read_phrases(document)


def make_parsed_doc(vocab, *sentences):
    """Build a Doc from sentences such as "Ann/NNP/2/nsubj left/VBD/0/ROOT", with CoNLL's heads."""
    words, tags, heads, deps = [], [], [], []
    for sentence in sentences:
        first = len(words)
        for token in sentence.split():
            word, tag, head, dep = token.split("/")
            heads.append(first + int(head) - 1 if int(head) else len(words))
            words.append(word)
            tags.append(tag)
            deps.append(dep)
    return Doc(vocab, words=words, tags=tags, heads=heads, deps=deps)


def get_chain_texts(doc):
    return [[span.text for span in chain] for chain in doc._.ref_chains]


def get_results(doc):
    """Return the component's results for `doc`, as plain values."""
    return (
        [[(span.start_char, span.end_char) for span in chain] for chain in doc._.ref_chains],
        [(c.span.text, c.antecedent.text, c.observed, c.probs) for c in doc._.ref_choices],
        [(a.span.text, a.notional, a.probability, a.type) for a in doc._.ref_agreement],
        [(unit.span.text, unit.head, unit.relation) for unit in doc._.ref_units],
        [
            (m.span.text, m.confidence, [(r.text, p) for r, p in m.rivals])
            for m in doc._.ref_mentions
        ],
    )
