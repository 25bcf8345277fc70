"""The mention-pair model. With logistic regression it is also the log-linear pronoun model."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..classifiers.classifier import Classifier
from ..document import Document, Mention
from ..encoder.inference import EncoderOutput
from .candidates import CandidateSet
from .pair_features import PairFeatureExtractor

CLASSES = ("different", "same")
_BATCH_SIZE = 256
_REPORTED_FEATURES = ("kinds", "match", "distance", "binding", "alias", "wordnet_class")


@dataclass(frozen=True)
class MentionPairResolver:
    """best_first: Select the most probable antecedent above `threshold` instead of the closest."""

    classifier: Classifier
    best_first: bool
    threshold: float

    def __call__(self, document: Document, encoder_output: EncoderOutput) -> list[Mention]:
        candidate_set = CandidateSet.from_encoder_output(document, encoder_output)
        pairs = PairFeatureExtractor(candidate_set)
        candidates = pairs.iter_candidates()
        while batch := list(islice(candidates, _BATCH_SIZE)):
            rows = [pairs.extract_features(i, j) for i, earlier in batch for j in earlier]
            probs, offset = self.classifier.predict_proba(rows, CLASSES)[:, 1], 0
            for anaphor, earlier in batch:
                anaphor_probs = probs[offset : offset + len(earlier)]
                if (anaphor_probs > self.threshold).any():
                    k = int(
                        np.argmax(
                            anaphor_probs if self.best_first else anaphor_probs > self.threshold
                        )
                    )
                    evidence = ", ".join(
                        f"{name}: {rows[offset + k][name]}" for name in _REPORTED_FEATURES
                    )
                    candidate_set.link_mention(
                        anaphor,
                        earlier[k],
                        f"probability {anaphor_probs[k]:.2f} ({evidence})",
                        anaphor_probs[k].item(),
                    )
                offset += len(earlier)
        return candidate_set.mentions
