import re

import pytest
from builders import annotate_marked_text, make_parsed_doc

from spacy_refchoice import set_chains
from spacy_refchoice.document import Discourse
from spacy_refchoice.formats.terminal import render_terminal
from spacy_refchoice.linguistics.rhetorical_distance import RhetoricalDistances
from spacy_refchoice.prediction.instances import extract_instances
from spacy_refchoice.prediction.optional_factors import OPTIONAL_FACTORS

UD = "Ann/NNP/4/nsubj is/VBZ/4/cop a/DT/4/det friend/NN/0/ROOT of/IN/6/case Bob/NNP/4/nmod"
CLEARNLP = "Ann/NNP/2/nsubj is/VBZ/0/ROOT a/DT/4/det friend/NN/2/attr of/IN/4/prep Bob/NNP/5/pobj"


def get_factors(nlp, sentences, *chains):
    """The factors of each anaphor, with chains given as token ranges."""
    doc = make_parsed_doc(nlp.vocab, *sentences)
    set_chains(doc, [[doc[start:end] for start, end in chain] for chain in chains])
    return [
        instance.factors for instance in nlp.get_pipe("ref_choice").extract_instances(doc).choices
    ]


def test_paper_factors(nlp):
    sentences = [
        "Mrs./NNP/2/compound Hale/NNP/3/nsubj sold/VBD/0/ROOT a/DT/5/det boat/NN/3/obj ././3/punct",
        "Rain/NN/2/nsubj fell/VBD/0/ROOT ././2/punct",
        "Tom/NNP/2/nsubj wrote/VBD/0/ROOT to/IN/4/case her/PRP/2/obl ././2/punct",
    ]
    [row] = get_factors(nlp, sentences, [(0, 2), (12, 13)])
    expected = {
        "referent_animacy": "animate",
        "referent_gender": "feminine",
        "referent_person": "3",
        "referent_number": "singular",
        "referent_protagonism_max": 1.0,
        "referent_protagonism_all": 2 / 5,
        "anaphor_ordinal": 2,
        "anaphor_phrase_type": "prepositional",
        "anaphor_role": "oblique",
        "antecedent_phrase_type": "noun",
        "antecedent_role": "subject",
        "antecedent_form": "last_name",
        "antecedent_length": 2,
        "distance_words": 10,
        "distance_markables": 4,
        "distance_full_np": 1,
        "distance_units": 2,
        "distance_sentences": 2,
        "distance_paragraphs": 0,
        "previous_verb_class": "transfer",
    }
    assert {name: row[name] for name in expected} == expected


def test_both_parse_schemes_give_the_same_factors(nlp):
    chains = [(0, 1), (2, 6)], [(5, 6), (11, 12)]
    ud, clear = (get_factors(nlp, [sentence] * 2, *chains) for sentence in (UD, CLEARNLP))
    assert ud == clear
    assert (ud[0]["pair_binding"], ud[1]["anaphor_role"]) == ("equated", "of_genitive")


@pytest.mark.parametrize(
    ("sentence", "form"),
    [
        ("Ann/NNP/2/nsubj came/VBD/0/ROOT and/CC/4/cc sat/VBD/2/conj", "zero"),
        ("Ann/NNP/2/nsubj wanted/VBD/0/ROOT to/TO/4/mark sit/VB/2/xcomp", "zero"),
        ("Ann/NNP/2/nsubj left/VBD/0/ROOT without/IN/4/mark paying/VBG/2/advcl", "zero"),
        ("Ann/NNP/0/ROOT who/WP/3/nsubj sat/VBD/1/acl:relcl down/RP/3/compound:prt", "relative"),
        ("Ann/NNP/2/nsubj told/VBD/0/ROOT Bob/NNP/2/obj go/VB/2/xcomp", "first_name"),
    ],
)
def test_zeros_and_relative_pronouns_are_antecedents(nlp, sentence, form):
    [row] = get_factors(nlp, [sentence, "She/PRP/2/nsubj slept/VBD/0/ROOT"], [(0, 1), (4, 5)])
    assert row["antecedent_form"] == form


def test_rhetorical_distance_in_the_papers_figure():
    # Units 2 and 6 are directly connected, though three others lie between them.
    distances = RhetoricalDistances(Discourse(list(range(6)), [1, 1, 1, 2, 3, 1], [""] * 6))
    write_off, company = 0, 1
    distances.add_mention(write_off, 1)
    distances.add_mention(company, 4)
    assert distances.get_distance(company, 5) == 4
    distances.add_mention(company, 1)
    assert distances.get_distance(write_off, 5) == distances.get_distance(company, 5) == 1
    assert distances.get_distance(company, 4) == 0


