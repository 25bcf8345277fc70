"""Quotation attribution: the speaker and addressee that the surrounding clause names."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from ..document import Parse, Words
from .lexicon import get_noun_class, lemmatize_word
from .slots import find_child
from .zero_anaphora import find_understood_subject

#: Verbs whose object is the addressee.
_ADDRESSING_VERBS = frozenset(
    "tell ask answer warn remind assure promise urge beg advise inform order greet text".split()
)
_SPEECH_VERBS = _ADDRESSING_VERBS | frozenset(
    "say reply add cry shout whisper murmur mutter exclaim continue explain insist admit call"
    " remark observe declare snap sigh laugh yell scream protest demand inquire enquire repeat"
    " agree suggest write think respond retort return begin interrupt announce recall note state"
    " confess complain argue plead growl gasp sob grunt go resume rejoin tweet joke".split()
)
_NOMINAL_TAGS = ("NN", "PRP")
# The maximum number of words between a quotation mark and its speech verb.
_MAX_VERB_DISTANCE = 12
_MAX_ACTOR_DISTANCE = 30


class Attribution(NamedTuple):
    """The head words of the speaker and the addressee of a quotation."""

    speaker: int
    addressee: int | None = None
    #: Whether a speech verb names the speaker. Otherwise it is inferred from the layout.
    is_explicit: bool = True
    #: The speaker of the adjacent paragraph, who is the likely addressee if none is named.
    interlocutor: int | None = None


def attribute_quotations(words: Words, parse: Parse) -> dict[int, Attribution]:
    """Map quotation ids to attributions. The quotations of one paragraph share their speaker."""
    by_paragraph = defaultdict(list)
    for quotation in _find_quotations(words):
        by_paragraph[words.paragraphs[quotation.start]].append(quotation)
    attributions: dict[int, Attribution] = {}
    speakers: dict[int, int] = {}
    for paragraph, quotations in by_paragraph.items():
        explicit = [_attribute_quotation(words, parse, quotation) for quotation in quotations]
        current = next(filter(None, explicit), None)
        if current is None:
            # Without a speech verb, the speaker acts in the paragraph, or two speakers alternate.
            speaker = _find_actor(words, parse, quotations[0])
            if speaker is None and paragraph - 1 in by_paragraph:
                speaker = speakers.get(paragraph - 2)
            if speaker is None:
                continue
            current = Attribution(speaker, is_explicit=False)
        for quotation, attribution in zip(quotations, explicit):
            current = attribution or current
            attributions[words.quotations[quotation.start]] = current._replace(
                interlocutor=speakers.get(paragraph - 1)
            )
        speakers[paragraph] = current.speaker
    return attributions


def _find_quotations(words: Words) -> list[range]:
    """Return the word range of each quotation, including its opening mark."""
    ranges, start = [], 0
    for quotation, group in groupby(words.quotations):
        end = start + len(list(group))
        if quotation:
            ranges.append(range(start, end))
        start = end
    return ranges


def _find_actor(words: Words, parse: Parse, quotation: range) -> int | None:
    """Return the main subject of the adjacent narrative sentence, if it may be a person."""
    paragraph = words.paragraphs[quotation.start]
    before = range(quotation.start - 1, max(-1, quotation.start - _MAX_ACTOR_DISTANCE), -1)
    after = range(quotation.stop, min(len(words), quotation.stop + _MAX_ACTOR_DISTANCE))
    for index in (*before, *after):
        if words.paragraphs[index] != paragraph or words.quotations[index]:
            continue
        if parse.deps[index] == "nsubj" and parse.deps[parse.heads[index]] == "ROOT":
            word = words.lower[index]
            is_person = word in ("i", "he", "she") or get_noun_class(word) == "person"
            if is_person or parse.tags[index] == "NNP":
                return index
    return None


def _attribute_quotation(words: Words, parse: Parse, quotation: range) -> Attribution | None:
    """Return the arguments of the speech verb that follows or introduces `quotation`."""
    before = range(quotation.start - 1, max(-1, quotation.start - _MAX_VERB_DISTANCE), -1)
    after = range(quotation.stop + 1, min(len(words), quotation.stop + _MAX_VERB_DISTANCE))
    # A quotation that ends with a full stop is not continued by its speech verb.
    contexts = [after] * (words.forms[quotation[-1]] != ".")
    contexts += [before] * bool(before and words.forms[before[0]] not in ".?!")
    for context in contexts:
        verb = _find_speech_verb(words, parse, quotation.start, context)
        if verb is not None and (speaker := _find_speaker(words, parse, verb)) is not None:
            return Attribution(speaker, _find_addressee(words, parse, verb, speaker))
    return None


def _find_speech_verb(
    words: Words, parse: Parse, quotation_start: int, context: range
) -> int | None:
    paragraph = words.paragraphs[quotation_start]
    for index in context:
        is_boundary = words.quotations[index] or words.forms[index] in '.?!"'
        if is_boundary or words.paragraphs[index] != paragraph:
            break
        tag = parse.tags[index]
        if tag[0] == "V" and lemmatize_word(words.lower[index], tag) in _SPEECH_VERBS:
            return index
    return None


def _find_speaker(words: Words, parse: Parse, verb: int) -> int | None:
    subject = find_understood_subject(parse, verb)
    if subject is None or words.quotations[subject]:
        # The parser may read the inverted subject of "said Ann" as an object.
        subject = find_child(parse, verb, ("obj", "iobj"))
    if subject is None or words.quotations[subject] or parse.deps[subject] == "nsubj:pass":
        return None
    return subject if parse.tags[subject].startswith(_NOMINAL_TAGS) else None


def _find_addressee(words: Words, parse: Parse, verb: int, speaker: int) -> int | None:
    takes_object = lemmatize_word(words.lower[verb], parse.tags[verb]) in _ADDRESSING_VERBS
    for child in parse.children[verb]:
        if child == speaker or words.quotations[child]:
            continue
        preposition = find_child(parse, child, ("case",))
        is_recipient = preposition is not None and words.lower[preposition] in ("to", "at")
        is_object = takes_object and parse.deps[child] in ("obj", "iobj")
        if (is_object or is_recipient) and parse.tags[child].startswith(_NOMINAL_TAGS):
            return child
    return None
