"""The cases of a study: anaphors or verbs, each with a stable id, as records for a table."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ..document import Mention
from ..formats.fields import merge_fields
from ..linguistics.lexicon import lemmatize_word
from ..linguistics.phrases import Phrase
from ..linguistics.referents import find_representative
from ..prediction.agreement import AgreementInstance, VerbInstance, find_verb_instances
from ..prediction.datasets import Dataset, Task, get_labeled_instances
from ..prediction.form import FormInstance
from .samples import Sample

Instance = FormInstance | AgreementInstance | VerbInstance
Record = dict[str, Any]
#: The columns that a reviewer needs. The last two are for the reviewer to fill in.
REVIEW_COLUMNS = (
    "case_id document speaker start end antecedent_start antecedent_end confidence antecedent"
    " before anaphor after decision new_antecedent"
).split()
#: The columns of out-of-fold predictions, which a report adds to the records.
_PREDICTION_COLUMNS = "fold predicted p_pronoun p_name p_description p_notional".split()
_CHARACTERS_BEFORE, _CHARACTERS_AFTER = 120, 60
_MAX_CHARACTERS_BEFORE = 600
# The genres of GUM and of OntoNotes.
_GENRES_BY_MODALITY = {
    "spoken": "conversation court interview podcast speech vlog bc bn tc",
    "written": "academic bio essay fiction letter news reddit textbook voyage whow mz nw pt wb",
}
_MODALITIES = {g: name for name, genres in _GENRES_BY_MODALITY.items() for g in genres.split()}


@dataclass
class Case:
    case_id: str
    sample: Sample
    instance: Instance
    label: str
    #: From a review: "keep" or "relink", or empty if the case was not reviewed.
    decision: str = ""
    new_antecedent: str = ""

    @property
    def confidence(self) -> float:
        """The confidence of the link: 1 if it was given, reviewed, or is a syntactic one."""
        if self.decision or isinstance(self.instance, VerbInstance):
            return 1.0
        return self.instance.anaphor.mention.confidence


def collect_cases(samples: Iterable[Sample], task: Task) -> list[Case]:
    id_counts = Counter[str]()
    return [
        Case(make_case_id(sample, instance, id_counts), sample, instance, label)
        for sample in samples
        for instance, label in get_labeled_instances(sample.instances, task)
    ]


def collect_verb_cases(samples: Iterable[Sample]) -> list[Case]:
    id_counts = Counter[str]()
    return [
        Case(make_case_id(sample, verb, id_counts), sample, verb, verb.label)
        for sample in samples
        for verb in find_verb_instances(sample.document)
    ]


def make_case_id(sample: Sample, instance: Instance, id_counts: Counter[str]) -> str:
    """Return an id from the text and the position. A letter keeps it text in a spreadsheet."""
    if isinstance(instance, VerbInstance):
        prefix, start, end = "v", instance.verb, instance.verb + 1
    else:
        prefix, start, end = "a", instance.anaphor.mention.start, instance.anaphor.mention.end
    offsets = sample.visible_offsets
    case_id = f"{prefix}{sample.text_hash}-{offsets[start]}-{offsets[end]}"
    id_counts[case_id] += 1
    # The same text may occur twice in a corpus.
    return case_id if id_counts[case_id] == 1 else f"{case_id}-{id_counts[case_id]}"


def require_cases(cases: list[Case], task: Task) -> list[Case]:
    if not cases:
        required = "anaphors" if task is Task.CHOICE else "pronouns after a singular noun phrase"
        raise ValueError(f"the corpus has no usable {required}")
    return cases


def build_dataset(cases: list[Case]) -> Dataset:
    dataset = Dataset()
    for case in cases:
        assert not isinstance(case.instance, VerbInstance)
        dataset.rows.append(case.instance.factors)
        dataset.labels.append(case.label)
        dataset.documents.append(case.sample.doc_index)
    return dataset


def build_records(cases: list[Case]) -> list[Record]:
    """Return one record per case. All have the same keys; missing metadata is None."""
    samples = {id(case.sample): case.sample for case in cases}
    field_names = dict.fromkeys(
        name for s in samples.values() for name in s.metadata if name not in ("speaker", "modality")
    )
    nouns = {key: _get_chain_nouns(sample) for key, sample in samples.items()}
    records = []
    for case in cases:
        record = _describe_location(case) | _describe_instance(case, nouns[id(case.sample)])
        reserved = record | dict.fromkeys(_PREDICTION_COLUMNS)
        merged = merge_fields(
            {name: case.sample.metadata.get(name) for name in field_names}, reserved
        )
        records.append(record | {k: v for k, v in merged.items() if k not in reserved})
    return records


def _get_chain_nouns(sample: Sample) -> dict[int, str]:
    chains: dict[int, list[Phrase]] = {}
    for phrase in sample.phrases:
        chains.setdefault(phrase.mention.chain, []).append(phrase)
    return {chain: phrases[find_representative(phrases)].lemma for chain, phrases in chains.items()}


def _describe_location(case: Case) -> Record:
    sample, instance, document = case.sample, case.instance, case.sample.document
    text = sample.source_text
    if isinstance(instance, VerbInstance):
        start, end = document.words.get_char_offsets(instance.verb, instance.verb + 1)
        antecedent = instance.subject.mention
    else:
        start, end = instance.anaphor.mention.start_char, instance.anaphor.mention.end_char
        antecedent = instance.antecedent.mention
    return {
        "case_id": case.case_id,
        "document": document.name,
        "document_index": sample.doc_index,
        "speaker": sample.get_speaker(start) or sample.metadata.get("speaker") or "",
        "modality": sample.metadata.get("modality") or _MODALITIES.get(document.genre or "", ""),
        "start": start,
        "end": end,
        "antecedent_start": antecedent.start_char,
        "antecedent_end": antecedent.end_char,
        "confidence": case.confidence,
        "antecedent": text[antecedent.start_char : antecedent.end_char],
        "before": _get_left_context(text, start, antecedent),
        "anaphor": text[start:end],
        "after": " ".join(text[end : end + _CHARACTERS_AFTER].split()),
        "decision": case.decision,
        "new_antecedent": case.new_antecedent,
        "label": case.label,
    }


def _get_left_context(text: str, start: int, antecedent: Mention) -> str:
    """Return whole words before `start`, back to the antecedent unless that is very distant."""
    first = min(start - _CHARACTERS_BEFORE, antecedent.start_char - _CHARACTERS_AFTER)
    first = max(first, start - _MAX_CHARACTERS_BEFORE, 0)
    return " ".join(text[first:start].split()[bool(first) :])


def _describe_instance(case: Case, chain_nouns: dict[int, str]) -> Record:
    instance, document = case.instance, case.sample.document
    if isinstance(instance, VerbInstance):
        assert document.parse is not None
        verb = instance.lexical_verb
        return {
            "type": str(instance.type or ""),
            "noun": instance.subject.lemma,
            "lexical_verb": lemmatize_word(document.words.lower[verb], document.parse.tags[verb]),
            "text_genre": document.genre or "",
        }
    chain = instance.anaphor.mention.chain
    record: Record = {"chain": chain}
    if isinstance(instance, AgreementInstance):
        record |= {"type": str(instance.type or ""), "noun": instance.antecedent.lemma}
    else:
        noun = chain_nouns.get(chain, instance.antecedent.lemma)
        record |= {"noun": noun, "no_choice_reason": get_no_choice_reason(instance)}
    return record | {k: str(v) if isinstance(v, str) else v for k, v in instance.factors.items()}


def get_no_choice_reason(instance: FormInstance) -> str:
    """Return why a pronoun and a full phrase do not alternate in the slot, or an empty string."""
    anaphor = instance.anaphor
    if not instance.has_choice:
        return {"predicate": "predicate", "appos": "apposition"}.get(
            anaphor.slot.function, "modifier"
        )
    return "reflexive" if anaphor.pronoun and anaphor.pronoun.reflexive else ""
