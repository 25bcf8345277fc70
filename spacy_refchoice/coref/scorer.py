"""CoNLL F1: the mean of MUC, B-cubed and CEAF-e, matching mentions by head."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from ..document import Document, Mention
from ..linguistics.heads import find_phrase_head

METRICS = ("muc", "b_cubed", "ceaf_e", "conll")


def score_chains(pairs: Iterable[tuple[Document, list[Mention]]]) -> dict[str, float]:
    """Score predicted mentions against parsed gold documents. Singletons are excluded."""
    f1 = compute_chain_scores(pairs)[:, 2].tolist()
    return {f"{metric}_f1": value for metric, value in zip(METRICS, f1)}


def compute_chain_scores(
    pairs: Iterable[tuple[Document, list[Mention]]], *, exact: bool = False
) -> np.ndarray:
    """Return precision, recall and F1 as columns, with a row for each of `METRICS`.

    exact: Match mentions by span instead of by head.
    """
    totals = np.zeros((3, 4))
    for gold, predicted in pairs:
        sides = (_align_spans if exact else align_chains)(gold, predicted)
        totals += _compute_metric_counts(
            *({mention_id: m.chain for mention_id, m in side.items()} for side in sides)
        )
    recall = totals[:, 0] / np.maximum(totals[:, 1], 1)
    precision = totals[:, 2] / np.maximum(totals[:, 3], 1)
    f1 = 2 * recall * precision / np.maximum(recall + precision, 1e-12)
    scores = np.column_stack([precision, recall, f1])
    return np.vstack([scores, scores.mean(axis=0)])


def align_chains(
    gold: Document, predicted: list[Mention]
) -> tuple[dict[Hashable, Mention], dict[Hashable, Mention]]:
    """Return the key and response mentions by id. A matched pair shares the gold index as id."""
    assert gold.mentions is not None and gold.parse is not None
    key = _drop_singletons(gold.mentions)
    unmatched: dict[int, dict[int, Mention]] = {}
    for i, mention in key.items():
        unmatched.setdefault(find_phrase_head(gold.parse, mention.start, mention.end), {})[i] = (
            mention
        )
    exact = {mention.sort_key for mention in key.values()}
    response: dict[Hashable, Mention] = {}
    for j, found in sorted(
        _drop_singletons(predicted).items(), key=lambda x: x[1].sort_key not in exact
    ):
        words = gold.words.get_word_range(found.start_char, found.end_char)
        options = unmatched.get(find_phrase_head(gold.parse, words.start, words.stop), {})
        boundary_errors = [
            (abs(m.start - words.start) + abs(m.end - words.stop), i) for i, m in options.items()
        ]
        if boundary_errors:
            _, i = min(boundary_errors)
            del options[i]
            response[i] = found
        else:
            response["spurious", j] = found
    return dict(key.items()), response


def _align_spans(gold: Document, predicted: list[Mention]) -> list[dict[Hashable, Mention]]:
    sides = gold.mentions or [], predicted
    return [{m.sort_key: m for m in _drop_singletons(side).values()} for side in sides]


def iter_predicted_links(
    gold: Document, predicted: list[Mention]
) -> Iterator[tuple[Hashable, bool, float]]:
    """Yield each link's anaphor id, whether the previous mention corefers, and the confidence."""
    key, response = align_chains(gold, predicted)
    latest: dict[int, Hashable] = {}
    for mention_id, mention in sorted(response.items(), key=lambda item: item[1].sort_key):
        if (antecedent := latest.get(mention.chain)) is not None:
            is_correct = (
                mention_id in key
                and antecedent in key
                and key[mention_id].chain == key[antecedent].chain
            )
            yield mention_id, is_correct, mention.confidence
        latest[mention.chain] = mention_id


def _drop_singletons(mentions: list[Mention]) -> dict[int, Mention]:
    sizes = Counter(mention.chain for mention in mentions)
    return {i: mention for i, mention in enumerate(mentions) if sizes[mention.chain] > 1}


def _compute_metric_counts(key: dict[Hashable, int], response: dict[Hashable, int]) -> np.ndarray:
    """Return, per metric, the numerator and denominator of recall, then of precision."""
    # SciPy is slow to import, and only scoring needs it.
    from scipy.optimize import linear_sum_assignment

    key_sizes, response_sizes = Counter(key.values()), Counter(response.values())
    shared = Counter((key[m], response[m]) for m in key.keys() & response.keys())
    links = sum(count - 1 for count in shared.values())
    rows = {chain: i for i, chain in enumerate(key_sizes)}
    columns = {chain: i for i, chain in enumerate(response_sizes)}
    similarity = np.zeros((len(rows), len(columns)))
    for (k, r), count in shared.items():
        similarity[rows[k], columns[r]] = 2 * count / (key_sizes[k] + response_sizes[r])
    matched = similarity[linear_sum_assignment(similarity, maximize=True)].sum()
    recalled = sum(count * count / key_sizes[k] for (k, _), count in shared.items())
    precise = sum(count * count / response_sizes[r] for (_, r), count in shared.items())
    return np.array(
        [
            [links, len(key) - len(key_sizes), links, len(response) - len(response_sizes)],
            [recalled, len(key), precise, len(response)],
            [matched, len(key_sizes), matched, len(response_sizes)],
        ]
    )
