"""The inputs of the clarity scorer. None depends on the vector space of one encoder."""

from math import log1p, sqrt

from ...linguistics.lexicon import lemmatize_word
from ...linguistics.phrases import Form, Phrase
from ...linguistics.slots import SUBJECTS, Role, find_child
from ...math_utils import compute_log_odds
from .candidates import find_agreeing_phrases
from .document_index import DocumentIndex

#: A missing name has the value 0.
Features = dict[str, float]

_CLAUSE_DEPS = frozenset("ROOT conj advcl ccomp xcomp acl acl:relcl csubj parataxis".split())
_NOUN_FORMS = (Form.NAME, Form.DESCRIPTION)
_EMBEDDED_ROLES = (Role.OF_GENITIVE, Role.POSTPOSITIVE, Role.ATTRIBUTE, Role.OBLIQUE)
#: After these, "this" stands for a whole proposition and needs no noun.
_INFERENCE_VERBS = frozenset("mean say suggest imply indicate show happen lead result make".split())
#: Stands in where the encoder does not rate a demonstrative. It is the median of those rated.
_DEFAULT_UNCLEAR_PROBABILITY = 0.15
_TENSE_WINDOW = 120
_RECENT_MENTIONS = 15


def extract_pronoun_features(context: DocumentIndex, mention_index: int) -> Features:
    pronoun = context.phrases[mention_index]
    mention, sentences = pronoun.mention, context.parse.sentences
    rivals = [(context.phrases[index], prob) for index, prob in mention.rivals]
    rival_strength = sqrt(rivals[0][1]) if rivals else 0.0
    same_lemma = [
        phrase
        for phrase in context.phrases[max(mention_index - _RECENT_MENTIONS, 0) : mention_index]
        if phrase.lemma == pronoun.lemma and sentences[pronoun.head] - sentences[phrase.head] <= 1
    ]
    features = _extract_word_features(context, pronoun.head) | {
        "is_plural": pronoun.plural,
        "is_gendered": bool(pronoun.gender),
        "is_abstract": mention.entity_type == "abstract",
        "unclear_log_odds": _clip_log_odds(mention.unclear_probability, 0.001),
        "number_switch_log_odds": _clip_log_odds(mention.number_switch_probability, 0.001),
        "rival_strength": rival_strength,
        "gendered_rival_strength": rival_strength * bool(pronoun.gender),
        "rival_count": len(rivals),
        "other_number_rival_probability": sum(
            prob for rival, prob in rivals if _has_other_number(pronoun, rival)
        ),
        "changes_referent": bool(same_lemma) and same_lemma[-1].mention.chain != mention.chain,
    }
    if mention_index not in context.choices:
        return features | {
            "is_unlinked": 1,
            "unlinked_log_odds": _clip_log_odds(mention.confidence),
        }
    return features | _extract_link_features(context, mention_index)


def _extract_link_features(context: DocumentIndex, mention_index: int) -> Features:
    pronoun, choice = context.phrases[mention_index], context.choices[mention_index]
    antecedent = context.phrases[choice.antecedent]
    full_mention = context.previous_full_mentions[mention_index] or antecedent
    distance = context.get_sentence_distance(antecedent, pronoun)
    competitors = [
        phrase
        for phrase in find_agreeing_phrases(context, mention_index)
        if phrase.mention.chain != pronoun.mention.chain
    ]
    is_subject = pronoun.slot.role is Role.SUBJECT
    return {
        "link_log_odds": _clip_log_odds(pronoun.mention.confidence),
        "pronoun_log_odds": _clip_log_odds(choice.probs[0]),
        "same_sentence": distance == 0,
        "subject_after_sentence": is_subject and distance > 0,
        "other_paragraph": context.words.paragraphs[antecedent.head]
        != context.words.paragraphs[pronoun.head],
        "words_from_antecedent": log1p(max(pronoun.head - antecedent.mention.end, 0)),
        "sentences_from_noun": min(context.get_sentence_distance(full_mention, pronoun), 3),
        "antecedent_is_pronoun": bool(antecedent.pronoun),
        "antecedent_is_clause": antecedent.kind is Form.OTHER,
        "antecedent_is_coordination": antecedent.is_coordination,
        "antecedent_is_subject": antecedent.slot.role is Role.SUBJECT,
        "antecedent_is_embedded": antecedent.slot.role in _EMBEDDED_ROLES,
        "antecedent_has_other_number": _has_other_number(pronoun, antecedent),
        "competitor_count": log1p(len(competitors)),
        "same_type_competitor_count": log1p(
            sum(p.mention.entity_type == antecedent.mention.entity_type for p in competitors)
        ),
        "subject_competitor": is_subject and any(p.slot.role is Role.SUBJECT for p in competitors),
        "intervening_subject": any(
            p.slot.role is Role.SUBJECT and p.head > antecedent.head for p in competitors
        ),
    }


