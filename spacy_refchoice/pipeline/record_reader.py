"""Builds the public records from a Doc's stored data."""

from bisect import bisect_left, bisect_right
from typing import Any

from spacy.tokens import Doc, Span

from .records import Agreement, Chain, Choice, Group, MentionRecord, Unit, VerbAgreement
from .span_groups import get_span, get_span_group_source
from .storage import StoredData, get_stored_data, is_sliced_from_annotated_doc
from .tables import MentionRow, Table


class RecordReader:
    """`data` has the typed rows, and the methods build records. An unannotated Doc has none."""

    def __init__(self, doc: Doc) -> None:
        data = get_stored_data(doc)
        length = doc[-1].idx + len(doc[-1].text_with_ws) if doc else 0
        if data is None and (get_span_group_source(doc) or is_sliced_from_annotated_doc(doc)):
            raise ValueError(
                "doc._.ref_data was dropped by Span.as_doc, Doc.from_docs, Doc.to_json or a DocBin"
                " without store_user_data=True: run the component on it again"
            )
        data = data or StoredData(length)
        if data.length != length:
            raise ValueError(
                f"doc._.ref_data covers {data.length} characters, but doc.text has {length}:"
                " run the component on it again"
            )
        self.doc = doc
        self.data = data
        # Input mentions have no head or kind until a component has run.
        self.mentions = Table(MentionRow) if data.representatives is None else data.mentions
        self._starts = data.mentions.get_column("start")
        self._ends = data.mentions.get_column("end")
        self._chain_ids = data.mentions.get_column("chain")

    def get_offsets(self, mention_index: int) -> tuple[int, int]:
        return self._starts[mention_index], self._ends[mention_index]

    def get_span(self, mention_index: int) -> Span:
        return get_span(self.doc, *self.get_offsets(mention_index))

    def get_chain(self, chain_id: int) -> Chain:
        indices, representatives = self.data.chains[chain_id], self.data.representatives
        representative = representatives[chain_id] if representatives else indices[0]
        spans, names = tuple(map(self.get_span, indices)), self.data.names
        name, aliases, pronouns = names[chain_id] if names else (None, [], [])
        return Chain(
            chain_id, spans, self.get_span(representative), name, tuple(aliases), tuple(pronouns)
        )

    def get_chain_id(self, mention_index: int) -> int | None:
        """Return None for a predicted singleton."""
        chain_id = self._chain_ids[mention_index]
        return chain_id if chain_id < len(self.data.chains) else None

    def get_status(self, mention_index: int) -> str:
        chain_id = self.get_chain_id(mention_index)
        is_first = chain_id is None or self.data.chains[chain_id][0] == mention_index
        return "new" if is_first else "old"

    def get_mention(self, mention_index: int) -> MentionRecord:
        row = self.mentions[mention_index]
        return MentionRecord(
            span=self.get_span(mention_index),
            chain=self.get_chain_id(mention_index),
            head=get_span(self.doc, row.head[0], row.head[1])[0],
            kind=row.kind,
            entity_type=row.entity_type,
            status=self.get_status(mention_index),
            confidence=row.confidence,
            link=None if row.link is None else self.get_span(row.link),
            rivals=[(self.get_span(rival), probability) for rival, probability in row.rivals],
            reason=row.reason,
        )

    def get_choice(self, index: int) -> Choice:
        row = self.data.choices[index]
        return Choice(
            span=self.get_span(row.mention),
            chain=self._chain_ids[row.mention],
            antecedent=self.get_span(row.antecedent),
            observed=row.observed,
            predicted=row.predicted,
            probs=row.probs_by_form,
            zero_antecedent=get_span(self.doc, row.zero[0], row.zero[1]) if row.zero else None,
            group_antecedent=[self.get_span(member) for member in row.group],
            competitor=None if row.competitor is None else self.get_span(row.competitor),
            has_choice=row.has_choice,
        )

    def get_agreement(self, index: int) -> Agreement:
        row = self.data.agreement[index]
        return Agreement(
            span=self.get_span(row.mention),
            chain=self._chain_ids[row.mention],
            antecedent=self.get_span(row.antecedent),
            notional=row.notional,
            probability=row.probability,
            type=row.type,
        )

    def get_verb_agreement(self, index: int) -> VerbAgreement:
        row = self.data.verbs[index]
        subject, verb = (get_span(self.doc, start, end) for start, end in (row.subject, row.verb))
        return VerbAgreement(subject, verb[0], row.type)

    def get_unit(self, index: int) -> Unit:
        row = self.data.units[index]
        head = None if row.head == index else row.head
        return Unit(get_span(self.doc, row.start, row.end), head, row.relation)

    def get_group_indices(self) -> list[tuple[int, list[int]]]:
        """Return each group's first mention, and each member's last mention before it."""
        if not self.data.groups:
            return []
        chains: dict[int, list[int]] = {}
        for mention_index, chain_id in enumerate(self._chain_ids):
            chains.setdefault(chain_id, []).append(mention_index)
        groups = []
        for chain_id, members in self.data.groups:
            first = chains[chain_id][0]
            latest = (chains[m][max(bisect_left(chains[m], first) - 1, 0)] for m in members)
            groups.append((first, sorted(latest)))
        return groups

    def get_groups(self) -> list[Group]:
        return [
            Group(self.get_span(mention_index), [*map(self.get_span, members)])
            for mention_index, members in self.get_group_indices()
        ]

    def find_span_mention(self, span: Span) -> int | None:
        """Return the index of the first mention with exactly the tokens of `span`."""
        starts = self.mentions.get_column("start")
        first_token_end = span[0].idx + len(span[0]) if span else span.start_char
        first, stop = bisect_left(starts, span.start_char - 1), bisect_left(starts, first_token_end)
        for mention_index in range(first, stop):
            candidate = self.get_span(mention_index)
            if (candidate.start, candidate.end) == (span.start, span.end):
                return mention_index
        return None

    def find_token_mention(self, start: int, end: int) -> int | None:
        """Return the index of the shortest mention that overlaps characters `start` to `end`."""
        starts, ends = self.mentions.get_column("start"), self._ends
        first = bisect_left(starts, start - self.data.longest_mention)
        indices = (i for i in range(first, bisect_right(starts, end - 1)) if ends[i] > start)
        return min(indices, key=lambda i: ends[i] - starts[i], default=None)


def find_row_index(table: Table[Any], mention_index: int | None) -> int | None:
    """Return the index of the row whose `mention` is `mention_index`, or None."""
    if mention_index is None:
        return None
    column = table.get_column("mention")
    index = bisect_left(column, mention_index)
    return index if index < len(column) and column[index] == mention_index else None
