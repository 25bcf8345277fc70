"""A job's picklable settings, and the per-process pipeline that is built from them."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..document import Scheme
from ..document.validation import MAX_CHARACTERS
from ..formats.input_records import InputRecord, ReadOptions
from ..formats.readers import Annotation, read_record
from ..model_archive import ModelArchive
from ..pipeline.components import RefChoice

RESOLVERS = {
    "neural": "NeuralResolver",
    "nearest": "NearestResolver",
    "hobbs": "HobbsResolver",
    "centering": "CenteringResolver",
    "lappin-leass": "LappinLeassResolver",
    "mention-pair": "MentionPairResolver",
    "clustering": "ClusteringResolver",
}
# A `Vocab` never frees strings, so the pipeline is reloaded after this many to bound memory.
_MAX_NEW_STRINGS = 100_000
# spaCy splits affixes in quadratic time, so a long run without whitespace is kept as one token.
_LONG_TOKEN_PATTERN = re.compile(".{500}")


@dataclass(frozen=True)
class Settings:
    read_options: ReadOptions = ReadOptions()
    predict: frozenset[Annotation] = frozenset()
    #: A spaCy pipeline to run first, by name or directory.
    model: str | None = None
    #: A directory that `refchoice train` wrote.
    classifiers: Path | None = None
    resolver: str | None = None
    threshold: float | None = None
    scheme: str | None = None
    genre: str | None = None
    variety: str | None = None
    #: "default", "large", or the directory of a trained encoder.
    encoder: str | None = None
    base_model: Path | None = None

    @property
    def selects_resolver(self) -> bool:
        return bool(self.resolver) or self.threshold is not None

    def build_component_config(self) -> dict[str, Any]:
        """Return the settings that differ from the component's defaults."""
        config: dict[str, Any] = {
            "scheme": self.scheme,
            "genre": self.genre,
            "variety": self.variety,
        }
        if self.scheme not in (None, *get_args(Scheme)):
            raise ValueError(f"the scheme must be 'gum' or 'ontonotes', not '{self.scheme}'")
        if self.selects_resolver:
            name = self.resolver or "neural"
            if name not in RESOLVERS:
                raise ValueError(f"--resolver must be one of {', '.join(RESOLVERS)}, not '{name}'")
            config["resolver"] = {"@misc": f"refchoice.{RESOLVERS[name]}.v1"}
            if self.threshold is not None:
                if name not in ("neural", "mention-pair"):
                    raise ValueError("only the neural and mention-pair resolvers take a threshold")
                config["resolver"]["threshold"] = self.threshold
        config["encoder"] = self._build_encoder_config()
        if self.classifiers:
            saved = [name for name in ("form", "agreement") if (self.classifiers / name).is_dir()]
            if not saved:
                raise FileNotFoundError(f"{self.classifiers} contains no trained classifier")
            for name in saved:
                path = str(self.classifiers / name)
                config[f"{name}_classifier"] = {
                    "@misc": "refchoice.SavedClassifier.v1",
                    "path": path,
                }
        return {key: value for key, value in config.items() if value}

    def _build_encoder_config(self) -> dict[str, str]:
        config, is_large = {}, self.encoder == "large"
        if self.encoder and self.encoder not in ("default", "large"):
            if not Path(self.encoder).is_dir():
                raise ValueError(f"--encoder is not default, large or a directory: {self.encoder}")
            config["path"] = self.encoder
            is_large = "base_model" in ModelArchive(Path(self.encoder)).meta
        if is_large:
            config["@misc"] = "refchoice.LargeEncoder.v1"
        if self.base_model:
            if not is_large:
                raise ValueError("--base-model needs --encoder large")
            config["base_model"] = str(self.base_model)
        return config


class Pipeline:
    """The spaCy pipeline for `settings`."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.nlp: Language = spacy.load(settings.model) if settings.model else spacy.blank("en")
        self.nlp.max_length = MAX_CHARACTERS
        if isinstance(self.nlp.tokenizer, Tokenizer) and self.nlp.tokenizer.token_match is None:
            self.nlp.tokenizer.token_match = _LONG_TOKEN_PATTERN.match
        config = settings.build_component_config()
        saved = [pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, RefChoice)]
        if saved and config:
            raise ValueError(f"{settings.model} has its own ref_choice, whose settings are fixed")
        component = saved[-1] if saved else self.nlp.add_pipe("ref_choice", config=config)
        assert isinstance(component, RefChoice)
        self.component = component
        # A corrupt model fails once here, not for every record.
        for name in component.model_names:
            _ = component.get_archive(name).files
        component.network.load_model()
        self._initial_string_count = len(self.nlp.vocab.strings)

    @property
    def exceeds_vocab_limit(self) -> bool:
        return len(self.nlp.vocab.strings) - self._initial_string_count > _MAX_NEW_STRINGS

    def prepare_doc(self, doc: Doc) -> Doc:
        """Run the other components, unless they would overwrite a gold parse."""
        if not doc.has_annotation("DEP"):
            for _, pipe in self.nlp.pipeline:
                doc = doc if pipe is self.component else pipe(doc)
        return doc

    def read_doc(self, input_record: InputRecord) -> Doc:
        """Return the record as a Doc on which the other components have run."""
        settings = self.settings
        doc = read_record(
            self.nlp,
            input_record,
            settings.read_options,
            settings.predict,
            keep_predicted_chains=not (
                settings.selects_resolver or settings.encoder or settings.scheme
            ),
        )
        return self.prepare_doc(doc)


_load_pipeline = lru_cache(maxsize=1)(Pipeline)


def get_pipeline(settings: Settings) -> Pipeline:
    """Return this process's cached pipeline."""
    if _load_pipeline(settings).exceeds_vocab_limit:
        _load_pipeline.cache_clear()
    return _load_pipeline(settings)
