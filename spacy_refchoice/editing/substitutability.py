"""Decides whether a noun phrase keeps the grammar and meaning of a pronoun's sentence."""

import re

from ..linguistics.lexicon import QUANTITIES, get_noun_class, lemmatize_word
from ..linguistics.phrases import Form, Phrase
from ..linguistics.pronouns import THIRD_PERSON
from ..linguistics.slots import SUBJECTS, Role, find_child
from .edits import EditContext
from .inflection import get_grammatical_case, is_uppercase_context
from .noun_phrases import FILLERS
from .replacements import Replacement, find_core_phrase_end

_FLOATING_QUANTIFIERS = frozenset(("all", "both", "each"))
_INDEPENDENT_CLAUSE_MARKERS = frozenset("although because since so though whereas".split())
_NAMING_VERBS = frozenset("call christen dub entitle know name nickname rename spell title".split())
#: A common noun or acronym that the tagger took for a singular.
_PLURAL_ENDING = re.compile(r"(?:\b[a-z]+[^\Wsui]|[A-Z]{2})s$")
_CLITIC_ENDING = re.compile(r"['’](?:s|d|ll|ve|re)$")
#: The tags of the words that an abandoned clause has before its main verb.
_FALSE_START_TAGS = frozenset((",", "UH", "MD", "RB", "TO"))
_MAX_FALSE_START_WORDS = 6
_NOTIONALLY_PLURAL_TYPES = frozenset(("person", "organization", "place", "animal", "group"))


def is_substitutable(context: EditContext, anaphor: Phrase, replacement: Replacement) -> bool:
    """Return whether `replacement` can replace `anaphor`."""
    source = replacement.source
    if source is anaphor:  # The replacement is a speaker's name.
        return not _requires_pronoun(context, anaphor)
    is_inanimate = anaphor.lemma == "it" or not anaphor.pronoun
    is_plural_only = replacement.is_indefinite or bool(replacement.members)
    return not (
        _is_inside_source(context, anaphor, replacement)
        or _is_bound_variable(context, anaphor, replacement)
        or _is_equated_with(context, anaphor, source)
        or _is_resumptive(context, anaphor)
        or _lacks_article(context, replacement)
        or _restricts_generic(context, anaphor, replacement)
        or (anaphor.lemma in ("he", "she") and _CLITIC_ENDING.search(replacement.words))
        or (is_plural_only and _is_partitive_complement(context, anaphor))
        or (is_inanimate and context.get_phrase_text(source) in context.speaker_labels)
        or (anaphor.pronoun and _requires_pronoun(context, anaphor))
        or not (anaphor.pronoun or _is_informative_name(context, anaphor, replacement))
        or (anaphor.person == 3 and _has_number_conflict(context, anaphor, replacement))
    )


def _is_inside_source(context: EditContext, anaphor: Phrase, replacement: Replacement) -> bool:
    """A clause that modifies a definite source is not copied, so it may contain the anaphor."""
    source = replacement.source
    is_definite = source.form is not Form.OTHER
    end = find_core_phrase_end(context, source) if is_definite else source.mention.end
    return source.mention.start <= anaphor.head < end


def _is_bound_variable(context: EditContext, anaphor: Phrase, replacement: Replacement) -> bool:
    """Return whether `anaphor` is distributive, as in "Clinics keep their records"."""
    source, sentences = replacement.source, context.parse.sentences
    is_same_sentence = sentences[source.head] == sentences[anaphor.head]
    if is_same_sentence and _is_partitive_complement(context, source):
        return True
    if replacement.members:
        # "Ann, Bob and their dog" would become "Ann, Bob and Ann and Bob's dog".
        return (
            anaphor.subtype == "possessive" and context.parse.deps[anaphor.slot.governor] == "conj"
        )
    if not replacement.is_indefinite:
        return False
    if context.words.lower[anaphor.head + 1 : anaphor.head + 2] == ["own"]:
        return True
    if is_same_sentence and _is_in_scope(context, anaphor, source):
        return True
    # A generic noun cannot be repeated as a possessor either, wherever its source is.
    previous = context.get_previous_phrase(anaphor)
    return (
        anaphor.subtype == "possessive"
        and previous is not None
        and sentences[previous.head] == sentences[anaphor.head]
        and not replacement.words.startswith("the ")
        and _is_in_scope(context, anaphor, previous)
    )


