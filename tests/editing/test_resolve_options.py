import json
from pathlib import Path

import pytest
import spacy
from builders import annotate_marked_text, parse_marked_text

from spacy_refchoice import markdown_doc, naturalize, resolve, set_chains
from spacy_refchoice.editing.anaphors import ResolveOptions
from spacy_refchoice.editing.edits import Edit, EditContext, apply_edits
from spacy_refchoice.editing.resolve import apply_substitutions
from spacy_refchoice.editing.substitutions import find_substitutions


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Brightwell]0 makes pumps. [The company]0 employs us.", "pumps. Brightwell employs us."),
        ("[Brightwell]0 makes pumps. We like [the firm's]0 logo.", "We like Brightwell's logo."),
        ("I read [Emma]0 twice. [This book]0 is long.", "twice. Emma is long."),
        ("[Ada Obi]0 is [a singer]0. We met [the singer]0.", "We met Ada Obi."),
        ("[Ada Obi]0 is here. We met [the singer]0.", None),
        ("[Brightwell]0 makes pumps. [The bankrupt company]0 closed.", None),
        ("[Brightwell]0 makes pumps. [The company that we like]0 closed.", None),
        ("[A firm]0 makes pumps. [The company]0 closed.", None),
        ("[Brightwell]0 makes pumps. [The company]0 is called [Brightwell]0.", None),
        ("[Brightwell]0 makes pumps. That is [the company]0.", None),
    ],
)
def test_descriptions(nlp, marked, expected):
    doc = annotate_marked_text(nlp, marked)
    assert resolve(doc, descriptions=True).text.endswith(expected or doc.text)
    assert resolve(doc).edits == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Our designer]0 is [Keiko]0. [She]0 starts today.", "Keiko starts today."),
        ("I saw [a woman]0. [She]0 was [Keiko]0.", "The woman was Keiko."),
        ("[Oslo]0 is cold. [It]0 is called [Oslo]0.", None),
        ("[Elephants]0 lived here. [They]0 ate grass.", "Elephants ate grass."),
        ("He studied [elephants]0. [They]0 live in herds.", "Elephants live in herds."),
        ("He bought [apples]0. [They]0 were sour.", "The apples were sour."),
        ("If [clinics]0 apply, [they]0 get a grant.", "those clinics get a grant."),
        ("[Dogs]0 bark because [they]0 are alert.", "because dogs are alert."),
        ("[Developers]0 say that [they]0 are busy.", None),
        ("[Dogs]0 are loyal. [They]0 love [their]0 owners.", "Dogs love their owners."),
        ("[The plan]0 failed. [It]0 seems that we were late.", None),
        ("[The plan]0 failed. This makes [it]0 hard to go on.", None),
        ("[The plan]0 failed. We are slow when [it]0 comes to money.", None),
        ("Call [the `pop()` method]0 now. [It]0 is fast.", "The `pop()` method is fast."),
    ],
)
def test_pronoun_replacement(nlp, marked, expected):
    doc = annotate_marked_text(nlp, marked)
    assert resolve(doc).text.endswith(expected or doc.text)


def test_inline_code_is_copied_in_markdown(nlp):
    text, chains = parse_marked_text("Call [the `pop()` method]0 now. [It]0 is fast.")
    doc = markdown_doc(nlp, text)
    set_chains(doc, chains)
    assert resolve(nlp(doc)).text.endswith("now. The `pop()` method is fast.")


def test_group_becomes_its_members(nlp):
    marked = "[Ines]0 met [Pavel]1 in Porto. [They]2 own a cafe, and [their]2 tea is good."
    context = EditContext(annotate_marked_text(nlp, marked))
    context.document.groups = {2: [1, 0]}
    result = apply_substitutions(context.text, find_substitutions(context, ResolveOptions()))
    assert result.text.endswith("Ines and Pavel own a cafe, and Ines and Pavel's tea is good.")


def test_speakers(nlp):
    text, chains = parse_marked_text(
        "[I]0'm late and [I]0 need [my]0 key.\n\n[You]0 have it. Thank [you]0. [I]1 hurt [myself]1."
    )
    doc = nlp.make_doc(text)
    set_chains(doc, chains)
    middle = text.index("You")
    doc._.ref_speakers = [(0, middle, "Ann"), (middle, len(text), "Bob")]
    doc = nlp(doc)
    expected = "Ann is late and Ann needs Ann's key.\n\nAnn has it. Thank you. I hurt myself."
    assert resolve(doc, speakers=True).text == expected
    assert resolve(doc, speakers=True, once_per="paragraph").text == expected
    assert resolve(doc).edits == []


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('[Ann]0 fell. Bob said, "[She]0 lost [her]0 hat."', '"[Ann] lost [Ann\'s] hat."'),
        ('[Ann]0 fell. Bob said, "[She]0\'s hurt."', '"[Ann is] hurt."'),
        ('[The jury]0 met. Bob said, "[They]0 want tea."', '"[The jury wants] tea."'),
        ('[Ann]0 said, "[I]0 am hurt."', '"[Ann is] hurt."'),
    ],
)
def test_quotations_get_brackets(nlp, marked, expected):
    doc = annotate_marked_text(nlp, marked)
    assert resolve(doc, quotations=True, speakers=True).text.endswith(expected)