def extract_demonstrative_features(context: DocumentIndex, word: int) -> Features:
    parse, lower = context.parse, context.words.lower
    predicate = parse.heads[word]
    features = _extract_word_features(context, word) | {
        "is_plural": lower[word] in ("these", "those"),
        "is_that": lower[word] == "that",
        "inference_verb": lemmatize_word(lower[predicate], parse.tags[predicate])
        in _INFERENCE_VERBS,
    }
    if (mention_index := context.mention_index_by_head.get(word)) is None:
        return features | {"is_unlinked": 1}
    mention = context.phrases[mention_index].mention
    unclear_probability = mention.unclear_probability or _DEFAULT_UNCLEAR_PROBABILITY
    links = [*mention.rivals]
    if mention.link is not None:
        links.append((mention.link, mention.confidence))
        features["words_from_antecedent"] = log1p(max(word - context.phrases[mention.link].head, 0))
    return features | {
        "is_unlinked": mention.link is None,
        "unclear_log_odds": _clip_log_odds(unclear_probability, 0.001)
        - _clip_log_odds(_DEFAULT_UNCLEAR_PROBABILITY),
        "is_event": mention.entity_type == "event",
        "rival_count": len(mention.rivals),
        "noun_probability": sum(p for i, p in links if context.phrases[i].kind in _NOUN_FORMS),
    }


def _extract_word_features(context: DocumentIndex, word: int) -> Features:
    """Return the features of the syntax and register around `word`."""
    words, parse = context.words, context.parse
    sentence, window = context.get_sentence(word), context.get_sentence(word, preceding=1)
    predicate, is_subject = parse.heads[word], parse.deps[word] in SUBJECTS
    has_copula = is_subject and find_child(parse, predicate, ("cop",)) is not None
    tags = parse.tags[max(word - _TENSE_WINDOW, 0) : word + _TENSE_WINDOW]
    return {
        "starts_sentence": word == sentence.start,
        "in_first_sentence": words.paragraphs[window.start] != words.paragraphs[word],
        "previous_sentence_length": log1p(sentence.start - window.start),
        "preceding_clause_count": log1p(
            sum(dep in _CLAUSE_DEPS for dep in parse.deps[window.start : word])
        ),
        "introduces_block": words.forms[sentence[-1]] == ":",
        "is_subject": is_subject,
        "is_main_subject": is_subject and parse.heads[predicate] == predicate,
        "is_passive_subject": parse.deps[word] == "nsubj:pass",
        "is_object": parse.deps[word] == "obj",
        "in_conjunct": parse.deps[predicate] == "conj",
        "in_adverbial_clause": parse.deps[predicate] == "advcl",
        "is_oblique": parse.deps[word] in ("obl", "nmod"),
        "is_possessor": parse.deps[word] == "nmod:poss",
        "has_copula": has_copula,
        "has_complement_clause": find_child(parse, predicate, ("ccomp", "xcomp")) is not None,
        "precedes_also": "also" in words.lower[word + 1 : word + 4],
        "is_contracted": any(form[0] == "'" for form in words.forms[word + 1 : word + 2]),
        "near_code": context.is_near_code(word),
        "past_tense_fraction": tags.count("VBD")
        / (1 + sum(map(tags.count, ("VBD", "VBZ", "VBP", "MD")))),
    }


def _has_other_number(pronoun: Phrase, phrase: Phrase) -> bool:
    return phrase.plural != pronoun.plural and phrase.kind is not Form.OTHER


def _clip_log_odds(probability: float, margin: float = 0.02) -> float:
    return float(compute_log_odds(min(max(probability, margin), 1 - margin)))
