import json

import pytest
import spacy

pytestmark = pytest.mark.experimental


def test_a_trained_experimental_coref_feeds_ref_choice(project, sample):
    corpus = [f"--vars.experimental_{split}={sample}" for split in ("train", "dev")]
    directory = project("experimental", *corpus, "--vars.experimental_steps=200")
    nlp = spacy.load(directory / "training" / "experimental" / "model-last")
    nlp.add_pipe("ref_choice")
    doc = nlp(json.loads(sample.read_text().splitlines()[0])["text"])
    expected_chains = [
        [span.start for span in group] for key, group in doc.spans.items() if "head" in key
    ]
    assert expected_chains
    assert sorted([span.start for span in chain] for chain in doc._.ref_chains) == sorted(
        map(sorted, expected_chains)
    )
    assert doc._.ref_data["source"] == "given"
    assert len(doc._.ref_choices) >= len(expected_chains)
