"""Neopronouns, whose forms are also names, abbreviations and words of other languages."""

from dataclasses import replace

from spacy.lang.en.stop_words import STOP_WORDS

from ..document import Whitespace, Words
from .lexicon import get_name_gender, get_noun_class, load_table
from .pronouns import NEOPRONOUN_PARADIGMS, PARADIGMS, Pronoun, make_pronoun

_FORMS = frozenset(form for forms in NEOPRONOUN_PARADIGMS.values() for form in forms)
_SUBJECT_FORMS = frozenset(forms[0] for forms in NEOPRONOUN_PARADIGMS.values())
#: These need no second form of their paradigm nearby. Neither do reflexives.
_DISTINCTIVE_FORMS = frozenset("ze zie xe ey zir zirs xyr xyrs".split())
# Finite verbs that the table of inflected forms lacks.
_UNINFLECTED_VERBS = frozenset(
    "'s 'd 'll can ca could will wo would may might must should cut hit hurt let put quit read set"
    " shut".split()
)
_ADVERBS = frozenset("also always never often still just then now already too".split())
# A pronoun follows neither a determiner nor the host of a clitic, as in "the fae" or "I ve".
_EXCLUDED_PREDECESSORS = frozenset("the a an i we you they ' -".split())
_SENTENCE_OPENERS = frozenset('.?!:"(')
_CONTEXT_WORDS = 150


def find_neopronoun(words: Words, index: int) -> Pronoun | None:
    """Return the neopronoun at word `index`, if its context shows that it is one."""
    word = words.lower[index]
    if word not in _FORMS or not _is_in_pronoun_position(words, index):
        return None
    context = range(max(0, index - _CONTEXT_WORDS), min(len(words), index + _CONTEXT_WORDS))
    occurrences = [i for i in context if words.lower[i] in _FORMS]
    if any(words.forms[i] == words.forms[index] and _is_name(words, i) for i in occurrences):
        return None
    forms = {words.lower[i] for i in occurrences if _is_in_pronoun_position(words, i)}
    form_count, _, lemma = max(
        (len(forms.intersection(paradigm)), -rank, lemma)
        for rank, (lemma, paradigm) in enumerate(NEOPRONOUN_PARADIGMS.items())
        if word in paradigm
    )
    is_distinctive = word in _DISTINCTIVE_FORMS and _follows_person(words, index)
    is_pronoun = form_count > 1 or word.endswith("self") or is_distinctive
    return make_pronoun(lemma, word) if is_pronoun else None


def substitute_neopronouns(words: Words) -> Words:
    """Return `words` with forms of "she", which has the same syntax, as the encoder's input."""
    if _FORMS.isdisjoint(words.lower):
        return words
    forms = list(words.forms)
    for index, word in enumerate(words.lower):
        if word in _FORMS and (pronoun := find_neopronoun(words, index)):
            form = PARADIGMS["she"][NEOPRONOUN_PARADIGMS[pronoun.lemma].index(word)]
            forms[index] = form if forms[index].islower() else form.capitalize()
    return replace(words, forms=forms)


def _is_name(words: Words, index: int) -> bool:
    """Return whether the word has capitals that its position does not explain."""
    form = words.forms[index]
    is_initial = words.whitespace[index] is Whitespace.PARAGRAPH or (
        words.forms[index - 1] in _SENTENCE_OPENERS
    )
    starts_name = any(word.istitle() for word in words.forms[index + 1 : index + 2])
    return not form.islower() and not (is_initial and form.istitle() and not starts_name)


def _is_in_pronoun_position(words: Words, index: int) -> bool:
    if _is_name(words, index) or (index and words.lower[index - 1] in _EXCLUDED_PREDECESSORS):
        return False
    following = [word for word in words.lower[index + 1 : index + 3] if word not in _ADVERBS]
    if words.lower[index] not in _SUBJECT_FORMS:
        return following[:1] != ["-"]
    verbs = (word for word in following if not word.endswith("ly"))
    verb = next(verbs, "")
    return verb in _UNINFLECTED_VERBS or (verb in load_table("verb_lemmas") and verb[-3:] != "ing")


def _follows_person(words: Words, index: int) -> bool:
    """Return whether a noun or name that may denote a person shortly precedes word `index`."""
    for i in range(max(0, index - 40), index):
        word, noun_class = words.lower[i], get_noun_class(words.lower[i])
        is_name = words.forms[i].istitle() and (get_name_gender(word) or not noun_class)
        if noun_class == "person" or (is_name and word not in STOP_WORDS):
            return True
    return False
