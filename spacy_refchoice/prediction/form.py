"""Predicts the referential form of each anaphor."""

from dataclasses import dataclass, replace

import numpy as np

from ..classifiers.classifier import Classifier
from ..classifiers.vectorizer import FactorValues
from ..linguistics.binding import BOUND, Binding
from ..linguistics.phrases import CHOICES, Form, Phrase
from ..linguistics.pronouns import PRONOUNS
from ..linguistics.referents import Referent
from ..linguistics.slots import Role, Slot
from .conflict_filter import find_competitor
from .context import Context
from .form_factors import compute_form_factors
from .optional_factors import OPTIONAL_FACTORS, compute_optional_factors

#: The label of names and descriptions alike, in the two-way choice.
FULL = "full"
# The minimum probability of a pronoun in a bound slot. The rest allows for parse and link errors.
_MIN_POSSESSOR_PROBABILITY = 0.75
_MIN_REFLEXIVE_PROBABILITY = 0.99


@dataclass(slots=True)
class FormInstance:
    """An anaphor with its antecedent and its factors."""

    index: int
    anaphor: Phrase
    #: The previous mention in its chain.
    antecedent: Phrase
    factors: FactorValues
    #: The word of a zero or relative pronoun that is nearer than the previous mention.
    zero_anaphor: int | None
    group: tuple[Phrase, ...]
    #: A mention of another referent that a pronoun here would be taken for.
    competitor: Phrase | None

    @property
    def has_choice(self) -> bool:
        return has_choice(self.anaphor.slot)


def has_choice(slot: Slot) -> bool:
    """False for a predicate, an apposition or a noun modifier: no pronoun alternates there."""
    return slot.role is not Role.ATTRIBUTE and slot.function not in ("predicate", "appos")


def make_form_instance(context: Context, index: int, anaphor: Phrase) -> FormInstance:
    previous = context.referents[anaphor.mention.chain].phrases[-1]
    antecedent = context.find_antecedent(anaphor)
    factors = compute_form_factors(context, anaphor, antecedent)
    if context.with_optional_factors:
        factors |= compute_optional_factors(context, anaphor, antecedent)
    zero_anaphor = antecedent.start if antecedent.is_zero_or_relative else None
    competitor = None if _is_bound(factors) else find_competitor(context, anaphor, antecedent)
    return FormInstance(
        index, anaphor, previous, factors, zero_anaphor, antecedent.members, competitor
    )


def uses_optional_factors(classifier: Classifier) -> bool:
    return not OPTIONAL_FACTORS.isdisjoint(classifier.vectorizer.factors)


def predict_form_probabilities(classifier: Classifier, rows: list[FactorValues]) -> np.ndarray:
    """Return one column per form in `CHOICES`."""
    probs = classifier.predict_proba(rows, (*CHOICES, FULL))
    probs, full = probs[:, :3], probs[:, 3]
    if FULL in classifier.classes:
        # A two-way classifier leaves the kind of full phrase open: a name if the chain has one.
        columns = np.array([1 if row["chain_name_share"] else 2 for row in rows], dtype=int)
        probs[np.arange(len(rows)), columns] += full
    return apply_binding(probs, rows)


def apply_binding(probs: np.ndarray, rows: list[FactorValues]) -> np.ndarray:
    """Raise the pronoun's probability, in column 0, in each bound slot."""
    for index, row in enumerate(rows):
        if _is_bound(row):
            is_possessor = row["pair_binding"] == Binding.POSSESSOR
            minimum = _MIN_POSSESSOR_PROBABILITY if is_possessor else _MIN_REFLEXIVE_PROBABILITY
            if probs[index, 0] < minimum:
                probs[index, 1:] *= (1 - minimum) / probs[index, 1:].sum()
                probs[index, 0] = minimum
    return probs


def _is_bound(factors: FactorValues) -> bool:
    return factors["pair_binding"] in BOUND or bool(factors["pair_local_subject"])


def convert_to_form(phrase: Phrase, form: Form, referent: Referent) -> Phrase:
    """Return `phrase` with the attributes that it would have in `form`."""
    if form is phrase.form:
        return phrase
    if form is Form.PRONOUN:
        lemma = "they" if referent.agreement == "person" else referent.agreement
        subtype = "possessive" if phrase.slot.function == "nmod:poss" else "personal"
        return replace(phrase, kind=form, subtype=subtype, lemma=lemma, pronoun=PRONOUNS[lemma])
    template = referent.latest.get(form)
    subtype = "the_description" if form is Form.DESCRIPTION else "non_person_name"
    if template and form is Form.NAME:
        subtype = template.subtype
    lemma = template.lemma if template else ""
    return replace(phrase, kind=form, subtype=subtype, lemma=lemma, pronoun=None)