def _is_resumptive(context: EditContext, anaphor: Phrase) -> bool:
    """Return whether `anaphor` is in a dislocation ("the lid, it is") or a restart ("it's it")."""
    if not anaphor.pronoun or anaphor.subtype == "possessive":
        return False
    parse, lower, index = context.parse, context.words.lower, anaphor.head
    following = lower[index + 1 : index + _MAX_FALSE_START_WORDS + 2]
    if lower[index] in following and anaphor.slot.role is Role.SUBJECT:
        repetition = index + 1 + following.index(lower[index])
        if _is_false_start(context, index + 1, repetition):
            return True
    previous = context.get_previous_phrase(anaphor)
    if previous is None or previous.mention.end > index:
        return False
    # In "If you see Ann, she will wave", each mention has its own clause.
    governor = previous.slot.governor
    is_argument = governor < previous.head and parse.deps[governor] == "advcl"
    if is_argument or previous.slot.function == "predicate":
        return False
    return _is_false_start(context, previous.mention.end, index)


def _is_false_start(context: EditContext, start: int, end: int) -> bool:
    """Return whether the word range is short, inside one sentence, and has no predicate."""
    parse, lower = context.parse, context.words.lower
    if end - start > _MAX_FALSE_START_WORDS or parse.sentences[start - 1] != parse.sentences[end]:
        return False
    return all(
        parse.tags[index] in _FALSE_START_TAGS
        or lower[index] in FILLERS
        or lower[index] in ("'s", "'re", "gon")
        or (parse.deps[index] in ("aux", "cop", "reparandum") and "," not in lower[start:end])
        for index in range(start, end)
    )


def _lacks_article(context: EditContext, replacement: Replacement) -> bool:
    """Return whether `replacement` is a singular count noun or a title without a determiner."""
    source, words = replacement.source, replacement.words.split()
    if source.plural or words[0].lower() == "the":
        return False
    if source.kind is Form.NAME:
        is_modified = words[0] in ("former", "late", "then") or words[0][0].isdigit()
        return is_modified and get_noun_class(context.words.lower[source.head]) == "person"
    tags = context.parse.tags[source.mention.start : source.head]
    is_bare = source.subtype == "bare_description" and {"DT", "PRP$", "POS"}.isdisjoint(tags)
    is_concrete = get_noun_class(source.lemma) in ("animal", "artifact")
    return is_bare and is_concrete and source.lemma in context.count_nouns


def _restricts_generic(context: EditContext, anaphor: Phrase, replacement: Replacement) -> bool:
    """Return whether an added "those" may narrow a kind, as in "a limit of lists is their size"."""
    source = replacement.source
    is_added = replacement.is_indefinite and replacement.words.startswith("those ")
    is_truncated = find_core_phrase_end(context, source) < source.mention.end - 1
    if not is_added or is_truncated or source.slot.role is Role.SUBJECT:
        return False
    return anaphor.subtype == "possessive" or bool(source.slot.preposition)


def _is_informative_name(context: EditContext, description: Phrase, name: Replacement) -> bool:
    """Return whether `name` says more than `description` and the rest of its sentence."""
    source, sentences = name.source, context.parse.sentences
    previous = context.get_previous_phrase(description) or source
    distance = sentences[description.head] - sentences[previous.head]
    # Far from an antecedent, "this court" or "this country" refers to the situation.
    is_deictic = description.subtype == "demonstrative_description" and distance > 1
    name_words = [word for word in name.words.lower().split() if word not in ("the", "this")]
    is_common_noun = name_words == [context.words.lower[description.head]]
    is_in_sentence = sentences[source.head] == sentences[description.head]
    return not (
        is_deictic or is_common_noun or is_in_sentence or source.slot.role is Role.ATTRIBUTE
    )


def _is_in_scope(context: EditContext, anaphor: Phrase, source: Phrase) -> bool:
    """Return whether `anaphor` is in the phrase, or the clause of the subject, `source`."""
    parse, lower = context.parse, context.words.lower
    is_subject = source.slot.role is Role.SUBJECT
    scope_head = source.slot.governor if is_subject else source.head
    index = anaphor.head
    while parse.heads[index] not in (index, scope_head):
        index = parse.heads[index]
    if parse.heads[index] == index or anaphor.head < source.head:
        return anaphor.head < source.head
    marker = find_child(parse, index, ("mark",))
    is_independent = parse.deps[index] in ("conj", "parataxis") or (
        marker is not None and lower[marker] in _INDEPENDENT_CLAUSE_MARKERS
    )
    return not (is_subject and is_independent and find_child(parse, index, SUBJECTS) is not None)


