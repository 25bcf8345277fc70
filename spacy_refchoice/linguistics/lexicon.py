"""Lookup tables, noun classes, gender and lemmas. Each table is loaded on first use."""

from functools import cache
from pathlib import Path
from typing import Any

import srsly

from .pronouns import INDEFINITE_PEOPLE

TABLE_DIRECTORY = Path(__file__).parent / "tables"

#: Plural nouns without a plural suffix.
UNMARKED_PLURALS = frozenset("people police cattle folk clergy personnel livestock vermin".split())
#: Heads that quantify their "of" complement.
QUANTITIES = frozenset(
    "amount bulk bunch couple dozen fraction half handful host lot majority minority multitude"
    " number pair percent percentage plenty portion proportion quarter range remainder rest series"
    " set share third ton total variety % kind sort type".split()
)
TITLES = frozenset(
    "mr mrs ms miss mx dr prof professor sir dame lady lord madam president senator king queen"
    " prince princess count countess captain general judge justice saint st"
    " sen gov gen lt col capt sgt rev hon monsieur madame mademoiselle mme mlle herr frau".split()
)
_GENDERED = {
    "masculine": "mr sir lord king prince duke count earl emperor man boy gentleman father dad son"
    " monsieur herr"
    " brother husband uncle nephew grandfather grandson boyfriend guy monk spokesman widower",
    "feminine": "mrs ms miss dame lady madam queen princess duchess countess empress woman girl"
    " mother mom mum daughter sister wife aunt niece grandmother granddaughter girlfriend nun"
    " actress spokeswoman widow madame mademoiselle mme mlle frau",
}
_GENDERS = {noun: gender for gender, nouns in _GENDERED.items() for noun in nouns.split()}


_CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'ll": "will", "'d": "would"}


@cache
def load_table(name: str) -> dict[str, Any]:
    return srsly.read_gzip_json(TABLE_DIRECTORY / f"{name}.json.gz")


def get_noun_class(lemma: str) -> str:
    """Return the WordNet lexicographer file of the noun's first sense, such as "person"."""
    return "person" if lemma in INDEFINITE_PEOPLE else load_table("noun_classes").get(lemma, "")


def get_noun_gender(word: str) -> str:
    """Return the lexical gender of a title or noun, or ""."""
    return _GENDERS.get(word.rstrip("."), "")


def get_name_gender(word: str) -> str:
    """Return the gender of at least 90% of the births with this first name, or ""."""
    return load_table("first_names").get(word, "")


def lemmatize_word(word: str, tag: str) -> str:
    """Return the lemma of a lower-case word with a Penn tag."""
    if tag.startswith("V") or tag == "MD":
        return _CONTRACTIONS.get(word) or load_table("verb_lemmas").get(word, word)
    if tag in ("NNS", "NNPS"):
        return load_table("noun_lemmas").get(word) or word.removesuffix("s") or word
    return word


def lemmatize_words(forms: list[str], tags: list[str]) -> list[str]:
    """Return treebank-style lemmas: proper nouns keep their letter case."""
    return [
        form if tag.startswith("NNP") or form == "I" else lemmatize_word(form.lower(), tag)
        for form, tag in zip(forms, tags)
    ]


def add_s_suffix(lemma: str) -> str:
    """Return the regular plural of a noun, or the third person singular of a verb."""
    if lemma.endswith("y") and lemma[-2:-1] not in "aeiou":
        return lemma[:-1] + "ies"
    return lemma + ("es" if lemma.endswith(("s", "x", "z", "ch", "sh")) else "s")
