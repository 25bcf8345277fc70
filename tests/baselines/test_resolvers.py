"""Textbook examples. Each case gives the expected referent of the text's last pronoun."""

from functools import cache

import pytest
import spacy
from builders import annotate_marked_text

from spacy_refchoice.cli.pipeline_loader import Settings

PRONOUN_METHODS = ("hobbs", "centering", "lappin-leass")
EXAMPLES = [
    ("Robin has a new car. It is red.", "a new car", PRONOUN_METHODS),
    ("Robin has three cars. They are all red.", "three cars", PRONOUN_METHODS),
    ("John likes himself.", "John", (*PRONOUN_METHODS, "mention-pair", "clustering")),
    ("John likes him.", None, (*PRONOUN_METHODS, "mention-pair", "clustering")),
    ("John thinks Mary likes him.", "John", (*PRONOUN_METHODS, "mention-pair", "clustering")),
    (
        "Bill went to the pub with John. He bought the first round.",
        "Bill",
        (*PRONOUN_METHODS, "mention-pair"),
    ),
    ("Bill went to the pub with John. He bought the first round.", "John", ("nearest",)),
    ("Lyn's mother is a gardener. Craige likes her.", "Lyn's mother", ("hobbs",)),
    ("John criticized Bill after he broke a promise.", "Bill", ("lappin-leass",)),
    ("John telephoned Bill after he broke a promise.", "John", ("lappin-leass",)),
    (
        "John needed web access for his new job. He decided he wanted something classy."
        " Bill went to the store with him. He bought a tablet.",
        "John",
        ("centering", "lappin-leass"),
    ),
]


@cache
def make_pipeline(resolver):
    nlp = spacy.blank("en")
    nlp.add_pipe("ref_coref", config=Settings(resolver=resolver).build_component_config())
    return nlp


@pytest.mark.parametrize(
    ("resolver", "text", "referent"),
    [
        (resolver, text, referent)
        for text, referent, resolvers in EXAMPLES
        for resolver in resolvers
    ],
)
def test_pronoun_resolution(resolver, text, referent):
    pronoun = [m for m in make_pipeline(resolver)(text)._.ref_mentions if m.kind == "pronoun"][-1]
    chain = pronoun.span._.ref_chain
    assert (chain[0].text if chain else None) == referent
    assert bool(pronoun.reason) == bool(referent)


@pytest.mark.parametrize(
    ("resolver", "text", "expected"),
    [
        (
            "mention-pair",
            "Victoria Chen opened the meeting. Dr. Chen is new.",
            ["Victoria Chen", "Dr. Chen"],
        ),
        (
            "mention-pair",
            "Megabuck PLC announces its 3rd quarter results today. The company is expected to grow.",
            ["Megabuck PLC", "its", "The company"],
        ),
        (
            "clustering",
            "There are fairies in my garden. The fairies are having a ball.",
            ["fairies", "The fairies"],
        ),
    ],
)
def test_noun_phrase_resolution(resolver, text, expected):
    assert expected in [
        [span.text for span in chain] for chain in make_pipeline(resolver)(text)._.ref_chains
    ]


def test_propositional_predicate_excludes_concrete_antecedents():
    doc = make_pipeline("mention-pair")("The highway has a bridge. It is true.")
    linked = {span.text for chain in doc._.ref_chains for span in chain}
    assert linked.isdisjoint({"The highway", "a bridge"})


def test_centers(nlp):
    doc = annotate_marked_text(
        nlp,
        "[Ann]0 drives [a van]1. [She]0 drives fast. [She]0 brakes late. [Eve]2 races [her]0. [Eve]2 wins.",
    )
    assert [(c.backward and c.backward.text, c.transition) for c in doc._.ref_centers] == [
        (None, "null"),
        ("She", "establishment"),
        ("She", "continue"),
        ("her", "retain"),
        ("Eve", "smooth-shift"),
    ]
    assert [span.text for span in doc._.ref_centers[3].forward] == ["Eve", "her"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "John hid the keys because he was drunk.",
            [("John", None, "ROOT"), ("because", 0, "causal-cause")],
        ),
        (
            "Because of the low pressure, water would boil.",
            [("Because", 1, "causal-cause"), ("water", None, "ROOT")],
        ),
        (
            "With its distant orbit, Mars is cold.",
            [("With", 1, "context-circumstance"), ("Mars", None, "ROOT")],
        ),
        ("We can see Mars with a telescope.", [("We", None, "ROOT")]),
        (
            "Mars is cold. Yet it has seasons.",
            [("Mars", None, "ROOT"), ("Yet", 0, "adversative-contrast")],
        ),
    ],
)
def test_cue_phrases(text, expected):
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "ref_discourse", config={"discourse": {"@misc": "refchoice.CuePhraseDiscourse.v1"}}
    )
    assert [
        (unit.span[0].text, unit.head, unit.relation) for unit in nlp(text)._.ref_units
    ] == expected
