"""Locates the pretrained model that an encoder is built on."""

from pathlib import Path

BASE_MODEL_FILES = ("config.json", "model.safetensors", "tokenizer.json")


def fetch_base_model(name: str, revision: str | None) -> Path:
    """Return the directory of a Hugging Face model, downloading it unless it is in the cache."""
    from huggingface_hub import hf_hub_download

    try:
        paths = [hf_hub_download(name, file, revision=revision) for file in BASE_MODEL_FILES]
    except OSError as error:
        raise FileNotFoundError(
            f"{name} is not in the Hugging Face cache and could not be downloaded. Fetch"
            f" {', '.join(BASE_MODEL_FILES)} from https://huggingface.co/{name}/tree/{revision}"
            " into a directory, and pass that directory as the base model"
        ) from error
    return Path(paths[0]).parent


def check_base_directory(directory: Path) -> Path:
    if missing := [file for file in BASE_MODEL_FILES if not (directory / file).is_file()]:
        raise FileNotFoundError(f"the base model directory {directory} lacks {', '.join(missing)}")
    return directory
