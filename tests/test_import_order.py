"""A package imports only from lower layers, and the wheel never imports `scripts`."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE_DIRECTORY = Path(__file__).parent.parent / "spacy_refchoice"
LAYERS = [
    {"errors"},
    {"document", "math_utils", "model_archive"},
    {"linguistics"},
    {"classifiers", "encoder"},
    {"coref", "prediction"},
    {"baselines"},
    {"pipeline"},
    {"formats"},
    {"editing"},
    {"linter", "studies"},
    {"cli"},
    {"__init__", "__main__"},
]
LAYER_INDICES = {name: index for index, layer in enumerate(LAYERS) for name in layer}


def iter_imported_names(path):
    """Yield the absolute name of every import in `path`, including those inside functions."""
    package = ".".join(path.relative_to(PACKAGE_DIRECTORY.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def get_subpackage(path):
    return path.relative_to(PACKAGE_DIRECTORY).parts[0].removesuffix(".py")


def is_allowed_import(importer, imported_name):
    root, _, remainder = imported_name.partition(".")
    if root != PACKAGE_DIRECTORY.name:
        return root != "scripts"
    imported = remainder.partition(".")[0]
    imported_index = LAYER_INDICES.get(imported, LAYER_INDICES["__init__"])
    return imported == importer or imported_index < LAYER_INDICES[importer]


def test_every_subpackage_has_a_layer():
    assert set(map(get_subpackage, PACKAGE_DIRECTORY.rglob("*.py"))) == LAYER_INDICES.keys()


@pytest.mark.parametrize("subpackage", sorted(LAYER_INDICES))
def test_subpackage_imports_only_lower_layers(subpackage):
    violations = [
        (path.name, name)
        for path in PACKAGE_DIRECTORY.rglob("*.py")
        if get_subpackage(path) == subpackage
        for name in iter_imported_names(path)
        if not is_allowed_import(subpackage, name)
    ]
    assert violations == []
