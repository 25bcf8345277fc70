"""Replaces full noun phrases with pronouns in repetitive or templated text."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..classifiers.classifier import Classifier
from ..linguistics.binding import Binding
from ..linguistics.phrases import Form, Phrase
from ..linguistics.pronouns import inflect_pronoun, make_pronoun
from ..linguistics.slots import Role
from ..pipeline.components import RefChoice, find_component
from ..prediction.context import Context
from ..prediction.form import (
    FormInstance,
    convert_to_form,
    make_form_instance,
    predict_form_probabilities,
)
from .edits import Edit, EditContext, Rewrite, apply_edits
from .full_phrases import can_pronominalize
from .inflection import get_grammatical_case, substitute_phrase
from .replacements import find_known_pronoun, normalize_name, parse_pronouns
from .verification import select_verified_edits

# Tuned on GUM dev. Repetitive text has few earlier pronouns, so the model underpredicts them.
_MIN_PROBABILITY = 0.3


def naturalize(
    doc: Doc, *, pronouns: Mapping[str, str] | None = None, nlp: Language | None = None
) -> Rewrite:
    """Replace names and descriptions by pronouns, where a pronoun is expected and is clear.

    pronouns: Each entity's pronoun by one of its names, as in {"Ada Obi": "she"}. Without it, a
        person gets a pronoun only if the text shows which.
    nlp: The pipeline that supplies the classifier and resolver; by default, the shipped one.
    """
    component = find_component(nlp or _get_default_pipeline())
    return naturalize_doc(component, doc, parse_pronouns(pronouns))


@cache
def _get_default_pipeline() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("ref_choice")
    return nlp


def naturalize_doc(component: RefChoice, doc: Doc, supplied: Mapping[str, str]) -> Rewrite:
    context = EditContext(doc)
    lemmas = {
        c: find_known_pronoun(context, chain, supplied) for c, chain in context.chains.items()
    }
    anaphor_lemmas = {c: lemma for c, lemma in lemmas.items() if context.chains[c][1:]}
    subjects = {
        context.parse.heads[p.head]: p for p in context.phrases if p.slot.role is Role.SUBJECT
    }
    edits_by_mention = {
        instance.index: edits
        for instance, _, lemma in iter_form_decisions(
            context, component.form_classifier, anaphor_lemmas
        )
        if lemma
        and not _is_captured_by_subject(context, instance.anaphor, subjects, lemmas)
        and (edits := make_pronoun_edits(context, instance, lemma))
    }
    supplied_chains = {
        p.mention.chain
        for p in context.phrases
        if supplied and normalize_name(context, p) in supplied
    }
    verified = select_verified_edits(
        component.annotator, context, edits_by_mention, supplied_chains
    )
    return apply_edits(context.text, verified)


def _is_captured_by_subject(
    context: EditContext,
    phrase: Phrase,
    subjects: Mapping[int, Phrase],
    lemmas: Mapping[int, str | None],
) -> bool:
    """Return whether a possessive pronoun for `phrase` would be read as its clause's subject."""
    if phrase.slot.role is not Role.S_GENITIVE:
        return False
    predicate = phrase.head
    while predicate not in subjects and context.parse.heads[predicate] != predicate:
        predicate = context.parse.heads[predicate]
    subject = subjects.get(predicate)
    if not subject or subject.person != 3 or subject.mention.end > phrase.mention.start:
        return False
    lemma, subject_lemma = lemmas[phrase.mention.chain], lemmas[subject.mention.chain]
    # A role such as "the judge" can stand for an institution, so it captures "its" too.
    could_agree = subject_lemma is None and (lemma != "it" or subject.kind is Form.DESCRIPTION)
    return subject.mention.chain != phrase.mention.chain and (subject_lemma == lemma or could_agree)


def iter_form_decisions(
    context: EditContext, classifier: Classifier, lemmas: Mapping[int, str | None]
) -> Iterator[tuple[FormInstance, np.ndarray, str | None]]:
    """Yield each full anaphor, its form probabilities, and the chosen pronoun's lemma or None.

    The factors of each decision reflect the earlier decisions.
    """
    if not context.phrases:
        return
    history = Context(context.document, pronouns=lemmas)
    phrases, replaced_until = list(context.phrases), 0
    for i, anaphor in history.iter_anaphors(phrases):
        if (
            anaphor.kind not in (Form.NAME, Form.DESCRIPTION)
            or anaphor.mention.start < replaced_until
        ):
            continue
        instance = make_form_instance(history, i, anaphor)
        referent = history.referents[anaphor.mention.chain]
        [probs] = predict_form_probabilities(classifier, [instance.factors])
        lemma = lemmas.get(anaphor.mention.chain)
        is_clear = probs[0] > _MIN_PROBABILITY and instance.competitor is None
        if lemma and is_clear and can_pronominalize(context, anaphor, instance.antecedent):
            pronoun = convert_to_form(anaphor, Form.PRONOUN, referent)
            phrases[i] = replace(pronoun, lemma=lemma, pronoun=make_pronoun(lemma))
            replaced_until = anaphor.mention.end
            yield instance, probs, lemma
        else:
            yield instance, probs, None


def make_pronoun_edits(context: EditContext, instance: FormInstance, lemma: str) -> list[Edit]:
    phrase = instance.anaphor
    grammatical_case = get_grammatical_case(context, phrase)
    if instance.factors["pair_binding"] == Binding.COARGUMENT and grammatical_case == "object":
        grammatical_case = "reflexive"
    return substitute_phrase(
        context, phrase, inflect_pronoun(lemma, grammatical_case), plural=lemma == "they"
    )
