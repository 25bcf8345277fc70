"""Fills the model-written templates in assets/templates with random names."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy_refchoice.document import Document
from spacy_refchoice.linguistics.lexicon import get_name_gender, get_noun_class

from .link_corpora import LinkedText

_PLACEHOLDER = re.compile(r"\{([FMNLOP])\d\}")
_BRACKET = re.compile(r"(\[|\]\d)")
_PLACEHOLDER_BY_GENDER = {"feminine": "F", "masculine": "M"}
_PLACEHOLDER_BY_ENTITY_TYPE = {"person": "L", "organization": "O", "place": "P"}


def collect_names(documents: Iterable[Document]) -> dict[str, list[str]]:
    """The words that open or end the documents' names, by placeholder letter."""
    names = defaultdict(set)
    for document in documents:
        for mention in document.mentions or ():
            forms = document.words.forms[mention.start : mention.end]
            if len(forms) > 2 or not all(form.istitle() and form.isalpha() for form in forms):
                continue
            first, last = forms[0], forms[-1]
            is_full_name = len(forms) == 2 and mention.entity_type == "person"
            if is_full_name and (gender := get_name_gender(first.lower())):
                names[_PLACEHOLDER_BY_GENDER[gender]].add(first)
                names["L"].add(last)
            elif (
                len(forms) == 1
                and len(last) > 3
                and get_noun_class(last.lower()) in ("", "location")
            ):
                names[_PLACEHOLDER_BY_ENTITY_TYPE.get(mention.entity_type, "")].add(last)
    names["N"] = names["F"] | names["M"] | names["L"]
    names["O"] |= names["L"]
    return {letter: sorted(values) for letter, values in names.items()}


def fill_templates(
    directory: Path, names: dict[str, list[str]], copy_count: int
) -> Iterator[LinkedText]:
    rng = random.Random(0)
    for path in sorted(directory.glob("*.txt")):
        for template in path.read_text("utf-8").splitlines() * copy_count:
            values: dict[str, str] = {}
            for match in _PLACEHOLDER.finditer(template):
                values.setdefault(match[0], rng.choice(names[match[1]]))
            if len(set(values.values())) == len(values):
                markup = template.format_map({key[1:-1]: name for key, name in values.items()})
                yield parse_markup(markup.replace("\\n", "\n"))


def parse_markup(markup: str) -> LinkedText:
    """Read mentions marked as `[words]N`, where N is the digit of their chain."""
    text, open_offsets, chains = "", [], defaultdict(list)
    for part in _BRACKET.split(markup):
        if part == "[":
            open_offsets.append(len(text))
        elif part.startswith("]"):
            chains[part].append((open_offsets.pop(), len(text)))
        else:
            text += part
    return LinkedText(text, list(chains.values()))
