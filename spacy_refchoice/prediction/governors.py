"""Governors, as Zeldes (2018) codes them: by merged tag and by VerbNet class."""

from ..document import Parse, Words
from ..linguistics.lexicon import get_noun_class, lemmatize_word
from ..linguistics.verb_classes import get_verb_class

# VerbNet numbers its classes by family. Merging these keeps their rare classes usable.
_FAMILIES = {
    "9": "put",
    "10": "remove",
    "11": "send",
    "13": "transfer",
    "26": "create",
    "30": "perceive",
    "31": "feel",
    "32": "desire",
    "35": "search",
    "36": "interact",
    "40": "body",
    "45": "change",
    "48": "appear",
    "51": "move",
    "55": "aspect",
}
# Zeldes's classes, which VerbNet 3.4 splits.
_MERGED_CLASSES = {"wish": "desire", "admit": "allow", "let": "allow"}
_PRESENT = {"VBZ": "VBpres", "VBP": "VBpres"}


def get_merged_tag(parse: Parse, word: int) -> str:
    """Return a word's tag, with VBZ and VBP merged so that it does not leak a subject's number."""
    return _PRESENT.get(parse.tags[word], parse.tags[word])


def get_governor_class(words: Words, parse: Parse, governor: int) -> str:
    """Return a verb's merged VerbNet class, a noun's WordNet class, or "none"."""
    tag = parse.tags[governor]
    if tag.startswith("NN"):
        return f"noun:{get_noun_class(lemmatize_word(words.lower[governor], tag)) or 'name'}"
    if not tag.startswith("V"):
        return "none"
    name, _, class_number = get_verb_class(words, parse, governor).partition("-")
    return _MERGED_CLASSES.get(name) or _FAMILIES.get(class_number.partition(".")[0], name)
