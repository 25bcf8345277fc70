"""Registered baselines. spaCy imports this module for every pipeline, so imports are deferred."""

from pathlib import Path

from ..classifiers.classifier import Classifier
from ..encoder.inference import DiscourseParser, Resolver
from ..model_archive import MODEL_DIRECTORY, ModelArchive


def make_nearest_resolver() -> Resolver:
    from .nearest import resolve_nearest

    return resolve_nearest


def make_hobbs_resolver() -> Resolver:
    from .hobbs import resolve_hobbs

    return resolve_hobbs


def make_centering_resolver() -> Resolver:
    from .centering import resolve_centering

    return resolve_centering


def make_lappin_leass_resolver() -> Resolver:
    from .lappin_leass import resolve_lappin_leass

    return resolve_lappin_leass


def make_clustering_resolver() -> Resolver:
    from .clustering import resolve_clustering

    return resolve_clustering


def make_mention_pair_resolver(
    model: str = "logistic", best_first: bool = True, threshold: float = 0.22
) -> Resolver:
    """model: "logistic", "tree", or the directory of a fitted classifier."""
    from .mention_pair import MentionPairResolver

    directory = MODEL_DIRECTORY / f"pair_{model}" if model in ("logistic", "tree") else Path(model)
    return MentionPairResolver(
        Classifier(None, archive=ModelArchive(directory)), best_first, float(threshold)
    )


def make_cue_phrase_parser() -> DiscourseParser:
    from .cue_phrases import parse_cue_phrase_discourse

    return parse_cue_phrase_discourse