def test_brackets_create_no_markdown_link(nlp):
    doc = markdown_doc(nlp, 'Ann fell. Bob said, "She is hurt."\n\n[ann]: ann.html\n')
    set_chains(doc, [[(0, 3), (21, 24)]])
    assert resolve(nlp(doc), quotations=True).edits == []


def test_edits_have_chain_and_confidence(nlp):
    doc = nlp("Maria Lopez chairs the board. She is late.")
    [edit] = resolve(doc, min_confidence=0).edits
    assert doc._.ref_chains[edit.chain][0].text == "Maria Lopez"
    assert 0.5 < edit.confidence < 1
    assert resolve(doc, min_confidence=edit.confidence).edits == [edit]
    assert resolve(doc, min_confidence=edit.confidence + 0.001).edits == []
    with pytest.raises(ValueError, match="min_confidence"):
        resolve(doc, min_confidence=70)


@pytest.mark.parametrize(
    ("original", "rewritten"),
    [
        ((0, 2), (0, 2)),
        ((3, 5), (3, 8)),
        ((5, 6), (8, 9)),
        ((6, 12), (9, 11)),
        ((12, 13), (11, 12)),
    ],
)
def test_offsets_map_in_both_directions(original, rewritten):
    result = apply_edits("So it caught.", [Edit(3, 5, "it", "a cat"), Edit(6, 12, "caught", "is")])
    assert result.map_to_rewritten(*original) == rewritten
    assert result.map_to_original(*rewritten) == original
    assert result.map_to_original(5, 7) == (3, 5)


def test_resolve_accepts_a_doc_from_ref_coref():
    nlp = spacy.blank("en")
    with pytest.raises(ValueError, match="ref_coref"):
        resolve(nlp("Ann left."))
    nlp.add_pipe("ref_coref")
    doc = annotate_marked_text(nlp, "[Ann]0 left. [She]0 ran.")
    assert doc._.ref_resolved == resolve(doc).text == "Ann left. Ann ran."


def test_naturalize_encodes_only_the_sentences_near_edits(nlp, monkeypatch):
    filler = "Rain fell all day. " * 50
    doc = annotate_marked_text(nlp, f"{filler}[The lamp]0 fell, and [the lamp]0 broke. {filler}")
    annotator, word_counts = nlp.get_pipe("ref_choice").annotator, []
    annotate = annotator.annotate

    def count_words(document):
        word_counts.append(len(document.words))
        return annotate(document)

    monkeypatch.setattr(annotator, "annotate", count_words)
    assert [edit.new for edit in naturalize(doc, nlp=nlp).edits] == ["it"]
    assert word_counts == [13]


def test_rewrite_directory(refchoice):
    Path("in/sub").mkdir(parents=True)
    Path("in/a.txt").write_text("Ruben painted his fence.\n")
    Path("in/sub/b.md").write_text("Rain fell.\n")
    for _ in range(2):
        refchoice("rewrite", "in", "--mode", "resolve", "--output", "in/out")
    assert sorted(map(str, Path("in/out").rglob("*.*"))) == ["in/out/a.txt", "in/out/sub/b.md"]
    assert Path("in/out/a.txt").read_text() == "Ruben painted Ruben's fence.\n"
    assert refchoice("rewrite", "in", "--mode", "resolve", "--diff").stdout == (
        "--- a/in/a.txt\n+++ b/in/a.txt\n@@ -1 +1 @@\n"
        "-Ruben painted his fence.\n+Ruben painted Ruben's fence.\n"
    )
    lines = refchoice("rewrite", "in", "--mode", "resolve", "--json").stdout.splitlines()
    assert [len(json.loads(line)["edits"]) for line in lines] == [1, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in --mode resolve", "--output"),
        ("in --mode resolve -o in", "also an input"),
        ("in --mode resolve --diff --json", "--diff"),
        ("in/a.txt --mode natural --descriptions", "--mode resolve"),
    ],
)
def test_rewrite_rejects_invalid_options(refchoice, arguments, message):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Ruben painted his fence.\n")
    assert message in refchoice("rewrite", *arguments.split(), code=2).stderr
    assert Path("in/a.txt").read_text() == "Ruben painted his fence.\n"


def test_they_is_not_linked_to_one_of_two_people(nlp):
    assert nlp("Omar phoned Lena. They agreed to meet.")._.ref_chains == []
