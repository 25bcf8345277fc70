"""Extracts the instances of both tasks in one pass, for training and for prediction."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from ..classifiers.classifier import Classifier
from ..document import Document
from ..linguistics.phrases import CHOICES, Phrase
from .agreement import AgreementInstance, make_agreement_instance
from .context import Context
from .form import FormInstance, convert_to_form, make_form_instance, predict_form_probabilities


@dataclass
class Instances:
    choices: list[FormInstance] = field(default_factory=list)
    agreement: list[AgreementInstance] = field(default_factory=list)

    def copy_factors(self, source: "Instances") -> None:
        """Replace the factors of each anaphor that `source`, from the same text, also has."""
        _copy_factors(source.choices, self.choices)
        _copy_factors(source.agreement, self.agreement)


def _copy_factors(
    sources: Sequence[FormInstance | AgreementInstance],
    targets: Sequence[FormInstance | AgreementInstance],
) -> None:
    # The spans may differ, and a coordination has the same head as its first conjunct.
    get_key = attrgetter("anaphor.head", "anaphor.is_coordination")
    factors = {get_key(instance): instance.factors for instance in sources}
    for instance in targets:
        instance.factors = factors.get(get_key(instance), instance.factors)


def extract_instances(
    document: Document, phrases: list[Phrase], *, with_optional_factors: bool = True
) -> Instances:
    instances = Instances()
    if len({phrase.mention.chain for phrase in phrases}) == len(phrases):
        return instances
    context = Context(document, with_optional_factors=with_optional_factors)
    for i, anaphor in context.iter_anaphors(phrases):
        if anaphor.person == 3:
            instances.choices.append(make_form_instance(context, i, anaphor))
        if pair := make_agreement_instance(context, i, anaphor):
            instances.agreement.append(pair)
    return instances


def extract_flexible_instances(
    document: Document, phrases: list[Phrase], classifier: Classifier
) -> list[FormInstance]:
    """Return the choices, each conditioned on the earlier predicted forms, not the written ones."""
    context, instances, phrases = Context(document), [], list(phrases)
    for i, anaphor in context.iter_anaphors(phrases):
        if anaphor.person == 3:
            instances.append(make_form_instance(context, i, anaphor))
            if anaphor.form in CHOICES:
                form = CHOICES[
                    predict_form_probabilities(classifier, [instances[-1].factors]).argmax()
                ]
                phrases[i] = convert_to_form(
                    anaphor, form, context.referents[anaphor.mention.chain]
                )
    return instances
