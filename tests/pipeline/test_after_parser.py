import os

import pytest
import spacy
from builders import get_chain_texts

pytestmark = pytest.mark.extras
ATTRIBUTES = ["TAG", "POS", "LEMMA", "HEAD", "DEP", "ENT_TYPE", "SENT_START"]


@pytest.mark.shipped_weights
def test_after_en_core_web_sm():
    nlp = spacy.load(os.environ.get("EN_CORE_WEB_SM", "en_core_web_sm"))
    text = "The committee met in Leeds.\n\nThey wrote to  Maria Lopez, and she was proud of them."
    before = nlp(text).to_array(ATTRIBUTES).tolist()
    component = nlp.add_pipe("ref_choice", config={"set_parse": True})
    doc = nlp(text)
    assert doc.to_array(ATTRIBUTES).tolist() == before
    assert get_chain_texts(doc) == [["The committee", "They", "them"], ["Maria Lopez", "she"]]
    roles = [case.factors["anaphor_role"] for case in component.extract_instances(doc).choices]
    assert roles == ["subject", "subject", "oblique"]
