"""Predicts the annotations that documents lack, with one encoder pass per document."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..coref.link_scoring import load_link_classifier
from ..coref.ontonotes import convert_to_ontonotes
from ..coref.split_antecedents import find_split_antecedents
from ..document import Discourse, Document, Mention, Parse, Scheme
from ..document.nesting import remove_crossing_mentions
from ..encoder.inference import DiscourseParser, EncoderOutput, Resolver, encode_documents
from ..encoder.network import Network, PronounErrorType
from ..linguistics.heads import find_phrase_head
from ..linguistics.phrases import Phrase, read_phrases
from ..linguistics.pronouns import THIRD_PERSON


@dataclass
class Annotator:
    """Predicts a parse, chains if it has a `resolver`, and units if it has a `discourse_parser`."""

    network: Network
    resolver: Resolver | None = None
    discourse_parser: DiscourseParser | None = None
    scheme: Scheme = "gum"

    def annotate(self, document: Document) -> list[Phrase]:
        """Set the missing annotations of `document`, and return a phrase for each mention."""
        return self.annotate_batch([document])[0]

    def annotate_batch(self, documents: Sequence[Document]) -> list[list[Phrase]]:
        """Like `annotate`, for several documents. The network may batch their windows."""
        needs_chains = list(map(self._needs_chains, documents))
        self._run_network(list(filter(self._needs_encoder, documents)))
        return list(map(self._derive_annotations, documents, needs_chains))

    def _needs_chains(self, document: Document) -> bool:
        return self.resolver is not None and document.mentions is None

    def _needs_encoder(self, document: Document) -> bool:
        return bool(document.words) and (
            self._needs_chains(document)
            or (self.discourse_parser is not None and document.discourse is None)
            or not self._has_word_annotations(document)
        )

    def _run_network(self, documents: list[Document]) -> None:
        """Run each graph on all documents in turn, which keeps its weights in the CPU cache."""
        encoded = list(zip(documents, encode_documents(documents, self.network)))
        for document, encoder_output in encoded:
            document.parse = encoder_output.parse
            resolver = self.resolver if document.mentions is None else None
            if resolver:
                document.mentions = _reindex_chains(
                    remove_crossing_mentions(resolver(document, encoder_output))
                )
            _set_entity_types(document, encoder_output, override=resolver is not None)
            _set_pronoun_error_probs(document, encoder_output)
        for document, encoder_output in encoded:
            if self.discourse_parser and document.discourse is None:
                document.discourse = self.discourse_parser(document, encoder_output)

    def _derive_annotations(self, document: Document, has_new_chains: bool) -> list[Phrase]:
        """Set the annotations that need no encoder output, and return the phrases."""
        if has_new_chains:
            document.mentions = document.mentions or []
            document.predicted, document.groups = True, {}
        if not document.words:
            document.parse = Parse([], [], [], [])
            document.discourse = Discourse([], [], [])
        if document.mentions is None:
            return []
        is_unconverted = document.predicted and document.gum_mentions is None
        if needs_conversion := self.scheme == "ontonotes" and is_unconverted:
            mentions = convert_to_ontonotes(document, load_link_classifier("ontonotes"))
            document.gum_mentions = document.mentions
            document.mentions = _reindex_chains(remove_crossing_mentions(mentions))
        phrases = read_phrases(document)
        if has_new_chains or needs_conversion:
            classifier = load_link_classifier("split_antecedents")
            document.groups = find_split_antecedents(document, phrases, classifier)
        return phrases

    def _has_word_annotations(self, document: Document) -> bool:
        return (
            document.parse is not None
            and set(document.parse.tags) <= set(self.network.labels.tags)
            and all(mention.entity_type for mention in document.mentions or ())
        )


def _reindex_chains(mentions: list[Mention]) -> list[Mention]:
    """Assign chain ids in order of first mention, with singletons last."""
    sizes = Counter(mention.chain for mention in mentions)
    chain_ids = {chain: i for i, chain in enumerate(sorted(sizes, key=lambda c: sizes[c] == 1))}
    for mention in mentions:
        mention.chain = chain_ids[mention.chain]
    return mentions


def _set_entity_types(document: Document, encoder_output: EncoderOutput, *, override: bool) -> None:
    """Set missing entity types, preferring `preset_types`. With `override`, those replace any."""
    for mention in document.mentions or ():
        if not mention.entity_type or (override and document.preset_types):
            head = find_phrase_head(encoder_output.parse, mention.start, mention.end)
            predicted = mention.entity_type or encoder_output.entity_types[head]
            mention.entity_type = document.preset_types.get(head, predicted)


def _set_pronoun_error_probs(document: Document, encoder_output: EncoderOutput) -> None:
    lower, error_probs = document.words.lower, encoder_output.pronoun_error_probs
    # An encoder without the AMBIGUOUS column was not trained on demonstratives.
    demonstratives = ("this", "these") if error_probs.shape[1] > PronounErrorType.AMBIGUOUS else ()
    for mention in document.mentions or ():
        form = lower[mention.start] if mention.end - mention.start == 1 else ""
        if form in THIRD_PERSON or form in demonstratives:
            probs = error_probs[mention.start].tolist()
            mention.unclear_probability = round(probs[PronounErrorType.UNCLEAR], 4)
            mention.number_switch_probability = round(probs[PronounErrorType.SWITCHED], 4)