def _is_equated_with(context: EditContext, anaphor: Phrase, source: Phrase) -> bool:
    """Return whether the edit would give a tautology, such as "Paris is called Paris"."""
    parse, lower = context.parse, context.words.lower
    governor = anaphor.slot.governor
    complements = [governor, parse.heads[anaphor.head], *parse.children[anaphor.head]]
    if lemmatize_word(lower[governor], parse.tags[governor]) in _NAMING_VERBS:
        complements += [index for index in parse.children[governor] if index > anaphor.head]
    name_words = (
        lower[source.mention.start : source.mention.end] if source.kind is Form.NAME else []
    )
    return any(
        index == source.head or (lower[index] in name_words and parse.tags[index].startswith("NNP"))
        for index in complements
    )


def _is_partitive_complement(context: EditContext, phrase: Phrase) -> bool:
    """Return whether `phrase` is the plural in a phrase such as "half of the guests"."""
    governor = phrase.slot.governor
    is_quantity = (
        context.parse.tags[governor] in ("CD", "DT", "JJ", "JJS")
        or context.words.lower[governor] in QUANTITIES
    )
    return phrase.plural and phrase.slot.preposition == "of" and is_quantity


def _requires_pronoun(context: EditContext, pronoun: Phrase) -> bool:
    lower, index = context.words.lower, pronoun.head
    before, after = (
        ["", "", *lower[max(index - 3, 0) : index]],
        [*lower[index + 1 : index + 3], "", ""],
    )
    is_question_tag = after[0] == "?" and "," in before
    is_quantified_object = (
        after[0] in ("both", "all") and get_grammatical_case(context, pronoun) == "object"
    )
    is_gender_pair = (after[0] == "or" and after[1] in THIRD_PERSON) or (
        before[-1] == "or" and before[-2] in THIRD_PERSON
    )
    is_repeated = lower[index] in (before[-1], after[0])
    is_misspelled_contraction = lower[index] == "its" and after[0] in ("a", "an", "the", "not")
    is_idiom = (
        after[0] == "own" and before[-1] in ("on", "of") and context.parse.deps[index + 1] != "amod"
    )
    is_uppercase = context.words.forms[index].isupper() and pronoun.lemma != "i"
    is_acronym = is_uppercase and not is_uppercase_context(context, index)
    return (
        is_question_tag
        or is_quantified_object
        or is_gender_pair
        or is_repeated
        or is_misspelled_contraction
        or is_idiom
        or is_acronym
        or _is_in_title(context, index)
        or after[0] in ("who", "whom")
    )


def _is_in_title(context: EditContext, word_index: int) -> bool:
    """Return whether a pronoun is capitalized as in "Some Like It Hot", not by its position."""
    forms, sentence_starts = context.words.forms, context.parse.sentence_starts
    if not forms[word_index].istitle() or forms[word_index] == "I":
        return False
    if not sentence_starts[word_index] and forms[word_index - 1].isalpha():
        return True
    # At the start of a title, the evidence is a capitalized word after the pronoun.
    following = "".join(forms[word_index + 1 : word_index + 2])
    return context.parse.tags[word_index] != "PRP$" and following.istitle()


def _has_number_conflict(context: EditContext, pronoun: Phrase, replacement: Replacement) -> bool:
    if pronoun.plural == replacement.plural:
        return False
    if replacement.plural or _PLURAL_ENDING.search(context.words.forms[replacement.source.head]):
        return True
    source, parse, lower = replacement.source, context.parse, context.words.lower
    # Otherwise the noun is an unmarked plural, or only a part of the antecedent.
    allows_they = source.kind is Form.NAME or not _NOTIONALLY_PLURAL_TYPES.isdisjoint(
        (source.mention.entity_type, get_noun_class(source.lemma))
    )
    predicate = parse.heads[pronoun.head]
    needs_plural_subject = get_grammatical_case(context, pronoun) == "subject" and (
        parse.tags[predicate] in ("NNS", "NNPS")
        or not _FLOATING_QUANTIFIERS.isdisjoint(lower[pronoun.head + 1 : pronoun.head + 3])
    )
    return needs_plural_subject or not allows_they
