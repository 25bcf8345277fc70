"""Records that are computed from a Doc's chains on access, and never stored."""

from itertools import pairwise

from spacy.tokens import Doc, Span

from ..baselines.candidates import CandidateSet
from ..baselines.centering import iter_centering_states
from ..coref.bridging import find_bridges
from ..coref.link_scoring import load_link_classifier
from ..linguistics.turns import find_turns
from .doc_reader import read_document, read_words
from .record_reader import RecordReader
from .records import Bridge, Centers, SpeakerTurn
from .span_groups import get_span


def _build_candidate_set(reader: RecordReader) -> CandidateSet | None:
    if not reader.mentions:
        return None
    document = read_document(reader.doc)
    if document.parse is None:
        raise ValueError("this Doc has been retokenized: run the component again")
    return CandidateSet(document, document.mentions or [])


def get_centers(doc: Doc) -> list[Centers]:
    reader, records = RecordReader(doc), []
    if candidate_set := _build_candidate_set(reader):
        sentences = pairwise(candidate_set.parse.sentence_bounds)
        for (start, end), state in zip(sentences, iter_centering_states(candidate_set)):
            forward = [reader.get_span(mention_index) for mention_index in state.forward]
            backward = (
                None if state.backward is None else forward[state.chains.index(state.backward)]
            )
            sentence = get_span(doc, *candidate_set.words.get_char_offsets(start, end))
            records.append(Centers(sentence, forward, backward, state.transition))
    return records


def get_bridges(doc: Doc) -> list[Bridge]:
    candidate_set = _build_candidate_set(reader := RecordReader(doc))
    if candidate_set is None:
        return []
    classifier = load_link_classifier("bridging")
    links = find_bridges(candidate_set.document, candidate_set.phrases, classifier)
    return [
        Bridge(reader.get_span(anaphor), reader.get_span(anchor), kind)
        for anaphor, anchor, kind in links
    ]


def get_turns(doc: Doc) -> list[SpeakerTurn]:
    words = read_words(doc)

    def get_word_span(word_range: range) -> Span:
        return get_span(doc, *words.get_char_offsets(word_range.start, word_range.stop))

    return [
        SpeakerTurn(get_word_span(t.body), t.speaker, get_word_span(t.label) if t.label else None)
        for t in find_turns(words)
        if t.speaker and t.body
    ]
