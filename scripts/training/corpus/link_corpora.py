"""Readers of the corpora that annotate coreference links but no syntax."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import srsly

from spacy_refchoice.linguistics.lexicon import get_name_gender
from spacy_refchoice.linguistics.pronouns import inflect_pronoun

from .gap import get_gap_offsets, read_gap_rows

_SUBJECT_CONTEXT = re.compile(
    r"(\b(because|since|so|but|as|and|although|though|while|when|until|after|if)|[.,;]) $"
)
_PLURAL_NOUN = re.compile("[^su]s$")


class LinkedText(NamedTuple):
    text: str
    #: Each mention as character offsets.
    chains: list[list[tuple[int, int]]]


def read_gap(path: Path) -> Iterator[LinkedText]:
    for row in read_gap_rows(path):
        chains = [[get_gap_offsets(row, "Pronoun")]]
        for candidate in "AB":
            if row[f"{candidate}-coref"] == "TRUE":
                chains[0].append(get_gap_offsets(row, candidate))
            else:
                chains.append([get_gap_offsets(row, candidate)])
        yield LinkedText(row["Text"], chains)


def read_tne(path: Path) -> Iterator[LinkedText]:
    """Read the released layout, or the one extracted from the corpus's viewer pages."""
    for record in srsly.read_gzip_jsonl(path):
        yield _read_tne_release(record) if "nps" in record else _read_tne_viewer(record)


def _read_tne_release(record: dict[str, Any]) -> LinkedText:
    offsets = {
        phrase["id"]: (phrase["first_char"], phrase["last_char"]) for phrase in record["nps"]
    }
    chains = [[offsets[key] for key in cluster["members"]] for cluster in record["coref"]]
    return LinkedText(record["text"], chains)


def _read_tne_viewer(record: dict[str, Any]) -> LinkedText:
    """The viewer joins paragraphs with spaces. Restore the breaks, and shift the offsets."""
    text, offsets = "", {}
    for start, end in sorted([record["title"], *record["subtitles"], *record["paragraphs"]]):
        shift = len(text) - start
        for mention in record["mentions"]:
            if start <= mention["start"] < mention["end"] <= end:
                offsets[mention["id"]] = (mention["start"] + shift, mention["end"] + shift)
        text += record["text"][start:end] + "\n\n"
    chains = [[offsets[key] for key in keys if key in offsets] for keys in record["clusters"]]
    return LinkedText(text.rstrip(), chains)


def read_winogrande(directory: Path) -> Iterator[LinkedText]:
    """The sentences whose blank is a subject, and whose two candidates take the same pronoun."""
    for prefix, suffix, answer, distractor in _read_winogrande_items(directory):
        prefix = re.sub(r"\b[Tt]he $", "", prefix)
        lemma = _get_pronoun_lemma(answer)
        if not (lemma and lemma == _get_pronoun_lemma(distractor) and suffix):
            continue
        chains = [
            [match.span() for match in re.finditer(rf"\b{re.escape(candidate)}\b", prefix)]
            for candidate in (answer, distractor)
        ]
        if all(chains) and _SUBJECT_CONTEXT.search(prefix):
            pronoun = inflect_pronoun(lemma, "possessive" if suffix.startswith("'s") else "subject")
            pronoun = pronoun.title() if prefix.endswith(". ") else pronoun
            chains[0].append((len(prefix), len(prefix) + len(pronoun)))
            yield LinkedText(prefix + pronoun + suffix.removeprefix("'s"), chains)


def _read_winogrande_items(directory: Path) -> Iterator[tuple[str, str, str, str]]:
    """Yield (text before the blank, text after it, answer, distractor), from either layout."""
    for path in directory.glob("train_*.jsonl"):
        for record in srsly.read_jsonl(path):
            prefix, _, suffix = record["sentence"].partition("_")
            answer, distractor = ("option1", "option2")[:: 1 if record["answer"] == "1" else -1]
            yield prefix, suffix, record[answer], record[distractor]
    for path in directory.glob("train.tsv"):
        for row in csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"):
            longer, shorter = sorted((row["candidate0"], row["candidate1"]), key=len, reverse=True)
            is_longer = row["sentence1"].endswith(longer)
            answer, distractor = (longer, shorter) if is_longer else (shorter, longer)
            if row["label"] == "1" and row["sentence1"].endswith(answer):
                yield row["sentence1"].removesuffix(answer), row["sentence2"], answer, distractor


def _get_pronoun_lemma(candidate: str) -> str | None:
    if candidate.istitle():
        return {"feminine": "she", "masculine": "he"}.get(get_name_gender(candidate.lower()))
    return "they" if _PLURAL_NOUN.search(candidate) else "it"
