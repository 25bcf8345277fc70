"""End-to-end coreference. Brackets mark the expected chains."""

from itertools import combinations

import pytest
import spacy
from builders import get_chain_texts, parse_marked_text

LINK_EXAMPLES = {
    "quantified subject": "The villagers worry about [soil erosion]0. [All of the recent research]1 suggests that [it]0 is accelerating.",
    "split antecedent": "[Tomas]0 admires [Ingrid]1. [Ingrid]1 trusts [him]0. [They]2 both avoid [Victor]3, who envies [them]2.",
    "two plurals": "[Bakers]0 chill [[their]0 pastries]1 to keep [them]1 crisp.",
    "different names": "Please order [the painter [Okafor]0 catalogue]1. Please order [the painter [Lindqvist]2 catalogue]3.",
    "bare subject": "[Postal code]0 is accepted only when the following rules are satisfied. [It]0 must not be empty. [It]0 must contain five digits.",
    "lower-case name": "Hi, [tanvir]0 is a pharmacist,[he]0 works in Rajshahi.",
    "organisation as we": "[We]0 repair bicycles for free. That is [our]0 promise at [Spokewell]0.",
    "vocative": "[Marisol]0, could [you]0 send the invoice to [Declan]1? [I]2 will call [you]0 tomorrow.",
    "possessive": "[Ruben]0 painted [his]0 fence.",
    "only pronouns": "[She]0 rows every morning. [Her]0 coach is strict.",
    "parenthesis": "[Countess Irma of Tavlen]0 (Irma Sofie Adelheid; born 4 March 1931 in Tartu) is a sculptor. [She]0 lives in Ghent.",
    "unclear sentence ends": "[The niece of Dr. and Mrs. Q.]0 [She]0 is nine when the story opens . <eos>",
    "odd spacing": "[Pia]0 bought [the twins’ atlas]1 . A  wonderful gift, [it]1  delighted [her]0 little one’s teacher.",
    "two referents": "[Our neighbour]0 owns [a parrot]1. [She]0 feeds [it]1 grapes.",
    "collective": "[The committee]0 said [they]0 would meet again in May.",
    "epicene": "[Each applicant]0 must bring [their]0 passport.",
    "both numbers": "[Norvale Energy]0 cut [its]0 forecast. [They]0 blamed the mild winter.",
    "binding": "[John]0 hurt [himself]0, and then [John]0 hurt [him]1.",
    "cataphora": "Before [she]0 left, [Anna]0 locked the door.",
    "coordination": "[[Anna]0 and [Ben]1]2 went home because [they]2 were tired.",
    "acronym": "[The World Health Organization]0 met today. [The WHO]0 gave no details.",
    "contrast": "[The north wing]0 burned down. [The south wing]1 was saved.",
    "dummy it": "[The dog]0 barked. [It]1 is clear that dogs need walks.",
    "first name gender": "[Martin Vale]0 thanked [Alice]1. [She]1 likes [Hugo]2. [She]1 avoids [Martin]0.",
    "text overrides name gender": "[Oscar]0 is a nurse. [She]0 works nights.",
    "nickname": "[William Hart]0 founded the firm. [Susan]1 joined later. [Bill]0 retired in May.",
    "initials": "[J. T. Moss]0 wrote a book. [A. T. Moss]1 sells boats.",
    "titles": "[Mr. Doyle]0 opened the door. [Mrs. Doyle]1 stayed inside. [Mr. Doyle]0 waved.",
    "repeated pair": "Tom met [Lou and Bea]0. Later [Lou and Bea]0 sold [their]0 car.",
    "singular they": "[Alex]0 is a chef. [They]0 cook on Sundays.",
    "they after two people": "[Alex]0 met [Kim]1. [Alex]0 smiled. [They]2 left together.",
    "neopronoun": "[Kit]0 forgot [xyr]0 keys, so [xe]0 called [Maria]1. [She]1 told [xem]0 to wait.",
    "turns": "[Caller]0: [I]0 lost [my]0 card.\n[Agent]1: [I]1 can block it for [you]0.",
    "addressee speaks next": "[Priya]0: Can [you]1 help [me]0?\n[Tom]1: [I]1 can.",
    "addressed user": "[zed]0: [my]0 disk is full\n[krz]1: [i]1 see\n[ulf]2: [zed]0: did [you]0 check?",
    "speaker and addressee": '"[You]0 never call [me]1," [Nora]1 told [her brother]0.',
    "speaker first": '[Lena]0 asked [Omar]1, "Will [you]1 help [me]0?"',
    "single quotes": "‘[I]0 have seen [you]1 before,’ [Hugo]0 told [Vera]1.",
    "late vocative": '"[I]0 doubt that [you]1 know it, [Vera]1."',
    "quotation": '[Anna]0 looked at [Ben]1. "[I]0 am tired," [she]0 said.',
}


