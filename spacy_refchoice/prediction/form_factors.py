"""The factors of the default form classifier. docs/factors.md defines each one."""

from ..classifiers.vectorizer import FactorValues
from ..linguistics.binding import find_local_subject, get_binding
from ..linguistics.lexicon import lemmatize_word
from ..linguistics.phrases import Form, Phrase
from ..linguistics.referents import Referent
from ..linguistics.slots import Role
from .context import Antecedent, Context
from .governors import get_merged_tag

#: Table 4 of Kibrik et al. (2016), by group. `optional_factors` computes some of them.
PAPER_FACTORS = {
    "referent": (
        "referent_animacy",
        "referent_gender",
        "referent_person",
        "referent_number",
        "referent_protagonism_max",
        "referent_protagonism_all",
    ),
    "anaphor": ("anaphor_ordinal", "anaphor_phrase_type", "anaphor_role"),
    "antecedent": (
        "antecedent_phrase_type",
        "antecedent_role",
        "antecedent_form",
        "antecedent_length",
    ),
    "distance": (
        "distance_words",
        "distance_markables",
        "distance_full_np",
        "distance_units",
        "distance_rhetorical",
        "distance_sentences",
        "distance_paragraphs",
    ),
}
_DECAY = 0.6
_HISTORY_SIZE = 8
_MAX_TEXT_POSITION = 300
_FUNCTION_TAGS = frozenset(("IN", "CC", "WRB", "TO", "RB", ",", ":", "``", "-LRB-", "UH", "DT"))
_FINAL_PUNCTUATION_TAGS = (".", ":", "''")
# Reading an enum's attribute is slow, and these are read for every anaphor.
_PRONOUN, _NAME, _DESCRIPTION, _SUBJECT = Form.PRONOUN, Form.NAME, Form.DESCRIPTION, Role.SUBJECT


def compute_form_factors(context: Context, anaphor: Phrase, antecedent: Antecedent) -> FactorValues:
    """Of the anaphor, only its slot and its boundaries are read."""
    referent, start = context.referents[anaphor.mention.chain], anaphor.mention.start
    return {
        **_compute_referent_factors(referent, start),
        **_compute_antecedent_factors(context, referent, antecedent, start),
        **_compute_chain_factors(context, referent, anaphor),
        **_compute_previous_factors(context, referent.phrases[-1], start),
        **_compute_pair_factors(context, referent, anaphor),
        **_compute_slot_factors(context, anaphor),
    }


def _compute_referent_factors(referent: Referent, start: int) -> FactorValues:
    name, description = referent.latest.get(_NAME), referent.latest.get(_DESCRIPTION)
    pronoun = referent.latest.get(_PRONOUN)
    return {
        "referent_animacy": referent.animacy,
        "referent_number": "plural" if referent.plural else "singular",
        "referent_entity_type": referent.entity_type,
        "referent_agreement_class": referent.agreement,
        "referent_noun": description.lemma if description else "",
        "referent_noun_class": referent.noun_class,
        "referent_first_head": referent.phrases[0].lemma,
        "referent_name_form": name.subtype if name else "none",
        "referent_name_length": min(name.mention.end, start) - name.mention.start if name else 0,
        "chain_words_since_name": start - name.head if name else -1,
        "chain_words_since_description": start - description.head if description else -1,
        "chain_words_since_pronoun": start - pronoun.head if pronoun else -1,
    }


def _compute_antecedent_factors(
    context: Context, referent: Referent, antecedent: Antecedent, start: int
) -> FactorValues:
    sentences, paragraphs = context.parse.sentences, context.words.paragraphs
    markables, end = context.markables, antecedent.end
    return {
        "antecedent_role": antecedent.slot.role,
        "antecedent_form": antecedent.form,
        "distance_words": start - end,
        "distance_markables": markables.count_all(end, start) + 1,
        "distance_full_np": referent.mentions_since_full + 1,
        "distance_sentences": sentences[start] - sentences[antecedent.start],
        "distance_paragraphs": paragraphs[start] - paragraphs[antecedent.start],
        "competitor_count": markables.count_agreeing(referent.agreement, end, start),
        "competitor_subjects": markables.count_subjects(end, start),
    }


def _compute_chain_factors(context: Context, referent: Referent, anaphor: Phrase) -> FactorValues:
    chain, start, sentences = anaphor.mention.chain, anaphor.mention.start, context.parse.sentences
    phrases, counts, resumptions = referent.phrases, referent.counts, context.resumptions[chain]
    count = len(phrases)
    earlier = phrases[-2] if count > 1 else None
    full = phrases[-1 - min(referent.mentions_since_full, count - 1)]
    salience = subject_salience = 0.0
    for phrase in phrases[-_HISTORY_SIZE:]:
        weight = _DECAY ** (sentences[start] - sentences[phrase.mention.start])
        salience += weight
        if phrase.slot.role is _SUBJECT:
            subject_salience += weight
    return {
        "anaphor_ordinal": count + 1,
        "chain_remaining": context.sizes[chain] - count - 1,
        "chain_first_form": phrases[0].subtype,
        "chain_full_form": full.subtype,
        "chain_full_length": min(full.mention.end, start) - full.mention.start,
        "chain_last_forms": "-".join(resumptions.form_initials),
        "chain_pronoun_share": counts.get(_PRONOUN, 0) / count,
        "chain_name_share": counts.get(_NAME, 0) / count,
        "chain_description_share": counts.get(_DESCRIPTION, 0) / count,
        "chain_near_pronouns": resumptions.near_pronouns,
        "chain_near_full": resumptions.near_full,
        "chain_far_names": resumptions.far_names,
        "chain_far_descriptions": resumptions.far_descriptions,
        "chain_salience": salience,
        "chain_subject_salience": subject_salience,
        "chain_earlier_role": earlier.slot.role if earlier else "none",
        "chain_earlier_distance": start - earlier.head if earlier else -1,
    }