def test_factors_ignore_the_anaphor_words(nlp):
    first = "Mrs./NNP/2/compound Hale/NNP/3/nsubj left/VBD/0/ROOT"
    rows = [
        get_factors(
            nlp, [first, f"{words} waves/VBZ/0/ROOT"], [(0, 2), (3, 3 + len(words.split()))]
        )[0]
        for words in ("She/PRP/2/nsubj", "Hale/NNP/2/nsubj", "The/DT/2/det widow/NN/3/nsubj")
    ]
    for row in rows:
        # The first counts the whole text, and the second is the encoder's prediction for other words.
        del row["text_sentence_length"], row["previous_relation"]
    assert rows[0] == rows[1] == rows[2]


@pytest.mark.parametrize("marked", ["[Ann]0 lost [Ann's]0 hat.", "[The firm]0 ruined [the firm]0."])
def test_bound_slot_predicts_pronoun(nlp, marked):
    [choice] = annotate_marked_text(nlp, marked)._.ref_choices
    assert choice.observed != "pronoun"
    assert choice.predicted == choice.filtered == "pronoun"


@pytest.mark.parametrize(
    ("sentence", "bounds", "expected"),
    [
        ("Ann/NNP/4/nsubj is/VBZ/4/cop a/DT/4/det pilot/NN/0/ROOT", (2, 4), False),
        ("Ann/NNP/0/ROOT ,/,/4/punct our/PRP$/4/nmod:poss pilot/NN/1/appos", (2, 4), False),
        ("Oslo/NNP/2/nsubj pays/VBZ/0/ROOT Oslo/NNP/4/compound firms/NNS/2/obj", (2, 3), False),
        ("Oslo/NNP/2/nsubj pays/VBZ/0/ROOT its/PRP$/4/nmod:poss firms/NNS/2/obj", (2, 3), True),
    ],
)
def test_has_choice(nlp, sentence, bounds, expected):
    doc = make_parsed_doc(nlp.vocab, sentence)
    set_chains(doc, [[doc[:1], doc[slice(*bounds)]]])
    doc._.ref_fields = {"id": "example"}
    [choice] = nlp(doc)._.ref_choices
    assert choice.has_choice is expected
    assert (b"predicted" in render_terminal(doc, 0)) is expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Ann/NNP/2/nsubj hurt/VBD/0/ROOT herself/PRP/2/obj",
        "Ann/NNP/2/nsubj tried/VBD/0/ROOT to/TO/4/mark hurt/VB/2/xcomp Ann/NNP/4/obj",
    ],
)
def test_reflexive_slot_is_certain(nlp, sentence):
    doc = make_parsed_doc(nlp.vocab, sentence)
    set_chains(doc, [[doc[:1], doc[-1:]]])
    assert nlp(doc)._.ref_choices[0].probs["pronoun"] >= 0.99


def test_possessive_marker_outside_span_is_skipped(nlp):
    sentences = "Ann/NNP/2/nsubj left/VBD/0/ROOT", "Ann/NNP/3/nmod:poss 's/POS/1/case cat/NN/0/ROOT"
    [without], [with_marker] = (get_factors(nlp, sentences, [(0, 1), (2, end)]) for end in (3, 4))
    assert without == with_marker


def test_optional_factors_are_listed(nlp):
    doc = annotate_marked_text(nlp, "[The team]0 lost [their]0 way.")
    document, phrases = nlp.get_pipe("ref_choice").analyze_doc(doc)
    [required], [complete] = (
        extract_instances(document, phrases, with_optional_factors=flag).choices
        for flag in (False, True)
    )
    assert required.factors.items() <= complete.factors.items()
    assert complete.factors.keys() - required.factors.keys() == OPTIONAL_FACTORS


def test_conflict_filter_reports_competitor(nlp):
    [choice] = annotate_marked_text(
        nlp, "[Ann]0 arrived. [Mary]1 was cooking. [She]0 sat down."
    )._.ref_choices
    assert choice.competitor.text == "Mary"
    assert choice.filtered != "pronoun"


def test_every_factor_is_documented(nlp, root):
    instances = nlp.get_pipe("ref_choice").extract_instances(
        annotate_marked_text(nlp, "[The team]0 lost [their]0 way.")
    )
    documented = set(re.findall(r"`(\w+)`", (root / "docs" / "factors.md").read_text()))
    assert {*instances.choices[0].factors, *instances.agreement[0].factors} <= documented
