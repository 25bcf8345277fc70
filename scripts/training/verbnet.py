"""Builds the verb tables from VerbNet's classes and WordNet's sense counts."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from spacy_refchoice.linguistics.verb_classes import Frame

# The first pattern that matches VerbNet's description of the complements gives the frame.
_FRAME_PATTERNS = {
    Frame.OBJECT_INFINITIVE: r"NP (S_INF|S-INF|VP|to be)",
    Frame.INFINITIVE: r"(PP |for NP )?S_INF",
    Frame.GERUND: r"S_ING",
    Frame.CLAUSE: r".*\b(S|(wh|how)\S* S_INF)\b",
    Frame.OBJECT_PREDICATE: r"NP ADJ",
    Frame.PREDICATE: r"ADJ",
    Frame.DOUBLE_OBJECT: r"NP\S* NP",
    Frame.TRANSITIVE: r"NP",
    Frame.INTRANSITIVE: r"",
}
# Ellipsis, extraction and parse errors often add or remove an object.
_MISSING_FRAME_WEIGHTS = {Frame.INTRANSITIVE: 0.3, Frame.TRANSITIVE: 0.1}
# VerbNet 3.4 omits the most frequent sense of these verbs. The added class wins in its frames.
_ADDED_CLASSES = {
    "think": "conjecture-29.5",
    "decide": "intend-61.2",
    "hope": "wish-62",
    "die": "die-42.4",
}
# If no class has the frame, VerbNet lacks the sense: "have to" is not own-100.1.
_CLAUSAL_FRAMES = (Frame.CLAUSE, Frame.INFINITIVE, Frame.GERUND)


class VerbClass(NamedTuple):
    name: str
    #: Each member's WordNet sense keys.
    members: dict[str, list[str]]
    frames: set[Frame]
    has_animate_subject: bool


class Usage(NamedTuple):
    """A verb's membership in one class."""

    verb_class: VerbClass
    corpus_count: int = 0
    sense_count: int = 0
    is_added: bool = False


def build_verb_tables(
    directory: Path, corpus_counts: Mapping[str, int]
) -> dict[str, Mapping[str, object]]:
    """Return the tables by name. `corpus_counts` is keyed by WordNet sense key."""
    classes = {verb_class.name: verb_class for verb_class in _read_classes(directory)}
    usages: dict[str, list[Usage]] = defaultdict(list)
    for verb_class in classes.values():
        for verb, keys in verb_class.members.items():
            corpus_count = sum(corpus_counts.get(key, 0) for key in keys)
            usages[verb].append(Usage(verb_class, corpus_count, len(keys)))
    majority_classes = {verb: _choose_class(options) for verb, options in usages.items()}
    subjects = {
        verb: "animate"
        for verb, options in usages.items()
        if all(usage.verb_class.has_animate_subject for usage in options)
    }
    frame_classes: dict[str, dict[str, str]] = defaultdict(dict)
    for (verb, options), frame in product(usages.items(), Frame):
        added = (
            [Usage(classes[_ADDED_CLASSES[verb]], is_added=True)] if verb in _ADDED_CLASSES else []
        )
        if (name := _choose_class(options + added, frame)) != majority_classes[verb]:
            frame_classes[verb][frame] = name
    return {
        "verb_classes": majority_classes,
        "verb_frames": frame_classes,
        "verb_subjects": subjects,
    }


def _read_classes(directory: Path) -> Iterator[VerbClass]:
    for path in sorted(directory.glob("*.xml")):
        root = ElementTree.parse(path).getroot()
        members = {
            member.attrib["name"].lower(): [
                f"{key.lstrip('?')}::" for key in member.get("wn", "").split()
            ]
            for member in root.iter("MEMBER")
        }
        frames = {_parse_frame(item.attrib["primary"]) for item in root.iter("DESCRIPTION")}
        has_animate_subject = any(
            restriction.get("type") in ("animate", "human")
            for role in root.findall("THEMROLES/THEMROLE")
            if role.get("type") in ("Agent", "Experiencer")
            for restriction in role.findall(".//SELRESTR[@Value='+']")
        )
        yield VerbClass(root.attrib["ID"], members, frames, has_animate_subject)


def _parse_frame(description: str) -> Frame:
    """Return the frame of a description such as "NP V NP.theme PP.location"."""
    complements = re.sub(r"\.\S+", "", description).partition(" V")[2].strip()
    return next(
        frame for frame, pattern in _FRAME_PATTERNS.items() if re.match(pattern, complements)
    )


def _choose_class(usages: list[Usage], frame: Frame | None = None) -> str:
    """Return the class with the highest sense count, discounted where it lacks `frame`.

    Ties go to the class that lists more senses, then to the larger class.
    """

    def compute_score(usage: Usage) -> tuple[float, int, int]:
        if frame is None:
            weight = usage.corpus_count + 1.0
        elif frame not in usage.verb_class.frames:
            weight = (usage.corpus_count + 1) * _MISSING_FRAME_WEIGHTS.get(frame, 0)
        else:
            weight = math.inf if usage.is_added else usage.corpus_count + 1
        return weight, usage.sense_count, len(usage.verb_class.members)

    best = max(usages, key=compute_score)
    if compute_score(best)[0]:
        return best.verb_class.name
    return "other" if frame in _CLAUSAL_FRAMES else _choose_class(usages)
