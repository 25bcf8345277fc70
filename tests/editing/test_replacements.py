"""A replacement is one well-formed noun phrase with the same meaning, or there is no edit."""

import pytest
from builders import annotate_marked_text

from spacy_refchoice import markdown_doc, naturalize, resolve, restructuredtext_doc, set_chains
from spacy_refchoice.document import Mention
from spacy_refchoice.editing.edits import Edit, EditContext
from spacy_refchoice.editing.noun_phrases import clean_phrase_text
from spacy_refchoice.editing.verification import select_verified_edits
from spacy_refchoice.linguistics.phrases import read_phrase


def annotate_chain(nlp, doc, antecedent, anaphor):
    start, anaphor_start = doc.text.index(antecedent), doc.text.rindex(anaphor)
    spans = [(start, start + len(antecedent)), (anaphor_start, anaphor_start + len(anaphor))]
    set_chains(doc, [spans])
    return nlp(doc)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Maria Lopez\nMaria Lopez]0 chairs the board. [She]0 is late.", "Maria Lopez is late."),
        ("[Maria\nLopez]0 left. [She]0 is late.", "Maria Lopez is late."),
        ("[The com-\nmittee]0 met. [It]0 agreed.", "met. The committee agreed."),
        ("[THE COMMITTEE]0 MET. [THEY]0 DON’T AGREE.", "MET. THE COMMITTEE DOESN’T AGREE."),
        ("[A DOG]0 BARKED. [ITS]0 OWNER LEFT.", "THE DOG'S OWNER LEFT."),
        ("[does aspirin]0 thin blood and is [it]0 safe", "and is aspirin safe"),
        (
            "Follow [that club's]0 dress code, if [they]0 have one, or wear a suit.",
            "if that club has one, or wear a suit.",
        ),
        ("[The jury]0 met. [They]0 don't eat or drink.", "The jury doesn't eat or drink."),
        ("[The file]0 is here, and [it]0 's empty.", "and the file is empty."),
        ("[Acme Inc.]0 grew. We bought [it]0.", "We bought Acme Inc."),
        ("He wrote [twenty chapters]0. I read [them]0.", "I read the twenty chapters."),
        ("[Reporter Ann Roe]0 called. We like [her]0 work.", "We like Ann Roe's work."),
        ("This [draft plan]0 is short. [It]0 has two parts.", "This draft plan has two parts."),
        ("[Ann and Eve, both from Oslo]0, won. [They]0 left.", "won. Ann and Eve left."),
        ("[The app]0 is live. [It]0's being used.", "The app is being used."),
        ("I saw [code that uses threads]0. Rust compiles [it]0.", "Rust compiles the code."),
        ("Once [man]0 had fire, [he]0 cooked.", "fire, man cooked."),
        ("[A group of librarians]0 met. [They]0 agreed.", "The group of librarians agreed."),
        ("I like [dogs]0. [They]0 are loyal.", "Dogs are loyal."),
        ("[Ulm – Biberach]0 is a district. [It]0 is large.", "Ulm – Biberach is large."),
        ("Suddenly [viewer]0 gets a call. [He]0 stands up.", "The viewer stands up."),
        ("We met [the Duke of York]0. [His]0 car broke.", "The Duke of York's car broke."),
        ("If you see [Ann]0, [she]0 will wave.", "Ann will wave."),
        ("We create [values]0 and send [them]0.", "and send those values."),
        ("[Our friends from Oslo]0 came. [Their]0 car broke.", "Our friends' car broke."),
    ],
)
def test_replacement_is_well_formed(nlp, marked, expected):
    assert resolve(annotate_marked_text(nlp, marked)).text.endswith(expected)


