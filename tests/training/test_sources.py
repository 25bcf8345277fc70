import json
import zipfile
from dataclasses import replace

import pytest
from builders import annotate_marked_text

from scripts.training.sources import compute_checksum, unpack_sources, verify_sources
from spacy_refchoice.coref.scorer import score_chains
from spacy_refchoice.pipeline.doc_reader import read_document


def test_archives_are_laid_out_and_checked(tmp_path):
    with zipfile.ZipFile(tmp_path / "gap.zip", "w") as archive:
        archive.writestr("gap-main/gap-validation.tsv", "rows")
        archive.writestr("gap-main/README.md", "words")
    config, sources = tmp_path / "sources.cfg", tmp_path / "sources"

    def write_config(sha256):
        settings = {
            "directory": "gap",
            "members": "[^/]+/(gap-.*)",
            "checked": "gap-.*",
            "sha256": sha256,
            "pinned": True,
        }
        config.write_text(
            "[gap]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
        )

    write_config("unknown")
    unpack_sources(config, tmp_path, sources)
    assert [path.name for path in (sources / "gap").iterdir()] == ["gap-validation.tsv"]
    with pytest.raises(ValueError, match="gap: .* has the checksum"):
        verify_sources(config, sources)
    write_config(compute_checksum(sources / "gap", "gap-.*"))
    verify_sources(config, sources)


def test_conll_f1_of_a_split_chain(nlp):
    gold = read_document(
        annotate_marked_text(nlp, "[Ann]0 said [she]0 lost [her]0 hat, so [she]0 left.")
    )
    halves = [replace(mention, chain=i // 2) for i, mention in enumerate(gold.mentions)]
    assert score_chains([(gold, gold.mentions)])["conll_f1"] == 1
    assert score_chains([(gold, halves)]) == pytest.approx(
        {
            "muc_f1": 4 / 5,
            "b_cubed_f1": 2 / 3,
            "ceaf_e_f1": 4 / 9,
            "conll_f1": (4 / 5 + 2 / 3 + 4 / 9) / 3,
        }
    )
