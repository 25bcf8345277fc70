"""Generates a referring expression for each slot of a template."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from spacy.language import Language

from ..linguistics.phrases import CHOICES, Form
from ..pipeline.components import find_component
from ..pipeline.doc_writer import set_chains
from .descriptions import Entity, build_description, choose_name_variant
from .edits import Edit, EditContext, apply_edits
from .inflection import get_grammatical_case, inflect_phrase, substitute_phrase
from .naturalize import iter_form_decisions, make_pronoun_edits

_SLOT = re.compile(r"\{\{|\}\}|\{(?P<key>[^{}]*?)(?P<possessive>['’]s)?\}")
_SENTENCE_END = re.compile(r"(?:^|[.?!][\"”’)]?\s|\n)\s*[\"“‘(]?$")


@dataclass(frozen=True)
class FilledSlot:
    entity: str
    form: str
    #: None at an entity's first mention, which is never a pronoun.
    probs: dict[str, float] | None
    words: str


@dataclass(frozen=True)
class Generated:
    text: str
    slots: list[FilledSlot]


def generate(nlp: Language, template: str, entities: Mapping[str, Entity]) -> Generated:
    """Fill each `{key}` or `{key's}` with a name, a description or a pronoun.

    Verbs in `template` must agree with the entity's name; they are reinflected after "they".
    """
    text, slots = _expand_template(template, entities)
    keys = list(dict.fromkeys(slots.values()))
    doc = nlp.make_doc(text)
    set_chains(
        doc, [[offsets for offsets, slot_key in slots.items() if slot_key == key] for key in keys]
    )
    context = EditContext(nlp(doc))
    lemmas = {chain: entities[key].pronoun for chain, key in enumerate(keys)}
    for phrase in context.phrases:
        entity = entities[keys[phrase.mention.chain]]
        phrase.kind, phrase.plural = Form.NAME if entity.name else Form.DESCRIPTION, entity.plural
        phrase.pronoun = None
    choices = iter_form_decisions(context, find_component(nlp).form_classifier, lemmas)
    decisions = {instance.index: (instance, probs, lemma) for instance, probs, lemma in choices}
    filled, edits, variants = [], [], dict[str, str]()
    for mention_index, phrase in enumerate(context.phrases):
        key = keys[phrase.mention.chain]
        entity, others = entities[key], [entities[other] for other in keys if other != key]
        instance, probs, lemma = decisions.get(mention_index, (None, None, None))
        slot_edits: list[Edit]
        if instance and lemma:
            form, slot_edits = Form.PRONOUN, make_pronoun_edits(context, instance, lemma)
        else:
            describes = probs is not None and probs[2] > probs[1] and entity.description
            form = Form.NAME if entity.name and not describes else Form.DESCRIPTION
            if form is Form.NAME:
                variants[key], words = choose_name_variant(
                    entity, others, variants.get(key, "none")
                )
            else:
                words = f"the {build_description(entity, others)}"
            words = inflect_phrase(
                context, words, get_grammatical_case(context, phrase), plural=entity.plural
            )
            slot_edits = substitute_phrase(context, phrase, words, plural=entity.plural)
        edits += slot_edits
        prob_by_form = (
            None if probs is None else dict(zip(map(str, CHOICES), probs.round(4).tolist()))
        )
        filled.append(FilledSlot(key, form.value, prob_by_form, slot_edits[0].new))
    return Generated(apply_edits(text, edits).text, filled)


def _expand_template(
    template: str, entities: Mapping[str, Entity]
) -> tuple[str, dict[tuple[int, int], str]]:
    """Return `template` with a full phrase in each slot, and the entity keys by offsets."""
    text, slots, offset = "", {}, 0
    for match in _SLOT.finditer(template):
        text, offset = text + template[offset : match.start()], match.end()
        if (key := match["key"]) is None:
            text += match[0][0]
            continue
        if key not in entities:
            raise ValueError(f"template has the slot {match[0]}, but entities has no such entity")
        words = (entities[key].name or f"the {entities[key].description}").strip()
        if _SENTENCE_END.search(text, max(0, len(text) - 8)):
            words = words[0].upper() + words[1:]
        words += match["possessive"] or ""
        slots[len(text), len(text) + len(words)] = key
        text += words
    return text + template[offset:], slots
