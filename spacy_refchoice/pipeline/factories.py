"""The factories and their defaults. spaCy imports this for every pipeline, so it loads no model."""

from collections.abc import Callable
from pathlib import Path

from spacy.language import Language

from ..classifiers.classifier import Classifier
from ..document import Scheme
from ..encoder.discourse_parser import predict_discourse
from ..encoder.inference import DiscourseParser
from ..encoder.large_network import LargeNetwork
from ..encoder.network import ArchivedNetwork
from ..encoder.onnx_network import OnnxNetwork
from ..model_archive import MODEL_DIRECTORY, ModelArchive
from .annotation_component import AnnotationComponent
from .components import RefChoice

_ENCODER = {"encoder": {"@misc": "refchoice.Encoder.v1"}}
_CHAINS = {
    "resolver": {"@misc": "refchoice.NeuralResolver.v1"},
    "scheme": "gum",
    "overwrite": False,
}
_DISCOURSE = {"discourse": {"@misc": "refchoice.NeuralDiscourse.v1"}}


def make_encoder(
    path: str | None = None, threads: int = 1, provider: str = "CPUExecutionProvider"
) -> OnnxNetwork:
    """Return the shipped encoder, or the one exported to `path`."""
    archive = ModelArchive(Path(path) if path else MODEL_DIRECTORY / "encoder")
    return OnnxNetwork(archive, threads=int(threads), provider=provider)


def make_large_encoder(
    path: str | None = None, base_model: str | None = None, device: str | None = None
) -> LargeNetwork:
    """Return the large encoder, with the shipped adapter or the one in `path`.

    base_model: A directory with the base model, which is otherwise downloaded on first use.
    device: A PyTorch device. The default is a CUDA GPU if there is one.
    """
    archive = ModelArchive(Path(path) if path else MODEL_DIRECTORY / "large_encoder")
    base_directory = Path(base_model).absolute() if base_model else None
    return LargeNetwork(archive, base_directory=base_directory, device=device)


def make_neural_discourse() -> DiscourseParser:
    return predict_discourse


@Language.factory(
    "ref_choice",
    assigns=["doc.spans", "doc._.ref_chains", "doc._.ref_choices", "doc._.ref_agreement"],
    default_config={
        **_ENCODER,
        **_CHAINS,
        **_DISCOURSE,
        "form_classifier": {"@misc": "refchoice.FormEnsemble.v1"},
        "agreement_classifier": {"@misc": "refchoice.AgreementEnsemble.v1"},
        "set_parse": False,
        "flexible": False,
        "genre": None,
        "variety": None,
    },
    default_score_weights={
        "ref_conll_f1": 0.0,
        "ref_two_way": 0.5,
        "ref_three_way": 0.5,
        "ref_notional_ap": 0.0,
    },
)
def make_ref_choice(
    nlp: Language,
    name: str,
    encoder: ArchivedNetwork,
    resolver: Callable,
    scheme: Scheme,
    overwrite: bool,
    discourse: Callable,
    form_classifier: Classifier,
    agreement_classifier: Classifier,
    set_parse: bool,
    flexible: bool,
    genre: str | None,
    variety: str | None,
) -> RefChoice:
    _require_english(nlp, name)
    return RefChoice(
        name,
        encoder,
        resolver=resolver,
        scheme=scheme,
        overwrite=overwrite,
        discourse_parser=discourse,
        form_classifier=form_classifier,
        agreement_classifier=agreement_classifier,
        set_parse=set_parse,
        flexible=flexible,
        genre=genre,
        variety=variety,
    )


@Language.factory(
    "ref_coref",
    assigns=["doc.spans", "doc._.ref_chains"],
    default_config={**_ENCODER, **_CHAINS},
    default_score_weights={"ref_conll_f1": 0.0},
)
def make_ref_coref(
    nlp: Language,
    name: str,
    encoder: ArchivedNetwork,
    resolver: Callable,
    scheme: Scheme,
    overwrite: bool,
) -> AnnotationComponent:
    _require_english(nlp, name)
    return AnnotationComponent(name, encoder, resolver=resolver, scheme=scheme, overwrite=overwrite)


@Language.factory(
    "ref_discourse", assigns=["doc._.ref_units"], default_config={**_ENCODER, **_DISCOURSE}
)
def make_ref_discourse(
    nlp: Language, name: str, encoder: ArchivedNetwork, discourse: Callable
) -> AnnotationComponent:
    _require_english(nlp, name)
    return AnnotationComponent(name, encoder, discourse_parser=discourse)


@Language.factory(
    "ref_parser",
    assigns=["token.tag", "token.pos", "token.lemma", "token.head", "token.dep", "doc.sents"],
    default_config=_ENCODER,
)
def make_ref_parser(nlp: Language, name: str, encoder: ArchivedNetwork) -> AnnotationComponent:
    _require_english(nlp, name)
    return AnnotationComponent(name, encoder, set_parse=True)


def _require_english(nlp: Language, name: str) -> None:
    if nlp.lang != "en":
        raise ValueError(
            f"'{name}' reads English only, but the pipeline's language is '{nlp.lang}'"
        )
