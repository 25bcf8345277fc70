"""Form factors that the papers' methods and users' classifiers use, but the default does not.

They are slow, read a discourse tree that depends on the anaphor's form, or are biased on short
texts. The pipeline computes them only for a classifier that names one.
"""

from ..classifiers.vectorizer import FactorValues
from ..linguistics.lexicon import lemmatize_word
from ..linguistics.phrases import Phrase
from ..linguistics.slots import Slot, find_finite_verb
from .context import Antecedent, Context
from .governors import get_governor_class

#: In a short text every chain has the values of a whole document's protagonist.
PROTAGONISM_FACTORS = ("referent_protagonism_max", "referent_protagonism_all")
OPTIONAL_FACTORS = frozenset(
    (
        *PROTAGONISM_FACTORS,
        *"referent_gender referent_person anaphor_phrase_type antecedent_phrase_type".split(),
        *"antecedent_length distance_units distance_rhetorical chain_length".split(),
        *"chain_next_distance previous_is_conjunct previous_verb_class previous_relation".split(),
        *"pair_same_neighbour anaphor_verb_class anaphor_verb anaphor_opens_unit".split(),
        "text_sentence_length",
    )
)


def compute_optional_factors(
    context: Context, anaphor: Phrase, antecedent: Antecedent
) -> FactorValues:
    return _compute_paper_factors(context, anaphor, antecedent) | _compute_further_factors(
        context, anaphor
    )


def _get_phrase_type(slot: Slot) -> str:
    return "prepositional" if slot.preposition else "noun"


def _compute_paper_factors(
    context: Context, anaphor: Phrase, antecedent: Antecedent
) -> FactorValues:
    chain = anaphor.mention.chain
    referent, unit = context.referents[chain], context.get_unit_index(anaphor.mention.start)
    gender = referent.gender or referent.likely_gender
    return {
        "referent_gender": (gender or "mixed") if referent.animacy == "animate" else "none",
        "referent_person": str(referent.phrases[-1].person),
        "referent_protagonism_max": context.sizes[chain] / context.longest_chain,
        "referent_protagonism_all": context.sizes[chain] / max(len(context.markables), 1),
        "anaphor_phrase_type": _get_phrase_type(anaphor.slot),
        "antecedent_phrase_type": _get_phrase_type(antecedent.slot),
        "antecedent_length": antecedent.end - antecedent.start,
        "distance_units": unit - context.get_unit_index(antecedent.start),
        "distance_rhetorical": context.rhetorical_distances.get_distance(chain, unit),
    }


def _compute_further_factors(context: Context, anaphor: Phrase) -> FactorValues:
    words, parse, discourse = context.words, context.parse, context.discourse
    chain, start, sentences = anaphor.mention.chain, anaphor.mention.start, parse.sentences
    phrases = context.referents[chain].phrases
    previous, following = phrases[-1], context.starts[chain][len(phrases) + 1 : len(phrases) + 2]
    verb = find_finite_verb(parse, anaphor.slot.governor)
    is_verb = parse.tags[verb][:1] in ("V", "M")
    return {
        "chain_length": context.sizes[chain],
        "chain_next_distance": sentences[following[0]] - sentences[start] if following else -1,
        "previous_is_conjunct": previous.slot.is_conjunct,
        "previous_verb_class": get_governor_class(words, parse, previous.slot.governor),
        "previous_relation": discourse.relations[context.get_unit_index(previous.head)],
        "pair_same_neighbour": words.lower[start - 1] == words.lower[previous.mention.start - 1],
        "anaphor_verb_class": get_governor_class(words, parse, anaphor.slot.governor),
        "anaphor_verb": lemmatize_word(words.lower[verb], parse.tags[verb]) if is_verb else "none",
        "anaphor_opens_unit": discourse.starts[context.get_unit_index(start)] == start,
        "text_sentence_length": round(len(words) / sentences[-1]),
    }
