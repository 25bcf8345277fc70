"""Materials for the human evaluation of Kibrik et al. (2016)."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

import readability
from spacy.tokens import Doc

from ..editing.edits import Edit, EditContext, apply_edits
from ..editing.full_phrases import can_pronominalize
from ..editing.naturalize import make_pronoun_edits
from ..editing.replacements import find_known_pronoun
from ..formats.csv_writer import render_csv_file
from ..linguistics.phrases import CHOICES, Form, Phrase
from ..pipeline.components import RefChoice
from ..prediction.form import FormInstance, predict_form_probabilities
from ..prediction.instances import extract_flexible_instances
from .cases import Case, Record, build_records, make_case_id
from .samples import Sample, make_sample

_MIN_ANAPHORS = 3
_DIVERGENCE_COLUMNS = (
    "case_id document start end antecedent_start antecedent_end confidence antecedent before"
    " original after predicted rating comment corpus_anaphors"
).split()
_INDICES = "FleschReadingEase GunningFogIndex Kincaid Coleman-Liau SMOGIndex ARI".split()
_CONDITIONS = ("original", "modified")
_CONTROL_QUESTION_TYPES = ("wh", "yes-no")


class Stimulus(NamedTuple):
    #: The text in each of `_CONDITIONS`.
    versions: dict[str, str]
    edit: Edit
    #: A draft of the experimental question.
    question: str
    readability: list[float]


@dataclass
class Material:
    """One document's divergences, and its stimulus if the document meets the criteria."""

    sample: Sample
    anaphor_count: int = 0
    divergences: list[Record] = field(default_factory=list)
    stimulus: Stimulus | None = None


def prepare_material(lengths: range, component: RefChoice, doc: Doc, doc_index: int) -> Material:
    """lengths: The word counts that a stimulus may have."""
    context = EditContext(component(doc))
    classifier, sample = component.form_classifier, make_sample(component, doc, doc_index)
    if not context.phrases:
        return Material(sample)
    instances = extract_flexible_instances(sample.document, context.phrases, classifier)
    instances = [instance for instance in instances if instance.anaphor.form in CHOICES]
    probs = predict_form_probabilities(classifier, [instance.factors for instance in instances])
    divergent = [
        instance
        for instance, pronoun_prob in zip(instances, probs[:, 0])
        if (pronoun_prob > 0.5) != (instance.anaphor.form is Form.PRONOUN)
    ]
    id_counts = Counter[str]()
    cases = [
        Case(make_case_id(sample, instance, id_counts), sample, instance, instance.anaphor.form)
        for instance in divergent
    ]
    material = Material(sample, len(instances), build_records(cases))
    if sum(form[0].isalnum() for form in context.words.forms) in lengths:
        material.stimulus = next(_iter_stimuli(context, instances, divergent), None)
    return material


def _iter_stimuli(
    context: EditContext, instances: list[FormInstance], divergent: list[FormInstance]
) -> Iterator[Stimulus]:
    anaphor_counts = Counter(instance.anaphor.mention.chain for instance in instances)
    divergence_counts = Counter(instance.anaphor.mention.chain for instance in divergent)
    for instance in divergent:
        anaphor, chain = instance.anaphor, instance.anaphor.mention.chain
        if anaphor_counts[chain] < _MIN_ANAPHORS or divergence_counts[chain] > 1 or anaphor.pronoun:
            continue
        lemma = find_known_pronoun(context, context.chains[chain], {})
        if lemma and can_pronominalize(context, anaphor, instance.antecedent):
            edits = make_pronoun_edits(context, instance, lemma)
            versions = {"original": context.text, "modified": apply_edits(context.text, edits).text}
            question = _draft_question(context, anaphor)
            yield Stimulus(versions, edits[0], question, _compute_readability(context))


def _draft_question(context: EditContext, anaphor: Phrase) -> str:
    """Return the anaphor's sentence, with a wh-word in the anaphor's slot."""
    mention, sentence = anaphor.mention, context.parse.sentences[anaphor.head]
    start, end = context.words.get_char_offsets(*context.parse.sentence_bounds[sentence - 1 :][:2])
    wh_word = "WHO" if mention.entity_type in ("person", "organization") else "WHAT"
    wh_word = "WHOSE" if anaphor.slot.function == "nmod:poss" else wh_word
    text = context.text
    question = text[start : mention.start_char] + wh_word + text[mention.end_char : end]
    return " ".join(question.split()).rstrip(".!?") + "?"


def _compute_readability(context: EditContext) -> list[float]:
    breaks = ("\n" if starts else " " for starts in context.parse.sentence_starts)
    tokenized = "".join(
        separator + form for separator, form in zip(breaks, context.words.forms)
    ).strip()
    grades = readability.getmeasures(tokenized, lang="en")["readability grades"]
    return [round(grades[index], 1) for index in _INDICES]


def build_experiment_files(materials: list[Material]) -> dict[str, bytes]:
    """Return the expert's sheet, and the questions and two counterbalanced lists for readers."""
    stimuli = [(m.sample.document.name, m.stimulus) for m in materials if m.stimulus]
    files = {
        "divergences.csv": _render_divergences(materials),
        "stimuli.csv": render_csv_file(
            ["document", "change", *_INDICES],
            ([name, f"{s.edit.old} > {s.edit.new}", *s.readability] for name, s in stimuli),
        ),
    }
    questions: list[list[str]] = []
    responses: list[list[object]] = []
    lists: dict[int, list[list[str]]] = {1: [], 2: []}
    for number, (name, stimulus) in enumerate(stimuli, start=1):
        item, controls = f"text{number}", [f"text{number}-{t}" for t in _CONTROL_QUESTION_TYPES]
        questions.append([item, name, "experimental", stimulus.question, stimulus.edit.old])
        questions += ([control, name, "control", "", ""] for control in controls)
        for list_number, rows in lists.items():
            condition = _CONDITIONS[(number + list_number) % 2]
            rows.append([name, condition, stimulus.versions[condition]])
            responses.append(["", list_number, item, condition, "", ""])
            responses += (["", list_number, control, "control", "", ""] for control in controls)
    files["questions.csv"] = render_csv_file(
        "item document type question answer".split(), questions
    )
    responses.sort(key=itemgetter(1))
    files["response_template.csv"] = render_csv_file(
        "participant list item condition correct difficulty".split(), responses
    )
    for list_number, rows in lists.items():
        files[f"list_{list_number}.csv"] = render_csv_file(["document", "condition", "text"], rows)
    return files


def _render_divergences(materials: list[Material]) -> bytes:
    anaphor_count, rows = sum(material.anaphor_count for material in materials), []
    for record in (record for material in materials for record in material.divergences):
        cells = record | {
            "original": record["anaphor"],
            "predicted": "full phrase" if record["label"] == Form.PRONOUN else "pronoun",
            "rating": "",
            "comment": "",
            "corpus_anaphors": anaphor_count,
        }
        rows.append([cells[column] for column in _DIVERGENCE_COLUMNS])
    return render_csv_file(_DIVERGENCE_COLUMNS, rows)
