import pytest
from builders import make_parsed_doc, parse_marked_text

from spacy_refchoice import set_chains
from spacy_refchoice.errors import InputError
from spacy_refchoice.prediction.datasets import Task
from spacy_refchoice.studies.cases import build_records, collect_cases, collect_verb_cases
from spacy_refchoice.studies.markables import count_markables
from spacy_refchoice.studies.review import Action, Decision, apply_decisions
from spacy_refchoice.studies.samples import make_sample
from spacy_refchoice.studies.selection import Criteria, find_attested_nouns, select_cases


@pytest.fixture
def make_marked_sample(nlp):
    def build_sample(marked, **extensions):
        text, chains = parse_marked_text(marked)
        doc = nlp.make_doc(text)
        set_chains(doc, chains)
        for name, value in extensions.items():
            doc._.set(name, value)
        return make_sample(nlp.get_pipe("ref_choice"), doc)

    return build_sample


def make_parsed_sample(nlp, *sentences, chains=()):
    doc = make_parsed_doc(nlp.vocab, *sentences)
    set_chains(doc, [[doc[start:end] for start, end in chain] for chain in chains])
    return make_sample(nlp.get_pipe("ref_choice"), doc)


def test_case_id_ignores_whitespace_and_file_name(make_marked_sample):
    first = make_marked_sample("[Ann]0 lost [her]0 hat.", ref_fields={"id": "a.txt"})
    second = make_marked_sample("[Ann]0  lost\r\n[her]0 hat .", ref_fields={"id": "b.txt"})
    [first_case], [second_case] = (collect_cases([s], Task.CHOICE) for s in (first, second))
    assert first_case.case_id == second_case.case_id


def test_records_have_metadata_and_speaker(make_marked_sample):
    text = "[Ann]0 left. Did [she]0 go? [She]0 did."
    samples = [
        make_marked_sample(text, ref_speakers=[(0, 9, "A"), (10, 21, "B")], ref_genre="vlog"),
        make_marked_sample(text, ref_fields={"speaker": "C", "tags": ["x"], "modality": "signed"}),
        make_marked_sample(text, ref_conllu="# meta::author = D. Fox\n"),
    ]
    records = build_records(collect_cases(samples, Task.CHOICE))
    columns = "speaker", "modality", "tags", "author"
    assert [[record[name] for name in columns] for record in records[:5]] == [
        ["B", "spoken", None, None],
        ["", "spoken", None, None],
        ["C", "signed", '["x"]', None],
        ["C", "signed", '["x"]', None],
        ["", "", None, "D. Fox"],
    ]


def test_choice_only_filter(nlp):
    sample = make_parsed_sample(
        nlp,
        "Ann/NNP/4/nsubj is/VBZ/4/cop the/DT/4/det boss/NN/0/ROOT",
        "She/PRP/2/nsubj hurt/VBD/0/ROOT herself/PRP/2/obj",
        chains=[[(0, 1), (2, 4), (4, 5), (6, 7)]],
    )
    records = build_records(collect_cases([sample], Task.CHOICE))
    assert [record["no_choice_reason"] for record in records] == ["predicate", "", "reflexive"]
    selection = select_cases([sample], Task.CHOICE, Criteria(choice_only=True))
    assert [record["anaphor"] for record in build_records(selection.cases)] == ["She"]


def test_verb_cases_have_both_numbers_and_the_lexical_verb(nlp):
    sample = make_parsed_sample(
        nlp,
        "Parliament/NNP/3/nsubj have/VBP/3/aux voted/VBN/0/ROOT",
        "Parliament/NNP/3/nsubj is/VBZ/3/cop busy/JJ/0/ROOT",
        "Parliament/NNP/2/nsubj voted/VBD/0/ROOT",
    )
    records = build_records(collect_verb_cases([sample]))
    assert [(r["anaphor"], r["lexical_verb"], r["label"]) for r in records] == [
        ("have", "vote", "notional"),
        ("is", "be", "strict"),
    ]


def test_markables_include_zeros_titles_and_modifiers(nlp):
    sample = make_parsed_sample(
        nlp,
        "Mr./NNP/2/compound Fox/NNP/3/nsubj came/VBD/0/ROOT and/CC/5/cc sat/VBD/3/conj",
        "President/NNP/2/compound Fox/NNP/3/nsubj read/VBD/0/ROOT two/CD/6/nummod old/JJ/6/amod books/NNS/3/obj",
        chains=[[(0, 2), (5, 7)], [(8, 11)]],
    )
    for phrase in sample.phrases[:2]:
        phrase.mention.entity_type = "person"
    counts = count_markables([sample]).set_index("form")["markables"]
    forms = "zero titled_name description_and_name modified_description numeral_description"
    assert counts[forms.split()].tolist() == [1] * 5


@pytest.mark.parametrize(
    ("confidences", "expected"),
    [([0.99], set()), ([0.9, 0.6], set()), ([0.9, 0.8], {"team"})],
)
def test_attestation_needs_two_confident_links(make_marked_sample, confidences, expected):
    samples = [
        make_marked_sample(f"[The team]0 scored {i}. [They]0 sang.")
        for i in range(len(confidences))
    ]
    cases = collect_cases(samples, Task.NOTIONAL)
    assert find_attested_nouns(cases) == {"team"}
    for sample, confidence in zip(samples, confidences):
        sample.document.predicted = True
        sample.phrases[1].mention.confidence = confidence
    assert find_attested_nouns(cases) == expected


def relink_last_case(sample, task, new_antecedent):
    case = collect_cases([sample], task)[-1]
    decisions = {case.case_id: Decision(Action.RELINK, new_antecedent, "line 2")}
    return build_records(apply_decisions([case], decisions)[0])


@pytest.mark.parametrize(
    ("new_antecedent", "expected"),
    [
        ("Ann’s  aunt", ("Ann's aunt", 2)),
        ("aunt", ("Ann's aunt", 2)),
        ("eve", ("Eve", 2)),
        ("the nurse", ("the nurse", 3)),
        ("a cook", ("a cook", 2)),
    ],
)
def test_relink_finds_the_mention(make_marked_sample, new_antecedent, expected):
    sample = make_marked_sample(
        "[Ann's aunt]0 met [Eve]1 and a cook. Later [the nurse]1 left. [She]1 was tired."
    )
    [record] = relink_last_case(sample, Task.CHOICE, new_antecedent)
    assert (record["antecedent"], record["anaphor_ordinal"]) == expected


def test_relink_to_a_plural_drops_the_case(make_marked_sample):
    sample = make_marked_sample("The fans met [the team]0. [They]0 sang.")
    assert relink_last_case(sample, Task.NOTIONAL, "the fans") == []
    with pytest.raises(InputError, match="line 2: 'sang' does not precede"):
        relink_last_case(sample, Task.NOTIONAL, "sang")