def find_chain_id(doc, start, end):
    """Return the chain id of the mention that overlaps most, or the offsets for a singleton."""

    def compute_overlap(span):
        inner = min(end, span.end_char) - max(start, span.start_char)
        return inner / (max(end, span.end_char) - min(start, span.start_char))

    best = max(doc._.ref_mentions, key=lambda mention: compute_overlap(mention.span))
    return (start, end) if best.chain is None or compute_overlap(best.span) <= 0 else best.chain


@pytest.mark.parametrize("kind", LINK_EXAMPLES)
def test_links(nlp, kind):
    text, chains = parse_marked_text(LINK_EXAMPLES[kind])
    doc = nlp(text)
    found = [{find_chain_id(doc, *mention) for mention in chain} for chain in chains]
    assert all(len(chain_ids) == 1 for chain_ids in found), get_chain_texts(doc)
    assert all(one != other for one, other in combinations(found, 2)), get_chain_texts(doc)


def test_split_antecedents(nlp):
    [group] = nlp(parse_marked_text(LINK_EXAMPLES["split antecedent"])[0])._.ref_groups
    assert (group.span[0].text, [member.text for member in group.members]) == (
        "They",
        ["Ingrid", "him"],
    )


def test_chain_spans_long_text(nlp):
    doc = nlp("Odile Ferrand inspected the orchard. She counted the trees. " * 2000)
    assert len(doc[0]._.ref_chain) == 4000


def test_name_match_beyond_candidate_window(nlp):
    filler = "".join(f"Rain filled {count} barrels on the farm. " for count in range(300))
    doc = nlp(f"Odile Ferrand left. {filler}Ferrand came back.")
    assert [span.text for span in doc[0]._.ref_chain] == ["Odile Ferrand", "Ferrand"]


def test_given_speakers_resolve_first_person(nlp):
    doc = nlp.make_doc("I cook. I clean. I shop.")
    doc._.ref_speakers = [(0, 7, "Ann"), (8, 16, "Bob"), (17, 24, "Ann")]
    assert [[span.start for span in chain] for chain in nlp(doc)._.ref_chains] == [[0, 6]]


def test_threshold_drops_low_confidence_links(nlp):
    text = "Tom met Bill at the station. He had his bag with him, and he gave it to the porter."
    strict = spacy.blank("en")
    strict.add_pipe("ref_coref", config={"resolver": {"threshold": 0.95}})
    links, confident = (
        [m for m in pipe(text)._.ref_mentions if m.status == "old"] for pipe in (nlp, strict)
    )
    assert len(confident) < len(links)
    assert all(mention.confidence >= 0.95 for mention in confident)
    assert links[0].rivals[0][0].text in ("Tom", "Bill")


def test_link_respects_lexical_gender(nlp):
    doc = nlp("My sister begged the doctor to come, but he refused.")
    pronoun = doc._.ref_mentions[-1]
    assert pronoun.link.text == "the doctor"
    assert "My sister" not in [rival.text for rival, _ in pronoun.rivals]


def test_timestamps_are_not_mentions(nlp):
    doc = nlp(
        "1\n00:00:01,000 --> 00:00:02,000\nANN: I left.\n\n2\n00:00:02,000 --> 00:00:03,000\nI ran."
    )
    assert [mention.span.text for mention in doc._.ref_mentions] == ["ANN", "I", "I"]
    assert get_chain_texts(doc) == [["ANN", "I", "I"]]


def test_links_and_rivals_precede_their_mention(nlp):
    doc = nlp('"I saw you, Vera," Hugo told Vera.\n\n"You did not see me," she said.')
    for mention in doc._.ref_mentions:
        antecedents = filter(None, (mention.link, *(span for span, _ in mention.rivals)))
        assert all(span.start <= mention.span.start for span in antecedents)
