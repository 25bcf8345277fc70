"""One pass of the network over a document, window by window."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from ..document import Discourse, Document, Mention, Parse, Whitespace
from ..linguistics.neopronouns import substitute_neopronouns
from .network import Network
from .tree_decoding import decode_tree
from .windows import Window

_WORD_INDEX_OUTPUTS = ("mention_spans", "unit_starts")


@dataclass
class EncoderOutput:
    """The network's predictions for a document. Word vectors are not kept."""

    network: Network
    parse: Parse
    #: Per word, the type of the entity that it would head.
    entity_types: list[str]
    #: Per candidate mention: its anchor word, first word and last word.
    mention_spans: np.ndarray
    mention_probs: np.ndarray
    mention_vectors: np.ndarray
    unit_starts: np.ndarray
    unit_vectors: np.ndarray
    #: Per third-person pronoun or bare demonstrative, by word: each `PronounErrorType` probability.
    pronoun_error_probs: np.ndarray


def encode_document(document: Document, network: Network) -> EncoderOutput:
    return next(encode_documents([document], network))


def encode_documents(documents: list[Document], network: Network) -> Iterator[EncoderOutput]:
    """Encode nonempty documents. The network may batch windows across them."""
    presets = list(map(get_preset_starts, documents))
    windows = [
        list(network.window_splitter(substitute_neopronouns(d.words), p))
        for d, p in zip(documents, presets)
    ]
    outputs = network.encode_windows(chain.from_iterable(windows))
    for document, preset, document_windows in zip(documents, presets, windows):
        joined = _join_outputs(zip(document_windows, outputs), with_heads=document.parse is None)
        if error_network := network.pronoun_error_network:
            joined["oddities"] = encode_document(document, error_network).pronoun_error_probs
        yield _decode_outputs(document, network, preset, joined)


def _join_outputs(
    window_outputs: Iterable[tuple[Window, dict[str, np.ndarray]]], *, with_heads: bool
) -> dict[str, np.ndarray]:
    # Buffers grow in place. A list of the windows' arrays would grow onnxruntime's arena.
    buffers: dict[str, bytearray] = defaultdict(bytearray)
    for window, outputs in window_outputs:
        first = window.words.start
        arcs = outputs.pop("arcs")
        if with_heads:
            outputs["heads"] = first + _decode_heads(arcs, outputs["sentence_starts"])
        for name, values in outputs.items():
            buffers[name] += (values + first if name in _WORD_INDEX_OUTPUTS else values).tobytes()
    return {
        name: np.frombuffer(buffers[name], values.dtype).reshape(-1, *values.shape[1:])
        for name, values in outputs.items()
    }


def _decode_outputs(
    document: Document, network: Network, preset: list[int], joined: dict[str, np.ndarray]
) -> EncoderOutput:
    labels = network.labels
    tags = [labels.tags[tag] for tag in joined["tags"].tolist()]
    if document.preset_tags:
        known = set(labels.tags)
        tags = [
            preset_tag if preset_tag in known else predicted_tag
            for preset_tag, predicted_tag in zip(document.preset_tags, tags)
        ]
    if document.parse is None:
        deps = [labels.deps[dep] for dep in joined["deps"].tolist()]
        parse = Parse(joined["sentence_starts"].tolist(), tags, joined["heads"].tolist(), deps)
        _label_sentence_roots(parse, preset)
    else:
        parse = replace(document.parse, tags=tags)
    spans = _trim_open_brackets(joined["mention_spans"], document.words.forms)
    selected = _select_alphanumeric_spans(spans, document.words.forms)
    return EncoderOutput(
        network=network,
        parse=parse,
        entity_types=[labels.entity_types[index] for index in joined["entity_types"].tolist()],
        mention_spans=spans[selected],
        mention_probs=joined["mention_probs"][selected],
        mention_vectors=joined["mention_vectors"][selected],
        unit_starts=joined["unit_starts"],
        unit_vectors=joined["unit_vectors"],
        pronoun_error_probs=joined["oddities"],
    )


def get_preset_starts(document: Document) -> list[int]:
    """Return the preset sentence boundaries, with each paragraph start as a default one."""
    preset = document.preset_starts or [0] * len(document.words)
    starts = [
        known or int(whitespace is Whitespace.PARAGRAPH)
        for known, whitespace in zip(preset, document.words.whitespace)
    ]
    # A speaker label is a sentence of its own.
    for turn in document.turns:
        if turn.label and turn.body:
            starts[turn.body.start] = starts[turn.body.start] or 1
    return starts


def _trim_open_brackets(spans: np.ndarray, forms: list[str]) -> np.ndarray:
    """End a mention before a parenthesis that it opens and does not close."""
    depths = np.cumsum([(form == "(") - (form == ")") for form in forms])
    for span in np.flatnonzero(depths[spans[:, 2]] > depths[spans[:, 0]]):
        anchor, _, last = spans[span]
        spans[span, 2] = anchor + np.flatnonzero(depths[anchor:last] <= depths[anchor])[-1]
    return spans


def _select_alphanumeric_spans(spans: np.ndarray, forms: list[str]) -> list[int]:
    """Return the indices of the spans with a letter or digit. Symbols alone do not refer."""
    return [
        i
        for i, (anchor, first, last) in enumerate(spans.tolist())
        if forms[anchor][0].isalnum() or any(map(str.isalnum, "".join(forms[first : last + 1])))
    ]


def _decode_heads(arcs: np.ndarray, sentence_starts: np.ndarray) -> np.ndarray:
    """Decode one tree per sentence. `arcs` already excludes heads in other sentences."""
    words = np.arange(len(arcs))
    root_scores = arcs.diagonal().copy()
    roots = np.lexsort((-root_scores, sentence_starts.cumsum()))[sentence_starts]
    arcs[words, words] = -np.inf
    arcs[roots, roots] = np.inf
    return np.array(decode_tree(arcs, np.broadcast_to(words, arcs.shape)))


def _label_sentence_roots(parse: Parse, preset: list[int]) -> None:
    """Label the roots, and rejoin a preset sentence that was too long for one window."""
    root = None
    for word, head in enumerate(parse.heads):
        if word and preset[word] < 0:
            parse.sentence_starts[word] = False
        if parse.sentence_starts[word]:
            root = None
        if head != word:
            continue
        if root is None:
            root, parse.deps[word] = word, "ROOT"
        else:
            parse.heads[word], parse.deps[word] = root, "parataxis"


#: Returns the mentions in text order; those with the same `chain` corefer.
Resolver = Callable[[Document, EncoderOutput], list[Mention]]
DiscourseParser = Callable[[Document, EncoderOutput], Discourse]
