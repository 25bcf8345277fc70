import json
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from builders import annotate_marked_text

from spacy_refchoice import check
from spacy_refchoice.editing.edits import apply_edits
from spacy_refchoice.editing.rules import RULES, RuleContext, run_rules
from spacy_refchoice.editing.rules.scorer import INTERCEPT
from spacy_refchoice.pipeline.annotator import _set_pronoun_error_probs
from spacy_refchoice.pipeline.doc_reader import read_document

NARRATION = "Rain fell on the town. The shops shut early. A bus went by.\n\n"
SPEECH = '"The river is rising. The road is gone. We cannot stay."\n\n'


def run_with_constant_scorer(nlp, marked, *, log_odds=-9, style=None, rival=None, **attributes):
    """Check given chains. `rival` and `attributes` set the predictions for the last pronoun."""
    weights = defaultdict(lambda: defaultdict(float, {INTERCEPT: log_odds}))
    context = RuleContext(annotate_marked_text(nlp, marked), weights, style=style, min_score=0.5)
    if rival:
        texts = [context.edit_context.get_phrase_text(phrase) for phrase in context.phrases]
        attributes |= {"confidence": 0.5, "rivals": ((texts.index(rival), 0.4),)}
    for name, value in attributes.items():
        setattr([*context.pronouns.values()][-1].mention, name, value)
    return run_rules(context, RULES)


def get_rules(findings):
    return [finding.rule for finding in findings]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Mr. Oki]0 lost [Mr. Oki's]0 hat.", "Mr. Oki lost his hat."),
        ("[Mr. Oki]0 blamed [Mr. Oki]1.", "Mr. Oki blamed himself."),
        ("[Mr. Oki]0 left without [Mr. Oki's]0 hat.", "Mr. Oki left without his hat."),
        ("[Farmers]0 sold [farmers']0 land.", "Farmers sold their land."),
        ("[The company]0 has cut [their]0 prices.", "The company has cut its prices."),
    ],
)
def test_safe_fixes(nlp, marked, expected):
    [finding] = run_with_constant_scorer(nlp, marked)
    assert apply_edits(annotate_marked_text(nlp, marked).text, finding.edits).text == expected


@pytest.mark.parametrize(
    ("marked", "style", "expected"),
    [
        ("[Sam]0 lost [Sam's]0 hat.", None, "repeated-name"),
        ("[Acme]0 sells [Acme's]0 maps. [Tom]1 is glad. We like [them]0.", None, "repeated-name"),
        ("[The company]0 says that [their]0 plan is what they need.", None, "number-switch"),
        ("The shop was shut. [He]0 went home.", None, "missing-antecedent"),
        ("[The firm]0 cut [its]0 prices. [They]0 are rivals now.", None, "number-switch"),
        ("[The firm]0 cut [its]0 pay. [They]0 lost. [Its]0 staff left.", None, "number-switch"),
        ("[The lamp]0 lost [its]0 shade, so we threw [them]0 out.", None, "number-switch"),
        ("[The firm]0 said that [they]0 lost money.", "american", "plural-collective"),
        ("[The tests]0 are slow because [it]0 runs on one core.", None, "number-mismatch"),
        (
            "The job copies the data and skips the tests. This causes errors.",
            None,
            "vague-demonstrative",
        ),
        ("We moved the logs and changed the keys, which broke the build.", None, "vague-which"),
    ],
)
def test_findings_without_a_safe_fix(nlp, marked, style, expected):
    [finding] = run_with_constant_scorer(nlp, marked, style=style)
    assert (finding.rule, finding.edits) == (expected, ())


@pytest.mark.parametrize(
    ("marked", "style"),
    [
        ("[Mr. Oki]0 blamed [Mrs. Oki]1.", None),
        ("[Acme]0 and [Apex]1 signed under [Acme's]0 terms.", None),
        ("[These bats]0 survive the heat. [It]0 is listed as rare.", None),
        ("[Tom]0 came in. [He]0 saw [Tom]0 at once.", None),
        ("[The baby]0 dropped [its]0 cup and lost [their]0 hat.", None),
        ("[The firm]0 cut [their]0 prices.", "british"),
        ("[A student]0 has lost [their]0 hat.", "american"),
        ("Before [she]0 left, [Ann]0 locked the door.", None),
        ('"[He]0 went home," said [Ann]1.', None),
        ("The job skips the tests. This causes errors.", None),
        ("We opened the box and took the keys, which were rusty.", None),
    ],
)
def test_acceptable_text_has_no_findings(nlp, marked, style):
    assert run_with_constant_scorer(nlp, marked, style=style) == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Each node]0 picks a port whenever [they]0 restart.", ["number-mismatch"]),
        ("[Each user]0 picks a port whenever [they]0 restart.", []),
        ("We saw [two flaws]1. [The program]0 is small, so [they]0 do no harm.", []),
        ("[Each node]0 picks [two ports]1 whenever [they]0 restart.", []),
    ],
)
def test_plural_pronoun_for_one_thing(nlp, marked, expected):
    findings = run_with_constant_scorer(nlp, marked, number_switch_probability=0.9)
    assert get_rules(findings) == expected


