"""The page's four views: what each one marks in the text and lists beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ...pipeline.components import RefChoice
from ...pipeline.doc_reader import get_source_text
from ..rules import check
from .cards import CardWriter, is_unexpected

#: The longest chains get one color each, and the others are gray. page.css defines the colors.
_COLOR_COUNT = 6


class Annotation(NamedTuple):
    """A character range with the lines of its card."""

    start: int
    end: int
    card: Sequence[str]
    #: The names of `data-` attributes that page.css and page.js read, with their values.
    attributes: Mapping[str, object]


class ListItem(NamedTuple):
    label: str
    detail: str
    #: Either `chain`, which the item filters by, or `target`, the range that it scrolls to.
    attributes: Mapping[str, object]


@dataclass
class View:
    name: str
    title: str
    annotations: list[Annotation] = field(default_factory=list)
    items: list[ListItem] = field(default_factory=list)

    def add_span(self, span: Span, card: Sequence[str], **attributes: object) -> None:
        self.annotations.append(Annotation(span.start_char, span.end_char, card, attributes))

    def add_item(self, label: str, detail: str) -> None:
        """List the latest annotation."""
        start, end, *_ = self.annotations[-1]
        self.items.append(ListItem(label, detail, {"target": f"{start}-{end}"}))


def build_views(doc: Doc, component: RefChoice) -> list[View]:
    findings, writer = check(doc), CardWriter(get_source_text(doc))
    findings_view = View("findings", "Findings")
    for finding in findings:
        card = writer.describe_finding(finding)
        findings_view.annotations.append(Annotation(finding.start, finding.end, card, {}))
        findings_view.add_item(writer.get_text(finding.start, finding.end), card[0])
    return [
        _build_chains_view(doc, writer),
        _build_forms_view(doc, component, writer),
        _build_agreement_view(doc, writer),
        findings_view,
    ]


def _build_chains_view(doc: Doc, writer: CardWriter) -> View:
    view = View("chains", "Chains")
    mentions = {(m.chain, m.span.start, m.span.end): m for m in doc._.ref_mentions}
    for rank, chain in enumerate(sorted(doc._.ref_chains, key=len, reverse=True)):
        attributes = {"chain": rank + 1} | ({"color": rank} if rank < _COLOR_COUNT else {})
        name = writer.get_span_text(chain.representative)
        view.items.append(ListItem(name, f"×{len(chain)}", attributes))
        for index, span in enumerate(chain):
            card = writer.describe_mention(mentions[chain.id, span.start, span.end], chain, index)
            view.add_span(span, card, **attributes)
    return view


def _build_forms_view(doc: Doc, component: RefChoice, writer: CardWriter) -> View:
    view = View("forms", "Predicted forms")
    for choice, explanation in zip(doc._.ref_choices, component.explain(doc, by_group=True)):
        if not choice.has_choice:
            continue
        attributes = {"form": choice.predicted, "unexpected": "" if is_unexpected(choice) else None}
        view.add_span(choice.span, writer.describe_choice(choice, explanation), **attributes)
        if is_unexpected(choice):
            view.add_item(writer.get_span_text(choice.span), f"A {choice.predicted} is likelier")
    return view


def _build_agreement_view(doc: Doc, writer: CardWriter) -> View:
    view = View("agreement", "Notional agreement")
    pairs = [
        (record.span, record.antecedent, record.notional, writer.describe_agreement(record))
        for record in doc._.ref_agreement
    ]
    for record in doc._.ref_verb_agreement:
        verb = doc[record.verb.i : record.verb.i + 1]
        pairs.append((verb, record.subject, True, writer.describe_verb_agreement(record)))
    for span, singular, is_notional, card in sorted(pairs, key=lambda pair: pair[0].start):
        if is_notional:
            view.add_span(singular, card, number="antecedent")
        view.add_span(span, card, number="notional" if is_notional else "strict")
        if is_notional:
            view.add_item(writer.get_span_text(span), f"for {writer.quote_span(singular)}")
    return view
