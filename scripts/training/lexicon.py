"""Builds the tables in `linguistics/tables` from VerbNet, WordNet and first-name counts."""

import csv
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from spacy_refchoice.linguistics.lexicon import add_s_suffix

from .verbnet import build_verb_tables

# WordNet's lexicographer files 3 to 28.
_NOUN_FILES = (
    "top act animal artifact attribute body cognition communication event feeling food group"
    " location motive object person phenomenon plant possession process quantity relation shape"
    " state substance time"
).split()
# The most general nouns are filed together, whatever they denote.
_TOP_NOUNS = {"person": "person", "individual": "person", "animal": "animal", "group": "group"}
_INHERITANCE_DEPTH = 3
_MIN_BIRTHS = 300
_MIN_GENDER_FRACTION = 0.9


class Sense(NamedTuple):
    key: str
    lemma: str
    is_noun: bool
    is_verb: bool
    file: int
    synset: str
    rank: int
    frequency: int


def build_tables(verbnet: Path, wordnet: Path, names: Path, output: Path) -> None:
    senses = list(_read_senses(wordnet / "index.sense"))
    nouns = {sense.lemma for sense in senses if sense.is_noun and sense.lemma.isalpha()}
    verbs = {sense.lemma for sense in senses if sense.is_verb and sense.lemma.isalpha()}
    verb_tables = build_verb_tables(verbnet, {sense.key: sense.frequency for sense in senses})
    verbs |= {verb for verb in verb_tables["verb_classes"] if verb.isalpha()}
    for name, table in verb_tables.items():
        write_table(output, name, table)
    write_table(output, "verb_lemmas", _build_verb_lemmas(verbs, senses, wordnet / "verb.exc"))
    write_table(output, "noun_lemmas", _build_noun_lemmas(nouns, wordnet / "noun.exc"))
    write_table(output, "noun_classes", _build_noun_classes(senses, nouns))
    write_table(output, "noun_wholes", _build_noun_wholes(wordnet / "data.noun", senses))
    write_table(output, "first_names", dict(_read_first_names(names)))


def write_table(directory: Path, name: str, values: Mapping[str, object]) -> None:
    """The same values always give the same bytes."""
    directory.mkdir(parents=True, exist_ok=True)
    text = json.dumps(values, sort_keys=True, separators=(",", ":"))
    (directory / f"{name}.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def _read_senses(path: Path) -> Iterator[Sense]:
    for line in path.read_text("utf-8").splitlines():
        key, synset, rank, frequency = line.split()
        lemma, _, code = key.partition("%")
        kind, file = code.split(":")[:2]
        yield Sense(
            key, lemma, kind == "1", kind == "2", int(file), synset, int(rank), int(frequency)
        )


def _read_exceptions(path: Path) -> dict[str, str]:
    rows = (line.split() for line in path.read_text("utf-8").splitlines())
    return {form: lemma for form, lemma, *_ in rows if form.isalpha()}


def _build_verb_lemmas(verbs: set[str], senses: list[Sense], exceptions: Path) -> dict[str, str]:
    """Where two verbs share a form ("singing", "bathed"), the commoner verb has it."""
    frequencies = Counter[str]()
    for sense in senses:
        frequencies[sense.lemma] += sense.frequency * sense.is_verb
    lemmas: dict[str, str] = {}
    for verb in sorted(verbs, key=lambda verb: (frequencies[verb], verb.endswith("e"), verb)):
        stem = verb.removesuffix("e")
        forms = [add_s_suffix(verb), stem + "ed", stem + "ing", verb + "ing"]
        lemmas |= dict.fromkeys(forms + [verb + "es"] * verb.endswith("o"), verb)
    return lemmas | _read_exceptions(exceptions)


def _build_noun_lemmas(nouns: set[str], exceptions: Path) -> dict[str, str]:
    """Only the plurals that dropping an "s" gets wrong."""
    lemmas = {
        add_s_suffix(noun): noun for noun in sorted(nouns) if add_s_suffix(noun)[:-1] not in nouns
    }
    lemmas |= {noun[:-3] + "men": noun for noun in sorted(nouns) if noun.endswith("man")}
    return lemmas | _read_exceptions(exceptions)


def _build_noun_classes(senses: list[Sense], nouns: set[str]) -> dict[str, str]:
    first = (s for s in senses if s.is_noun and s.rank == 1 and s.lemma in nouns)
    return {sense.lemma: _NOUN_FILES[sense.file - 3] for sense in first} | _TOP_NOUNS


def _build_noun_wholes(path: Path, senses: list[Sense]) -> dict[str, list[str]]:
    """For each common noun, the common nouns that it is a part of, or that inherit that part."""
    lemmas: dict[str, set[str]] = defaultdict(set)
    for sense in senses:
        if sense.is_noun and sense.lemma.isalpha() and sense.rank <= 2 and sense.frequency:
            lemmas[sense.synset].add(sense.lemma)
    pointers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for line in path.read_text("utf-8").splitlines():
        for kind, target in re.findall(r" (#p|~) (\d{8}) n ", line.partition("|")[0]):
            pointers[line[:8], kind].append(target)
    wholes: dict[str, set[str]] = defaultdict(set)
    for part in list(lemmas):
        synsets = level = pointers[part, "#p"]
        for _ in range(_INHERITANCE_DEPTH):
            level = [kind for synset in level for kind in pointers[synset, "~"]]
            synsets = synsets + level
        for lemma in lemmas[part]:
            wholes[lemma].update(*(lemmas[synset] for synset in synsets))
    return {part: sorted(nouns - {part}) for part, nouns in wholes.items() if nouns - {part}}


def _read_first_names(path: Path) -> Iterator[tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            female, male = int(row["female"]), int(row["male"])
            births = female + male
            if births >= _MIN_BIRTHS and max(female, male) >= _MIN_GENDER_FRACTION * births:
                yield row["name"], "feminine" if female > male else "masculine"