@pytest.mark.parametrize(
    "marked",
    [
        "[Different clinics]0 keep [their]0 own records.",
        "[Developers]0 must create [their]0 own keys.",
        "We thank [all contributing museums]0 and [their]0 curators.",
        "Half of [the guests]0 said that [they]0 would return.",
        "[Some Danes]0 came. [They]0 left early.",
        "[The twins]0 can cook on [their]0 own.",
        "If [something]0 is outdated, archive [it]0.",
        "We saw [the only planet that has life]0. [It]0 was blue.",
        "It is a type [whose values]0 are small. [They]0 fit in a byte.",
        "We teach [girls]0. Some of [them]0 are from Somalia.",
        "There are [a vast number of people]0. We thank [them]0.",
        "We tried [decimal]0.Decimal, but [it]0 was slow.",
        "[Marketing]0: Hello.\nMarketing: Okay, [it]0 is a slide.",
        "He served as [Lord Provost]0. [He]0 died in 1830.",
        "I had [too many pets]0. I disliked [them]0.",
        "[The the remote]0 broke. [It]0 was old.",
        "[This sta uh this base]0 is stable. [It]0 is red.",
        "[The zor-\nblat]0 fell. [It]0 broke.",
        "[The rest of the team]0 left. [Its]0 bus was late.",
        "Ann met Eve, and [the latter]0 left. Bob saw [her]0.",
        '"[My dog]0 is ill," Ann said. Bob fed [it]0.',
        "[The writer]0 signs, and [he]0 or she pays.",
        "[The writer]0 signs, and [he]0/she pays.",
        "We asked [the office]0 ([ITS]0) for help.",
        "[The band]0 played. [They]0 are all musicians.",
        "[Ulm]0 – Biberach is a district. [It]0 is large.",
        "[The film]0 is old. We saw Some Like [It]0 Hot today.",
        "[The film]0 is old. We saw [It]0 Happened One Night.",
        "And [the switch]0, [it]0 is a necessity.",
        "[The remote]0 will uh automatically [it]0 will switch.",
        "[The lid]0 is red. So [it]0's [it]0's a problem.",
        "We need [a button]1. Then [button]0 lights up. [It]0 is red.",
        "We reviewed [decorators]0 and recommended [their]0 inclusion.",
        "One limit of [vectors]0 is that [they]0 store one type.",
        "[Pa’d]0 like to go, but [he]0 is ill.",
        "[The man beside him]0 spoke. [He]0 was old.",
        "We saw [the following output]0. [It]0 is short.",
        "Press [just that button]0. [It]0 is red.",
        "We met [Ann Baker of Kenya]0. [Her]0 car broke.",
        "[A certain rich man]0 fell ill. [He]0 wrote a will.",
        "We met [Ann Roe in Peru]0. [Her]0 car broke.",
        "We thanked [former Prime Minister]0. [He]0 left.",
    ],
)
def test_pronoun_stays_without_a_safe_replacement(nlp, marked):
    assert resolve(annotate_marked_text(nlp, marked)).edits == []


@pytest.mark.parametrize("antecedent", ["Maria Lopez[1", "Maria Lopez[1]", "Maria Lopez[^a]"])
def test_citation_mark_is_not_copied(nlp, antecedent):
    text = antecedent.removesuffix("]") + "] chairs the board. She is late."
    doc = annotate_chain(nlp, nlp.make_doc(text), antecedent, "She")
    assert resolve(doc).text == text.replace("She", "Maria Lopez")


@pytest.mark.parametrize(("text", "expected"), [("4H.", "4H"), ("Acme Inc.", "Acme Inc.")])
def test_sentence_period_is_removed_from_a_name(text, expected):
    assert clean_phrase_text(text) == expected


def test_word_fragment_is_not_copied(nlp):
    doc = annotate_marked_text(nlp, "Uh [the remote control shou]0 should work, so [it]0 is good.")
    assert resolve(doc).text.count("shou ") == 1


def test_naturalize_does_not_remove_half_a_citation_mark(nlp):
    doc = nlp.make_doc("Mr. Oki[1] came in. Mr. Oki[1] sat down.")
    set_chains(doc, [[(0, 9), (20, 29)]])
    assert naturalize(nlp(doc)).edits == []


@pytest.mark.parametrize(
    ("make_doc", "source", "antecedent", "pronoun"),
    [
        (markdown_doc, "The jury met. They [want](a.html) tea.", "The jury", "They"),
        (restructuredtext_doc, "We met A. Smith.\n\nHe left.", "A. Smith", "He"),
    ],
)
def test_no_edit_changes_or_creates_markup(nlp, make_doc, source, antecedent, pronoun):
    assert resolve(annotate_chain(nlp, make_doc(nlp, source), antecedent, pronoun)).edits == []


def test_naturalize_keeps_a_possessor_that_the_subject_would_capture(nlp):
    marked = "[The agency]0 issued two rules. [The judge]1 blocked [the agency's]0 first rule."
    assert naturalize(annotate_marked_text(nlp, marked)).edits == []


class FixedLinkAnnotator:
    """Links the last "it" of a text to the first word `antecedent`."""

    def __init__(self, nlp, antecedent):
        self.annotator, self.antecedent = nlp.get_pipe("ref_choice").annotator, antecedent

    def annotate(self, document):
        self.annotator.annotate(document)
        words = document.words
        indices = [words.lower.index(word) for word in (self.antecedent, "it") if word]
        mentions = [Mention(i, i + 1, *words.get_char_offsets(i, i + 1), chain=0) for i in indices]
        return [read_phrase(words, document.parse, mention) for mention in mentions]


@pytest.mark.parametrize(
    ("antecedent", "supplied_chains", "is_accepted"),
    [
        ("lamp", [], True),
        ("vase", [], False),
        ("vase", [0], False),
        (None, [], False),
        (None, [0], True),
    ],
)
def test_pronoun_must_resolve_to_its_referent(nlp, antecedent, supplied_chains, is_accepted):
    edit_context = EditContext(
        annotate_marked_text(nlp, "[The lamp]0 hit [the vase]1, and [the lamp]0 broke.")
    )
    edits = [Edit(27, 35, "the lamp", "it")]
    annotator = FixedLinkAnnotator(nlp, antecedent)
    verified = select_verified_edits(annotator, edit_context, {2: edits}, supplied_chains)
    assert verified == (edits if is_accepted else [])
