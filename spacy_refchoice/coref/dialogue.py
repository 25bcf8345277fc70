"""The speaker and addressee of each turn and quotation, as the referents of "I" and "you"."""

from collections.abc import Iterator
from itertools import groupby

from ..document import Document, Parse
from ..linguistics.phrases import Form, Phrase
from ..linguistics.quotations import Attribution, attribute_quotations
from ..linguistics.slots import Role
from .candidates import Link
from .chains import ChainSet

# Link weights on the scale of the network's probabilities, tuned on GUM dev and LitBank dev.
_EXPLICIT_WEIGHT = 8.0
_INFERRED_SPEAKER_WEIGHT = 0.75
_QUOTED_INTERLOCUTOR_WEIGHT = 0.3
_TURN_INTERLOCUTOR_WEIGHT = 0.6
_NARRATOR_WEIGHT = 0.5
_OBJECT_ROLES = (Role.DIRECT_OBJECT, Role.INDIRECT_OBJECT, Role.OBLIQUE)


class Dialogue:
    """Tracks the participants. Mentions are identified by their index in `phrases`."""

    def __init__(
        self, document: Document, parse: Parse, phrases: list[Phrase], chains: ChainSet
    ) -> None:
        self.words, self.phrases, self.chains = document.words, phrases, chains
        self.speaker_ids, self.sentences = document.get_speaker_ids(), parse.sentences
        self.attributions = attribute_quotations(self.words, parse)
        self.interlocutor_ids = _find_interlocutors(self.speaker_ids, self.words.forms)
        self.index_by_head: dict[int, int] = {}
        if self.attributions:
            # A coordination has the head of its first conjunct, and is the verb's argument.
            self.index_by_head = {p.head: i for i, p in reversed(list(enumerate(phrases)))}
        labels = {(t.label.start, t.label.stop): t.body.start for t in document.turns if t.body}
        #: The speaker id of each mention that is a turn label.
        self.label_speakers = {
            index: self.speaker_ids[labels[span]]
            for index, phrase in enumerate(phrases if labels else ())
            if (span := (phrase.mention.start, phrase.mention.end)) in labels
        }
        self._first_labels = {s: index for index, s in reversed(self.label_speakers.items())}
        self._sentence_vocatives = {
            (parse.sentences[phrase.head], self.words.quotations[phrase.head]): index
            for index, phrase in enumerate(phrases)
            if phrase.kind is Form.NAME and phrase.slot.function == "vocative"
        }
        self._speaker_mentions: dict[int, int] = {}
        #: By utterance key: the latest vocative, and the latest "I".
        self._vocatives: dict[tuple[int, ...], int] = {}
        self._self_mentions: dict[tuple[int, ...], int] = {}
        self._narrator: int | None = None
        self._resolved: set[int] = set()

    def iter_prerequisites(self, phrase: Phrase) -> Iterator[int]:
        """Yield the participant mentions to resolve before a pronoun that may precede them."""
        if phrase.lemma not in ("i", "you") or not phrase.pronoun:
            return
        if attribution := self._get_attribution(phrase):
            heads = attribution.speaker, attribution.addressee
            yield from (self.index_by_head[h] for h in heads if h in self.index_by_head)
        elif self.interlocutor_ids[phrase.head] in self._first_labels:
            yield self._first_labels[self.interlocutor_ids[phrase.head]]
        key = self.sentences[phrase.head], self.words.quotations[phrase.head]
        if phrase.lemma == "you" and key in self._sentence_vocatives:
            yield self._sentence_vocatives[key]

    def add_mention(self, index: int) -> None:
        """Record a mention whose chain is final."""
        phrase = self.phrases[index]
        self._resolved.add(index)
        if speaker_id := self.get_referenced_speaker(index):
            self._speaker_mentions[speaker_id], self.chains[phrase].speaker = index, speaker_id
        elif phrase.pronoun and phrase.lemma == "i":
            self._self_mentions[self._get_utterance_key(phrase)] = index
            if not self.words.quotations[phrase.head]:
                self._narrator = index
        elif phrase.kind is Form.NAME and self._is_vocative(phrase):
            self._vocatives[self._get_utterance_key(phrase)] = index

    def get_referenced_speaker(self, index: int) -> int:
        """Return the speaker id of a turn label or of an unquoted "I", or else 0."""
        phrase = self.phrases[index]
        if phrase.pronoun and phrase.lemma == "i" and not self.words.quotations[phrase.head]:
            return self.speaker_ids[phrase.head]
        return self.label_speakers.get(index, 0)

    def find_required_antecedent(self, index: int) -> int | None:
        """Return an earlier mention of the same speaker, or the vocative before a "you"."""
        phrase = self.phrases[index]
        if phrase.pronoun and phrase.lemma == "you":
            return self._vocatives.get(self._get_utterance_key(phrase))
        return self._speaker_mentions.get(self.get_referenced_speaker(index))

    def propose_links(self, phrase: Phrase) -> list[Link]:
        """Return a link from "I" to the speaker, or from "you" to the addressee, if known."""
        if phrase.lemma not in ("i", "you"):
            return []
        find_participant = self._find_speaker if phrase.lemma == "i" else self._find_addressee
        antecedent, weight = find_participant(phrase)
        return [] if antecedent is None else [(antecedent, weight)]

    def _find_speaker(self, phrase: Phrase) -> tuple[int | None, float]:
        if attribution := self._get_attribution(phrase):
            speaker = self._get_mention(attribution.speaker)
            weight = _EXPLICIT_WEIGHT if attribution.is_explicit else _INFERRED_SPEAKER_WEIGHT
            return None if speaker is None or self.phrases[speaker].plural else speaker, weight
        is_narrative = not self.words.quotations[phrase.head] and not self.speaker_ids[phrase.head]
        return self._narrator if is_narrative else None, _NARRATOR_WEIGHT

    def _find_addressee(self, phrase: Phrase) -> tuple[int | None, float]:
        if not self.words.quotations[phrase.head]:
            interlocutor_id = self.interlocutor_ids[phrase.head]
            return self._speaker_mentions.get(interlocutor_id), _TURN_INTERLOCUTOR_WEIGHT
        if (attribution := self._get_attribution(phrase)) is None:
            return None, 0.0
        if attribution.addressee is not None:
            return self._get_mention(attribution.addressee), _EXPLICIT_WEIGHT
        return self._get_mention(attribution.interlocutor), _QUOTED_INTERLOCUTOR_WEIGHT

    def allows_link(self, index: int, antecedent: Phrase) -> bool:
        """Return False if the link would confuse a speaker with another participant."""
        phrase, chain = self.phrases[index], self.chains[antecedent]
        if (speaker_id := self.get_referenced_speaker(index)) and chain.speaker:
            return chain.speaker == speaker_id
        if not phrase.pronoun and phrase.slot.function != "vocative":
            return not (chain.speaker and phrase.subtype == "demonstrative")
        if phrase.lemma in ("we", "it"):
            return True
        is_quoted, key = self.words.quotations[phrase.head], self._get_utterance_key(phrase)
        if phrase.lemma == "i":
            # Within an utterance, the speaker is not named as the object of a verb.
            is_object = not antecedent.pronoun and antecedent.slot.role in _OBJECT_ROLES
            if is_object and self._get_utterance_key(antecedent) == key:
                return False
            excluded = [self._vocatives.get(key)]
        elif not is_quoted:
            excluded = [self._speaker_mentions.get(self.speaker_ids[phrase.head])]
        else:
            attribution = self._get_attribution(phrase)
            speaker = attribution.speaker if attribution and attribution.is_explicit else None
            excluded = [self._get_mention(speaker), self._self_mentions.get(key)]
        return all(i is None or self.chains[self.phrases[i]] is not chain for i in excluded)

    def _get_attribution(self, phrase: Phrase) -> Attribution | None:
        return self.attributions.get(self.words.quotations[phrase.head])

    def _get_mention(self, head: int | None) -> int | None:
        """Return the index of the resolved mention with this head word."""
        index = None if head is None else self.index_by_head.get(head)
        return index if index in self._resolved else None

    def _get_utterance_key(self, phrase: Phrase) -> tuple[int, ...]:
        word = phrase.head
        return self.words.paragraphs[word], self.words.quotations[word], self.speaker_ids[word]

    def _is_vocative(self, phrase: Phrase) -> bool:
        if phrase.slot.function == "vocative":
            return True
        # In chat, a message starts with the name of the speaker that it addresses.
        start = phrase.mention.start
        is_initial = start > 1 and self.words.forms[start - 1] in ":>"
        return is_initial and self.chains[phrase].speaker not in (0, self.speaker_ids[start])


def _find_interlocutors(speaker_ids: list[int], forms: list[str]) -> list[int]:
    """Return each word's likely addressee: the next speaker after a question, else the previous."""
    runs = [(speaker_id, len(list(group))) for speaker_id, group in groupby(speaker_ids)]
    speakers = [0, *(speaker_id for speaker_id, _ in runs if speaker_id), 0]
    interlocutor_ids: list[int] = []
    position = 0
    for speaker_id, length in runs:
        interlocutor_id = 0
        if speaker_id:
            position += 1
            previous, following = speakers[position - 1], speakers[position + 1]
            is_question = forms[len(interlocutor_ids) + length - 1] == "?"
            interlocutor_id = (following or previous) if is_question else (previous or following)
        interlocutor_ids += [interlocutor_id] * length
    return interlocutor_ids