def test_two_close_antecedents_are_named(nlp):
    marked = "[Anna]0 told [Maria]1 that [she]0 had won."
    [finding] = run_with_constant_scorer(nlp, marked, rival="Maria")
    assert finding.message == '"she" could mean "Anna" or "Maria"'


def test_rival_of_another_number_is_not_named(nlp):
    marked = "[The client]0 sends [the requests]1, and [it]0 logs the headers."
    [finding] = run_with_constant_scorer(nlp, marked, log_odds=9, rival="the requests")
    assert (finding.rule, finding.message) == ("vague-pronoun", '"it" has no clear antecedent')


@pytest.mark.parametrize(
    ("marked", "rival"),
    [
        ("[The clerks]0 were [old rivals]1, and [they]0 argued.", "old rivals"),
        ("[The clerks]0 asked [how many forms]1 came, and [they]0 left.", "how many forms"),
        ("[The tool]0 checks [the following]1, and [it]0 stops.", "the following"),
        ("[Bit operators]1\n\n[The flags]0 are set, and [they]0 stay.", "Bit operators"),
        ("[The cats]0 ran, and [the dogs]1 chased [them]0.", "the dogs"),
    ],
)
def test_impossible_referents_are_not_named(nlp, marked, rival):
    [finding] = run_with_constant_scorer(nlp, marked, log_odds=9, rival=rival)
    assert finding.rule == "vague-pronoun"
    assert rival not in finding.message


@pytest.mark.parametrize(("column_count", "expected"), [(3, 0), (4, 0.25)])
def test_only_encoders_trained_on_demonstratives_rate_them(nlp, column_count, expected):
    document = read_document(annotate_marked_text(nlp, "[This]0 helps [them]1."))
    document.mentions[0].unclear_probability = 0
    output = SimpleNamespace(pronoun_error_probs=np.full((4, column_count), 0.25))
    _set_pronoun_error_probs(document, output)
    assert [mention.unclear_probability for mention in document.mentions] == [expected, 0.25]


@pytest.mark.parametrize(
    ("between", "expected"), [(NARRATION, "distant-pronoun"), (SPEECH, "vague-pronoun")]
)
def test_only_narration_counts_as_distance(nlp, between, expected):
    marked = f"[Hugo]0 stood at the gate.\n\n{between}[He]0 turned back."
    assert get_rules(run_with_constant_scorer(nlp, marked, log_odds=9)) == [expected]


@pytest.mark.parametrize(
    "marked",
    [
        "You must keep at [it]0.",
        "How [it]0 works\n\nThe server starts.",
        "[It]0 is recommended to restart.",
        "That is why we left, and you can do this too.",
    ],
)
def test_idioms_and_headings_are_never_scored(nlp, marked):
    assert run_with_constant_scorer(nlp, marked, log_odds=9) == []


def test_min_score_filters_findings(nlp):
    doc = annotate_marked_text(nlp, "[Ann]0 has [a cat]1. [She]0 feeds [it]1. This takes time.")
    findings = check(doc, min_score=0)
    assert [doc.text[f.start : f.end] for f in findings] == ["She", "it", "This"]
    best = max(findings, key=lambda finding: finding.score)
    assert check(doc, min_score=best.score) == [best]
    with pytest.raises(ValueError, match="min_score"):
        check(doc, min_score=50)


def test_markdown_positions_and_exit_codes(refchoice):
    finding = "Ruben painted Ruben's fence."
    Path("a.md").write_text(
        f"---\ntitle: {finding}\n---\n```\n{finding}\n```\nSee `{finding}` and [{finding}](x.html).\n"
    )
    assert refchoice("check", "a.md").stdout == ""
    Path("b.md").write_text("# Title\r\n\r\n- **Mr. Oki** lost Mr. Oki's hat.\r\n", newline="")
    assert refchoice("check", "b.md", code=1).stdout.startswith("b.md:3:20: repeated-name: ")
    assert (
        json.loads(refchoice("check", "b.md", "--json", code=1).stdout)["edits"][0]["new"] == "his"
    )
    refchoice("check", "b.md", "--ignore", "repeated-name")
    refchoice("check", "b.md", "--select", "spelling", code=2)
