"""The factors of notional agreement. docs/factors.md defines each one."""

from ..classifiers.vectorizer import FactorValues
from ..linguistics.binding import get_binding
from ..linguistics.lexicon import (
    QUANTITIES,
    get_name_gender,
    get_noun_class,
    lemmatize_word,
    load_table,
)
from ..linguistics.number import (
    get_determiner,
    get_verb_number,
    has_plural_complement,
    is_generic,
)
from ..linguistics.phrases import Form, Phrase
from ..linguistics.slots import Role, find_child
from .context import Context
from .governors import get_governor_class, get_merged_tag

#: The predictors of Zeldes (2018).
PAPER_FACTORS = (
    "anaphor_person",
    "anaphor_tag",
    "anaphor_function",
    "anaphor_governor_tag",
    "anaphor_verb_class",
    "anaphor_position",
    "antecedent_tag",
    "antecedent_function",
    "antecedent_governor_tag",
    "antecedent_verb_class",
    "antecedent_position",
    "antecedent_entity_type",
    "antecedent_article",
    "antecedent_generic",
    "antecedent_status",
    "antecedent_length",
    "antecedent_characters",
    "distance_words",
    "text_length",
    "text_genre",
)
_ARTICLES = {
    "the_description": "definite",
    "possessive_description": "definite",
    "a_description": "indefinite",
    "demonstrative_description": "demonstrative",
}
_COLLECTIVE_CLASSES = ("organization", "named_organization", "named_place", "group", "people")
_HISTORY_SIZE = 8


def compute_agreement_factors(
    context: Context, anaphor: Phrase, antecedent: Phrase
) -> FactorValues:
    """Read only the person, case and slot of `anaphor`, never its number."""
    factors = {
        **_compute_paper_factors(context, anaphor, antecedent),
        **_compute_noun_factors(context, antecedent),
        **_compute_history_factors(context, anaphor, antecedent),
    }
    return factors | _compute_class_factors(
        context, anaphor, _classify_antecedent(antecedent, factors)
    )


def _compute_paper_factors(context: Context, anaphor: Phrase, antecedent: Phrase) -> FactorValues:
    words, parse, position = context.words, context.parse, anaphor.mention.start
    start = antecedent.mention.start
    # Truncate an antecedent that contains the pronoun, whose length would leak its number.
    end = max(start + 1, min(antecedent.mention.end, position))
    first_mention = context.referents[anaphor.mention.chain].phrases[0]
    has_the = words.lower[start] == "the"
    return {
        "anaphor_person": str(anaphor.person),
        "anaphor_tag": "PRP$" if anaphor.subtype == "possessive" else "PRP",
        "anaphor_function": anaphor.slot.function,
        "anaphor_governor_tag": get_merged_tag(parse, anaphor.slot.governor),
        "anaphor_verb_class": get_governor_class(words, parse, anaphor.slot.governor),
        "anaphor_position": round(100 * position / len(words)),
        "antecedent_tag": parse.tags[antecedent.head],
        "antecedent_function": antecedent.slot.function,
        "antecedent_governor_tag": get_merged_tag(parse, antecedent.slot.governor),
        "antecedent_verb_class": get_governor_class(words, parse, antecedent.slot.governor),
        "antecedent_position": round(100 * start / len(words)),
        "antecedent_entity_type": antecedent.mention.entity_type,
        "antecedent_article": _ARTICLES.get(antecedent.subtype, "definite" if has_the else "none"),
        "antecedent_generic": is_generic(words, parse, antecedent),
        "antecedent_status": "new" if antecedent is first_mention else "given",
        "antecedent_length": end - start,
        "antecedent_characters": words.ends[end - 1] - words.starts[start],
        "distance_words": position - end,
        "text_length": len(words),
        "text_genre": context.genre,
    }


def _compute_noun_factors(context: Context, antecedent: Phrase) -> FactorValues:
    words, parse = context.words, context.parse
    is_name = antecedent.kind is Form.NAME
    plurality = load_table("noun_plurality").get(antecedent.lemma)
    relative = find_child(parse, antecedent.head, ("acl:relcl",))
    marker = None if relative is None else find_child(parse, relative, ("nsubj", "nsubj:pass"))
    return {
        "antecedent_lemma": antecedent.lemma,
        "antecedent_form": antecedent.subtype,
        "antecedent_determiner": get_determiner(words, parse, antecedent),
        "antecedent_noun_class": get_noun_class(antecedent.lemma),
        "antecedent_plurality": plurality or 0.0,
        "antecedent_plurality_known": plurality is not None,
        "antecedent_gendered": bool(
            antecedent.gender or is_name and get_name_gender(antecedent.lemma)
        ),
        "antecedent_of_plural": has_plural_complement(words, parse, antecedent),
        "antecedent_verb_number": get_verb_number(words, parse, antecedent),
        "antecedent_who": marker is not None and words.lower[marker] == "who",
        "antecedent_preposition": antecedent.slot.preposition,
    }


