"""The rhetorical tree over the units that the encoder found."""

import numpy as np

from ..document import Discourse, Document, Words
from .inference import EncoderOutput
from .tree_decoding import decode_tree

#: The offsets from a unit to its candidate heads. 0 means that the head is out of range.
HEAD_OFFSETS = np.arange(-30, 10)
_BATCH_SIZE = 512


def predict_discourse(document: Document, encoder_output: EncoderOutput) -> Discourse:
    words, network = document.words, encoder_output.network
    starts = encoder_output.unit_starts.tolist()
    if len(starts) == 1:
        return Discourse(starts, [0], ["ROOT"])
    positions = get_unit_positions(words, encoder_output.parse.sentences, starts)
    candidates = get_head_candidates(len(starts))
    batches = []
    for start in range(0, len(starts), _BATCH_SIZE):
        batch = candidates[start : start + _BATCH_SIZE]
        context = slice(batch.min(), batch.max() + 1)
        batches.append(
            network.run(
                "units",
                vectors=encoder_output.unit_vectors[context],
                places=positions[context],
                candidates=batch - context.start,
            )
        )
    heads = decode_tree(np.concatenate([batch["scores"] for batch in batches]), candidates)
    units = np.arange(len(starts))
    chosen = np.concatenate([batch["relations"] for batch in batches])[
        units, heads - units - HEAD_OFFSETS[0]
    ]
    relations = [network.labels.relations[relation] for relation in chosen.tolist()]
    root, *extra_roots = (unit for unit, head in enumerate(heads) if head == unit)
    relations[root] = "ROOT"
    for previous, unit in zip([root, *extra_roots], extra_roots):
        heads[unit], relations[unit] = previous, "joint-other"
    return Discourse(starts, heads, relations)


def get_head_candidates(unit_count: int) -> np.ndarray:
    """Return each unit's candidate heads. One outside the text is replaced by the unit itself."""
    units = np.arange(unit_count)[:, None]
    candidates = units + HEAD_OFFSETS
    return np.where((candidates >= 0) & (candidates < unit_count), candidates, units)


def get_unit_positions(words: Words, sentences: list[int], starts: list[int]) -> np.ndarray:
    """Return each unit's sentence index and paragraph index."""
    return np.array([(sentences[word], words.paragraphs[word]) for word in starts])