def _compute_previous_factors(context: Context, previous: Phrase, start: int) -> FactorValues:
    words, parse, mention, head = context.words, context.parse, previous.mention, previous.head
    sentence = parse.sentences[mention.start]
    last = parse.sentence_bounds[sentence] - 1
    final_word = words.lower[last] if parse.tags[last] in _FINAL_PUNCTUATION_TAGS else "none"
    is_capitalized = head < start and words.forms[head][0].isupper() and not previous.pronoun
    return {
        "previous_form": previous.subtype,
        "previous_pronoun": previous.lemma if previous.pronoun else "none",
        "previous_head": previous.lemma,
        "previous_entity_type": mention.entity_type,
        "previous_function": previous.slot.function,
        "previous_governor_tag": parse.tags[previous.slot.governor][:2],
        "previous_is_capitalized": is_capitalized and not parse.sentence_starts[head],
        "previous_is_coordination": previous.is_coordination,
        "previous_encloses": mention.end > start,
        "previous_left_word": _get_word(context, mention.start - 1, 0, start),
        "previous_right_word": _get_word(context, mention.end, 0, start),
        "previous_position": mention.start - parse.sentence_bounds[sentence - 1],
        "previous_sentence_end": final_word if last < start else "same",
        "previous_distance": start - head,
        "previous_sentences": parse.sentences[start] - sentence,
    }


def _compute_pair_factors(context: Context, referent: Referent, anaphor: Phrase) -> FactorValues:
    parse, lower, quotations = context.parse, context.words.lower, context.words.quotations
    start, slot = anaphor.mention.start, anaphor.slot
    previous, competitor = referent.phrases[-1], context.find_competitor(anaphor)
    heads = [phrase.head for phrase in referent.phrases[-4:] if not phrase.slot.is_conjunct]
    return {
        "competitor_distance": start - competitor.head if competitor else -1,
        "competitor_is_closer": competitor is not None and competitor.head > previous.head,
        "competitor_role": competitor.slot.role if competitor else "none",
        "pair_binding": get_binding(parse, previous.head, previous.slot, slot),
        "pair_local_subject": find_local_subject(parse, anaphor) in heads,
        "pair_last_subject": context.markables.find_last_subject(start) in heads,
        "pair_same_role": slot.role is previous.slot.role,
        "pair_same_governor": lower[slot.governor] == lower[previous.slot.governor],
        "pair_quotation": _classify_quotation_change(quotations[previous.head], quotations[start]),
    }


def _classify_quotation_change(before: int, now: int) -> str:
    if before == now:
        return "inside" if now else "outside"
    return "between" if before and now else "enters" if now else "leaves"


def _compute_slot_factors(context: Context, anaphor: Phrase) -> FactorValues:
    parse, slot, governor = context.parse, anaphor.slot, anaphor.slot.governor
    start, end = anaphor.mention.start, anaphor.mention.end
    # Some schemes leave "'s" out of the span, where it would show that this is no pronoun.
    end += parse.tags[end : end + 1] == ["POS"]
    sentence = parse.sentences[start]
    first, stop = parse.sentence_bounds[sentence - 1 : sentence + 1]
    is_outside = not start <= governor < end
    return {
        "anaphor_role": slot.role,
        "anaphor_function": slot.function,
        "anaphor_preposition": slot.preposition,
        "anaphor_is_conjunct": slot.is_conjunct,
        "anaphor_governor": _get_word(context, governor, first, stop) if is_outside else "",
        "anaphor_governor_tag": get_merged_tag(parse, governor),
        "anaphor_governor_function": parse.deps[governor],
        "anaphor_governor_offset": governor - end + 1
        if governor >= end
        else min(governor - start, 0),
        "anaphor_word_before": "none" if start == first else _get_word_or_tag(context, start - 1),
        "anaphor_word_after": "none" if end >= stop else _get_word_or_tag(context, end),
        "anaphor_left_word": _get_word(context, start - 1, first, stop),
        "anaphor_second_left_word": _get_word(context, start - 2, first, stop),
        "anaphor_right_word": _get_word(context, end, first, stop),
        "anaphor_second_right_word": _get_word(context, end + 1, first, stop),
        "anaphor_first_word": _get_word(context, first, first, start),
        "anaphor_position": start - first,
        "text_position": min(start, _MAX_TEXT_POSITION),
        "text_speaker_share": context.markables.speaker_fraction,
        "text_genre": context.genre,
    }


def _get_word(context: Context, index: int, start: int, end: int) -> str:
    """Return the lower-case word at `index`, or "" outside the range from `start` to `end`.

    A verb is lemmatized: its agreement and its contractions depend on the subject's form.
    """
    if not start <= index < end:
        return ""
    word, tag = context.words.lower[index], context.parse.tags[index]
    return lemmatize_word(word, tag) if tag[:1] in "VM" else word


def _get_word_or_tag(context: Context, index: int) -> str:
    parse = context.parse
    is_function_word = parse.tags[index] in _FUNCTION_TAGS
    return context.words.lower[index] if is_function_word else get_merged_tag(parse, index)
