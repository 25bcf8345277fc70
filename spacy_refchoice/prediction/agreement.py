"""Notional agreement, of pronouns and of verbs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..classifiers.classifier import Classifier
from ..classifiers.vectorizer import FactorValues
from ..document import Document, Mention
from ..linguistics.heads import expand_head
from ..linguistics.number import NotionalType, get_notional_type, get_verb_number, is_singular_noun
from ..linguistics.phrases import Phrase, read_phrase
from ..linguistics.slots import find_child, find_finite_verb
from .agreement_factors import compute_agreement_factors
from .agreement_pairs import find_singular_antecedent
from .context import Context

STRICT, NOTIONAL = "strict", "notional"
_VERB_NUMBERS = {"VBZ": "singular", "was": "singular", "VBP": "plural", "were": "plural"}


@dataclass(slots=True)
class AgreementInstance:
    """A pronoun after a singular noun phrase. `type` is None for a singular pronoun."""

    index: int
    anaphor: Phrase
    antecedent: Phrase
    factors: FactorValues
    type: NotionalType | None

    @property
    def label(self) -> str:
        return NOTIONAL if self.anaphor.plural else STRICT


@dataclass(slots=True)
class VerbInstance:
    """A singular subject and the verb that agrees with it. `type` is None for a singular verb."""

    subject: Phrase
    verb: int
    #: The main verb or copula. It differs from `verb` if that is an auxiliary.
    lexical_verb: int
    type: NotionalType | None

    @property
    def label(self) -> str:
        return NOTIONAL if self.type else STRICT


def make_agreement_instance(
    context: Context, index: int, anaphor: Phrase
) -> AgreementInstance | None:
    """Return None unless `anaphor` is a pronoun with a singular antecedent."""
    antecedent = find_singular_antecedent(context, anaphor)
    if antecedent is None:
        return None
    factors = compute_agreement_factors(context, anaphor, antecedent)
    notional_type = (
        get_notional_type(context.words, context.parse, antecedent) if anaphor.plural else None
    )
    return AgreementInstance(index, anaphor, antecedent, factors, notional_type)


def find_verb_instances(
    document: Document, numbers: tuple[str, ...] = ("singular", "plural")
) -> Iterator[VerbInstance]:
    """Yield each singular subject whose verb follows it and shows one of `numbers`."""
    words, parse = document.words, document.parse
    assert parse is not None
    for word, (tag, dep) in enumerate(zip(parse.tags, parse.deps)):
        if tag not in ("NN", "NNP") or dep not in ("nsubj", "nsubj:pass"):
            continue
        predicate = parse.heads[word]
        verb = find_finite_verb(parse, predicate)
        # `get_verb_number` decides. This test only avoids reading most of the phrases.
        number = _VERB_NUMBERS.get(parse.tags[verb]) or _VERB_NUMBERS.get(words.lower[verb])
        if verb < word or number not in numbers:
            continue
        start, end = expand_head(parse, word)
        subject = read_phrase(
            words, parse, Mention(start, end, *words.get_char_offsets(start, end), -1)
        )
        if is_singular_noun(parse, subject) and get_verb_number(words, parse, subject) == number:
            copula = find_child(parse, predicate, ("cop",))
            notional_type = get_notional_type(words, parse, subject) if number == "plural" else None
            yield VerbInstance(
                subject, verb, predicate if copula is None else copula, notional_type
            )


def predict_notional_probabilities(classifier: Classifier, rows: list[FactorValues]) -> np.ndarray:
    return classifier.predict_proba(rows, (STRICT, NOTIONAL))[:, 1]
