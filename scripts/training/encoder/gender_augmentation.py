"""Changes the genders and pronouns of the people in an example.

The results have no teacher vectors, because those encode the original words.
"""

import random
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cache

from spacy_refchoice.linguistics.lexicon import get_name_gender, load_table
from spacy_refchoice.linguistics.phrases import read_phrases
from spacy_refchoice.linguistics.pronouns import NEOPRONOUN_PARADIGMS, PARADIGMS

from .examples import TrainingExample
from .splicing import apply_splices, find_replaceable, make_pronoun_splice

GENDERS = ("masculine", "feminine")
_WORD_PAIRS = [
    pair.partition("/")[::2]
    for pair in (
        "he/she himself/herself mr/mrs mr./mrs. mr/miss mr/ms mr./ms. sir/madam gentleman/lady"
        " lord/lady king/queen prince/princess duke/duchess emperor/empress man/woman men/women"
        " boy/girl boys/girls father/mother dad/mom son/daughter sons/daughters brother/sister"
        " brothers/sisters husband/wife uncle/aunt nephew/niece grandfather/grandmother"
        " grandson/granddaughter boyfriend/girlfriend actor/actress spokesman/spokeswoman"
        " widower/widow"
    ).split()
]
#: Per gender, each word's counterpart. A key with a tag takes precedence.
_COUNTERPARTS = {
    "masculine": dict(_WORD_PAIRS) | {"him": "her", "his": "her", "his PRP": "hers"},
    "feminine": {b: a for a, b in _WORD_PAIRS} | {"hers": "his", "her": "his", "her PRP": "him"},
}
_NEOPRONOUN_RATE = 0.3


def swap_genders(example: TrainingExample, genders: Collection[str]) -> TrainingExample:
    """Give the people of `genders` the other gender's pronouns, nouns and first names.

    Swapping both genders removes gender as a prior. Swapping one makes everyone's gender the
    same, so that only meaning resolves the pronouns.
    """
    document = example.document
    words, parse = document.words, document.parse
    assert parse is not None and document.mentions is not None
    names = {
        words.lower[index]
        for mention in document.mentions
        if mention.entity_type == "person"
        for index in range(mention.start, mention.end)
        if parse.tags[index] == "NNP"
    }
    counterparts = {
        f"{name} NNP": random.choice(_list_other_names(gender))
        for name in sorted(names)
        if (gender := get_name_gender(name)) in genders
    }
    for gender in genders:
        counterparts = {
            k: v for k, v in counterparts.items() if k[:-4] not in _COUNTERPARTS[gender]
        }
        counterparts |= _COUNTERPARTS[gender]
    forms = []
    for form, lower, tag in zip(words.forms, words.lower, parse.tags):
        new_form = counterparts.get(f"{lower} {tag}") or counterparts.get(lower)
        forms.append(form if new_form is None else new_form if form.islower() else new_form.title())
    swapped = replace(document, words=replace(words, forms=forms))
    return replace(example, document=swapped, vector_rows=None)


def use_neutral_pronouns(example: TrainingExample) -> TrainingExample:
    """Replace every "he" or "she" of one person with singular "they" or a neopronoun."""
    document = example.document
    phrases = read_phrases(document)
    pronouns, nouns = defaultdict(list), defaultdict(list)
    for phrase, is_replaceable in zip(phrases, find_replaceable(document, phrases)):
        if not phrase.pronoun:
            nouns[phrase.mention.chain].append(phrase)
        elif phrase.gender and is_replaceable:
            pronouns[phrase.mention.chain].append(phrase)
    chains = [c for c in pronouns if nouns[c] and not any(noun.gender for noun in nouns[c])]
    if not chains:
        return example
    paradigm = (*PARADIGMS["they"][:-1], random.choice(["themselves", "themself"]))
    if random.random() < _NEOPRONOUN_RATE:
        paradigm = random.choice(list(NEOPRONOUN_PARADIGMS.values()))
    [chain] = random.choices(chains, [len(pronouns[chain]) for chain in chains])
    splices = [make_pronoun_splice(phrase, paradigm) for phrase in pronouns[chain]]
    return replace(example, document=apply_splices(document, splices)[0], vector_rows=None)


@cache
def _list_other_names(gender: str) -> list[str]:
    return [
        name for name, other_gender in load_table("first_names").items() if other_gender != gender
    ]
