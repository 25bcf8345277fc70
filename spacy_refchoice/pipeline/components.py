"""The `ref_choice` component."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..classifiers.classifier import Classifier
from ..classifiers.shapley import compute_shapley_values
from ..classifiers.vectorizer import FactorValues
from ..document import Document
from ..document.validation import parse_variety
from ..encoder.network import ArchivedNetwork
from ..linguistics.phrases import Form, Phrase, read_phrases
from ..math_utils import compute_log_odds
from ..model_archive import ModelArchive
from ..prediction.agreement import predict_notional_probabilities
from ..prediction.datasets import Task, collect_dataset, score_classifiers
from ..prediction.form import predict_form_probabilities, uses_optional_factors
from ..prediction.instances import Instances, extract_flexible_instances, extract_instances
from .annotation_component import AnnotationComponent, Prediction
from .doc_writer import dump_agreement, dump_choices, dump_verbs
from .records import Explanation
from .scoring import PER_TYPE_KEY, score_classes, score_predicted_chains
from .span_groups import get_span


class RefChoice(AnnotationComponent):
    """Predicts the missing annotations, then referential form and notional agreement.

    flexible: Compute each choice's factors from the predicted earlier forms, not the observed.
    genre, variety: The defaults for `doc._.ref_genre` and `doc._.ref_variety`.
    """

    model_names = ("encoder", "form", "agreement")

    def __init__(
        self,
        name: str,
        network: ArchivedNetwork,
        *,
        form_classifier: Classifier,
        agreement_classifier: Classifier,
        flexible: bool = False,
        genre: str | None = None,
        variety: str | None = None,
        **annotation_settings: Any,
    ) -> None:
        super().__init__(name, network, **annotation_settings)
        self.form_classifier = form_classifier
        self.agreement_classifier = agreement_classifier
        self.flexible = flexible
        self.genre = genre
        self.variety = parse_variety(variety)

    def read_document(self, doc: Doc) -> Document:
        document = super().read_document(doc)
        document.genre = document.genre or self.genre
        document.variety = document.variety or self.variety
        return document

    def extract_instances(self, doc: Doc) -> Instances:
        """Return the anaphors of `doc` with their factors. It is not modified."""
        return self._extract_instances(*self.analyze_doc(doc))

    def _extract_instances(
        self, document: Document, phrases: list[Phrase], with_optional_factors: bool = True
    ) -> Instances:
        instances = extract_instances(
            document, phrases, with_optional_factors=with_optional_factors
        )
        if self.flexible:
            instances.choices = extract_flexible_instances(document, phrases, self.form_classifier)
        if document.gum_mentions is not None:
            # The classifiers were fitted on GUM's chains, and are more accurate on those.
            source = replace(document, mentions=document.gum_mentions, gum_mentions=None, groups={})
            instances.copy_factors(self._extract_instances(source, read_phrases(source)))
        return instances

    def _add_classifier_results(self, docs: Sequence[Doc], predictions: list[Prediction]) -> None:
        with_optional_factors = uses_optional_factors(self.form_classifier)
        batch = [
            self._extract_instances(document, phrases, with_optional_factors)
            for document, phrases, _ in predictions
        ]
        form_probs = _predict_batch(
            partial(predict_form_probabilities, self.form_classifier),
            [[choice.factors for choice in instances.choices] for instances in batch],
        )
        notional_probs = _predict_batch(
            partial(predict_notional_probabilities, self.agreement_classifier),
            [[pair.factors for pair in instances.agreement] for instances in batch],
        )
        for (document, phrases, data), instances, forms, notional in zip(
            predictions, batch, form_probs, notional_probs
        ):
            data.choices = dump_choices(document, phrases, instances.choices, forms)
            data.agreement = dump_agreement(phrases, instances.agreement, notional)
            data.verbs = dump_verbs(document)
            data.genre = document.genre

    def explain(self, doc: Doc, *, by_group: bool = False) -> list[Explanation]:
        """Return an explanation for each record of `doc._.ref_choices`.

        by_group: Attribute to factor groups (the prefix of a factor's name), which is faster.
        """
        instances = self.extract_instances(doc).choices
        if not instances:
            return []
        rows = [instance.factors for instance in instances]
        settings: dict[str, Any] = (
            {"get_group": _get_factor_group, "permutation_count": 1} if by_group else {}
        )
        base, groups, values = compute_shapley_values(
            self.form_classifier, rows, Form.PRONOUN, **settings
        )
        activations = compute_log_odds(
            predict_form_probabilities(self.form_classifier, rows)[:, 0].round(5)
        )
        # The residual is due to the binding rule, which is applied after the classifier.
        values = np.column_stack([values, activations - base - values.sum(axis=1)])
        return [
            Explanation(
                get_span(
                    doc, instance.anaphor.mention.start_char, instance.anaphor.mention.end_char
                ),
                activation,
                base,
                dict(zip([*groups, "syntax"], contributions)),
                instance.factors,
            )
            for instance, activation, contributions in zip(
                instances, activations.tolist(), values.tolist()
            )
        ]

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Fit the classifiers on the chains of the references. There is no `update` step.

        Fitted classifiers are unchanged if no reference has chains, as when another component is
        being trained. The agreement classifier is also unchanged if the corpus lacks either class.
        """
        references = self._annotate_references(get_examples())
        instances = [extract_instances(gold, phrases) for _, gold, phrases in references]
        if not instances and self.form_classifier.archive and self.agreement_classifier.archive:
            return
        choices, agreement = (collect_dataset(instances, task) for task in Task)
        self.form_classifier.fit(choices.rows, choices.labels)
        if self.agreement_classifier.archive is None or len(set(agreement.labels)) == 2:
            self.agreement_classifier.fit(agreement.rows, agreement.labels)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        """Score the predicted chains, and the classifiers on the chains of the references."""
        references = list(self._annotate_references(examples))
        scores = score_predicted_chains([(gold, eg.predicted) for eg, gold, _ in references])
        instances = [extract_instances(gold, phrases) for _, gold, phrases in references]
        classifiers = self.form_classifier, self.agreement_classifier
        for name, value in score_classifiers(instances, *classifiers).items():
            scores[f"ref_{name}"] = value
        if class_scores := score_classes(instances, *classifiers):
            scores.setdefault(PER_TYPE_KEY, {}).update(class_scores)
        return scores

    def get_archive(self, name: str) -> ModelArchive:
        if name == "form":
            return self.form_classifier.fitted_archive
        if name == "agreement":
            return self.agreement_classifier.fitted_archive
        return super().get_archive(name)

    def load_archive(self, name: str, archive: ModelArchive) -> None:
        if name == "form":
            self.form_classifier.load_archive(archive)
        elif name == "agreement":
            self.agreement_classifier.load_archive(archive)
        else:
            super().load_archive(name, archive)


def _predict_batch(
    predict: Callable[[list[FactorValues]], np.ndarray], rows_by_doc: list[list[FactorValues]]
) -> list[np.ndarray]:
    """Call `predict` once on the rows of all Docs, and split the result by Doc."""
    probs = predict(list(chain.from_iterable(rows_by_doc)))
    bounds = accumulate(map(len, rows_by_doc), initial=0)
    return [probs[start:end] for start, end in pairwise(bounds)]


def _get_factor_group(factor: str) -> str:
    return factor.partition("_")[0]


def find_component(nlp: Language) -> RefChoice:
    """Return the last `ref_choice` component of `nlp`, under any name."""
    if not isinstance(nlp, Language):
        raise TypeError(f"nlp must be a spaCy Language, not {type(nlp).__name__}")
    for _, pipe in reversed(nlp.pipeline):
        if isinstance(pipe, RefChoice):
            return pipe
    raise ValueError("nlp has no ref_choice component: add it with nlp.add_pipe")