def _compute_history_factors(context: Context, anaphor: Phrase, antecedent: Phrase) -> FactorValues:
    referent = context.referents[anaphor.mention.chain]
    counts, pronoun = referent.counts, referent.latest.get(Form.PRONOUN)
    sentences, quotations = context.parse.sentences, context.words.quotations
    assert anaphor.pronoun is not None
    return {
        "chain_plural_pronouns": counts["they"] + counts["we"],
        "chain_singular_pronouns": counts["it"] + counts["he"] + counts["she"] + counts["i"],
        "chain_last_pronoun": pronoun.lemma if pronoun else "none",
        "chain_plural_nouns": sum(
            p.plural and not p.pronoun for p in referent.phrases[-_HISTORY_SIZE:]
        ),
        "chain_has_name": Form.NAME in referent.latest,
        "chain_entity_type": referent.entity_type,
        "chain_gendered": bool(referent.gender or referent.likely_gender),
        "anaphor_is_reflexive": anaphor.pronoun.reflexive,
        "anaphor_in_quotation": quotations[anaphor.head] > 0,
        "pair_binding": get_binding(context.parse, antecedent.head, antecedent.slot, anaphor.slot),
        "distance_sentences": sentences[anaphor.head] - sentences[antecedent.head],
        "text_speaker_share": context.markables.speaker_fraction,
        "text_variety": context.document.variety or "",
    }


def _classify_antecedent(antecedent: Phrase, factors: FactorValues) -> str:
    """Return a semantic class whose members behave alike in agreement."""
    entity_type, noun_class = antecedent.mention.entity_type, factors["antecedent_noun_class"]
    is_person = entity_type == "person"
    if factors["antecedent_generic"] and (is_person or noun_class == "person"):
        return "generic_person"
    if antecedent.kind is Form.NAME:
        is_known = entity_type in ("person", "organization", "place")
        return f"named_{entity_type if is_known else 'thing'}"
    if factors["antecedent_gendered"]:
        return "gendered"
    if antecedent.lemma in QUANTITIES:
        return "quantity_of_plural" if factors["antecedent_of_plural"] else "quantity"
    if is_person and noun_class != "person":
        return "quantity_of_plural" if factors["antecedent_of_plural"] else "people"
    if is_person:
        return (
            "definite_person"
            if factors["antecedent_article"] == "definite"
            else "indefinite_person"
        )
    if entity_type == "organization" or noun_class != "group":
        return entity_type if entity_type in ("organization", "animal") else "thing"
    return "group"


def _compute_class_factors(
    context: Context, anaphor: Phrase, antecedent_class: str
) -> FactorValues:
    """Most are interactions: a first-person pronoun is "we" for a firm, but "I" for a person."""
    referent, slot = context.referents[anaphor.mention.chain], anaphor.slot
    coarse_class = "collective" if antecedent_class in _COLLECTIVE_CLASSES else "other"
    coarse_class = "person" if antecedent_class.endswith("person") else coarse_class
    last_number = "none"
    if pronoun := referent.latest.get(Form.PRONOUN):
        last_number = "you" if pronoun.person == 2 else "plural" if pronoun.plural else "singular"
    function = slot.function if slot.function in ("nsubj", "nmod:poss") else "other"
    nouns = [phrase for phrase in referent.phrases[-_HISTORY_SIZE:] if not phrase.pronoun]
    plurality_table = load_table("noun_plurality")
    pluralities = [plurality_table[noun.lemma] for noun in nouns if noun.lemma in plurality_table]
    person_count = sum(noun.mention.entity_type == "person" for noun in nouns)
    verb = lemmatize_word(context.words.lower[slot.governor], context.parse.tags[slot.governor])
    return {
        "antecedent_class": antecedent_class,
        "pair_class_and_person": f"{antecedent_class}/{anaphor.person}",
        "pair_class_and_slot": f"{coarse_class}/{function}/{anaphor.person}",
        "pair_class_and_last_number": f"{coarse_class}/{last_number}",
        "chain_plurality": sum(pluralities) / max(len(pluralities), 1),
        "chain_person_share": person_count / max(len(nouns), 1),
        "anaphor_is_agent": slot.role is Role.SUBJECT and verb in load_table("verb_subjects"),
    }
