import pytest
from builders import annotate_marked_text, make_parsed_doc

from spacy_refchoice import set_chains
from spacy_refchoice.pipeline.doc_reader import read_document
from spacy_refchoice.prediction.governors import get_governor_class
from spacy_refchoice.prediction.instances import extract_instances


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[The government]0 said that [they]0 would act.", [(True, "collective")]),
        ("[The government]0 said that [it]0 would act.", [(False, None)]),
        ("[The bank]0 said: [we]0 are sorry.", [(True, "collective")]),
        ("[A number of students]0 lost [their]0 books.", [(True, "quantity")]),
        ("[Someone]0 hurt [themselves]0.", [(True, "epicene")]),
        ("Ask [a doctor]0 what [they]0 think.", [(True, "epicene")]),
        ("[Ann and Bob]0 lost [their]0 books.", []),
        ("[The police]0 lost [their]0 dog.", []),
        ("[The Beatles]0 lost [their]0 drummer.", []),
        ("[The students]0 lost [their]0 books.", []),
        ("[Ann]0, [you]0 are late.", []),
    ],
)
def test_pairs_and_their_types(nlp, marked, expected):
    assert [
        (a.notional, a.type) for a in annotate_marked_text(nlp, marked)._.ref_agreement
    ] == expected


def find_pairs(nlp, sentence, spans, confidence=1.0, entity_type="organization"):
    """Return the antecedents of a "They" after `sentence`, in a predicted chain with `spans`."""
    doc = make_parsed_doc(nlp.vocab, sentence, "They/PRP/2/nsubj won/VBD/0/ROOT")
    set_chains(doc, [[*(doc[start:end] for start, end in spans), doc[-2:-1]]])
    document, phrases = nlp.get_pipe("ref_choice").analyze_doc(doc)
    document.predicted = True
    document.mentions[-1].confidence = confidence
    document.mentions[0].entity_type = entity_type
    return [pair.antecedent.lemma for pair in extract_instances(document, phrases).agreement]


@pytest.mark.parametrize(
    ("subject", "expected"),
    [("Arsenal/NNP", ["arsenal"]), ("Players/NNS", []), ("It/PRP", ["team"])],
)
def test_a_predicted_pair_skips_a_predicate(nlp, subject, expected):
    sentence = f"{subject}/4/nsubj became/VBD/4/cop a/DT/4/det team/NN/0/ROOT"
    assert find_pairs(nlp, sentence, [(0, 1), (2, 4)]) == expected


@pytest.mark.parametrize(
    "phrase",
    [
        "The/DT/2/det clans/NN/0/ROOT",
        "Biden/NNP/0/ROOT and/CC/1/cc I/PRP/1/dep",
        "Those/DT/4/nsubj who/WP/3/nsubj choose/VBP/1/acl:relcl fear/NN/0/ROOT",
    ],
)
def test_a_misparsed_plural_makes_no_pair(nlp, phrase):
    assert find_pairs(nlp, phrase, [(0, len(phrase.split()))]) == []


@pytest.mark.parametrize(
    ("noun", "entity_type", "confidence", "expected"),
    [
        ("team", "organization", 0.45, ["team"]),
        ("team", "organization", 0.3, []),
        ("bag", "object", 0.45, []),
        ("bag", "object", 0.9, ["bag"]),
    ],
)
def test_a_predicted_plural_needs_confidence(nlp, noun, entity_type, confidence, expected):
    phrase = f"The/DT/2/det {noun}/NN/0/ROOT"
    assert find_pairs(nlp, phrase, [(0, 2)], confidence, entity_type) == expected


def test_no_factor_sees_the_pronouns_number(nlp):
    def get_factors(second):
        doc = make_parsed_doc(nlp.vocab, "The/DT/2/det team/NN/3/nsubj lost/VBD/0/ROOT", second)
        set_chains(doc, [[doc[0:2], doc[3:4]]])
        return nlp.get_pipe("ref_choice").extract_instances(doc).agreement[0].factors

    assert get_factors("It/PRP/2/nsubj needs/VBZ/0/ROOT") == get_factors(
        "They/PRP/2/nsubj need/VBP/0/ROOT"
    )


def test_a_team_is_likelier_to_take_they_than_a_table(nlp):
    team, table = (
        annotate_marked_text(nlp, f"I saw [the {noun}]0. [It]0 looked good.")
        ._.ref_agreement[0]
        .probability
        for noun in ("team", "table")
    )
    assert team > 5 * table


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The government have refused to act.", [("The government", "have", "collective")]),
        ("A number of students were late.", [("A number", "were", "quantity")]),
        ("The government has refused to act.", []),
        ("The cat and the dog are friends.", []),
        ("If the team were here, we would win.", []),
    ],
)
def test_plural_verbs_are_flagged_apart(nlp, text, expected):
    doc = nlp(text)
    assert [(v.subject.text, v.verb.text, v.type) for v in doc._.ref_verb_agreement] == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("said/VBD/0/ROOT", "say"),
        ("longs/VBZ/0/ROOT", "desire"),
        ("wanted/VBD/0/ROOT", "desire"),
        ("wished/VBD/0/ROOT to/TO/3/mark go/VB/1/xcomp", "desire"),
        ("thinks/VBZ/0/ROOT it/PRP/3/nsubj works/VBZ/1/ccomp", "conjecture"),
        ("decided/VBD/0/ROOT to/TO/3/mark go/VB/1/xcomp", "intend"),
        ("allowed/VBD/0/ROOT us/PRP/1/obj to/TO/4/mark go/VB/1/xcomp", "allow"),
        ("permitted/VBD/0/ROOT us/PRP/4/nsubj to/TO/4/aux go/VB/1/ccomp", "allow"),
        ("has/VBZ/0/ROOT money/NN/1/obj", "own"),
        ("has/VBZ/0/ROOT to/TO/3/mark go/VB/1/xcomp", "other"),
        ("got/VBD/0/ROOT money/NN/1/obj", "transfer"),
        ("got/VBD/0/ROOT angry/JJ/1/xcomp", "become"),
        ("gave/VBD/0/ROOT money/NN/1/obj", "transfer"),
        ("gave/VBD/0/ROOT up/RP/1/compound:prt", "remove"),
        ("teachers/NNS/0/ROOT", "noun:person"),
    ],
)
def test_governors_by_verbnet_class(nlp, sentence, expected):
    document = read_document(make_parsed_doc(nlp.vocab, sentence))
    assert get_governor_class(document.words, document.parse, 0) == expected
