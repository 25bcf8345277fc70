"""Verb reinflection after a subject is replaced."""

from collections.abc import Iterator

from ..document import Parse, Whitespace, Words
from .lexicon import add_s_suffix, lemmatize_word
from .phrases import Phrase
from .slots import SUBJECTS, Role, find_child, find_finite_verb

_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_PLURAL = {singular: plural for plural, singular in _SINGULAR.items()}
_EXPANSIONS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
#: The stems of "ain't", "can't" and "won't", which the tokenizer leaves whole in capitals.
_INVARIANT_STEMS = frozenset(("ai", "ca", "wo"))


def reinflect_verbs(words: Words, parse: Parse, subject: Phrase, *, plural: bool) -> dict[int, str]:
    """Return the changed verb forms by word index. A clitic on the subject is expanded."""
    if subject.slot.role is not Role.SUBJECT:
        return {}
    verbs, end = {}, subject.mention.end
    # Transcripts put a space before a clitic.
    is_adjacent = end < len(words) and words.whitespace[end] is not Whitespace.PARAGRAPH
    if (
        is_adjacent
        and parse.tags[end] != "POS"
        and (full := _expand_contraction(words, parse, end))
    ):
        verbs[end] = full
    if plural != subject.plural and not subject.slot.is_conjunct:
        for verb in _iter_agreeing_verbs(words, parse, subject):
            stem, negation, _ = verbs.get(verb, words.lower[verb]).partition("n't")
            if stem.replace("-", "").isalpha() and stem not in _INVARIANT_STEMS:
                verbs[verb] = _inflect_number(stem, plural) + negation
    return {verb: _copy_typography(words, verb, new) for verb, new in verbs.items()}


def _copy_typography(words: Words, word_index: int, new: str) -> str:
    """Return `new` with the letter case and apostrophe of the word that it replaces."""
    old = words.text[words.starts[word_index] : words.ends[word_index]]
    new = new.replace("'", "’") if "’" in old else new
    if old.isupper():
        return new.upper()
    return new.capitalize() if old[0].isupper() else new


def _iter_agreeing_verbs(words: Words, parse: Parse, subject: Phrase) -> Iterator[int]:
    predicate = subject.slot.governor
    conjuncts = (
        word
        for word in parse.children[predicate]
        if parse.deps[word] == "conj" and _shares_subject(words, parse, predicate, word)
    )
    for word in (predicate, *conjuncts):
        verb = find_finite_verb(parse, word)
        if parse.tags[verb] in ("VBZ", "VBP") or words.lower[verb] in ("was", "were"):
            yield verb


def _shares_subject(words: Words, parse: Parse, predicate: int, conjunct: int) -> bool:
    """Return whether `conjunct` is a finite verb of the subject of `predicate`."""
    if find_child(parse, conjunct, SUBJECTS) is not None:
        return False
    if parse.tags[predicate] == "VB" and find_finite_verb(parse, conjunct) == conjunct:
        return False  # Both are infinitives under one auxiliary.
    # In "Follow the code, if they have one, or wear a suit", the comma closes the inner clause.
    main_verb = parse.heads[predicate]
    follows_imperative = (
        main_verb < predicate
        and parse.tags[main_verb] == "VB"
        and find_child(parse, main_verb, SUBJECTS) is None
    )
    between = words.lower[predicate:conjunct]
    is_outer_conjunct = (
        follows_imperative and "," in between and "," in words.lower[main_verb:predicate]
    )
    return not (is_outer_conjunct or "please" in between)


def _inflect_number(verb: str, plural: bool) -> str:
    if plural:
        return _PLURAL.get(verb) or (verb if verb in _SINGULAR else lemmatize_word(verb, "VBZ"))
    return _SINGULAR.get(verb) or (verb if verb in _PLURAL else add_s_suffix(verb))


def _expand_contraction(words: Words, parse: Parse, word: int) -> str | None:
    form = words.lower[word]
    if form not in ("'s", "'d"):
        return _EXPANSIONS.get(form)
    verb = parse.heads[word]
    following = words.lower[word + 1 : word + 3]
    is_perfect = parse.deps[word] == "aux" and parse.tags[verb] in ("VBN", "VBD")
    is_perfect &= "being" not in following
    if form == "'d":
        return (
            "had" if (is_perfect and "have" not in following) or "better" in following else "would"
        )
    return "has" if is_perfect or {"been", "got"} & set(following) else "is"
