import spacy
from builders import get_results
from spacy.training import Example

from spacy_refchoice.document import Mention
from spacy_refchoice.document.nesting import remove_crossing_mentions

TEXT = "The committee met on Monday. They approved the plan."


def test_training_a_textcat_keeps_the_shipped_classifiers(nlp):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("textcat")
    pipeline.add_pipe("ref_choice")
    examples = [Example.from_dict(pipeline.make_doc(TEXT), {"cats": {"news": 1, "other": 0}})]
    pipeline.update(examples, sgd=pipeline.initialize(lambda: examples))
    assert "cats_score" in pipeline.evaluate(examples)
    assert get_results(pipeline(TEXT)) == get_results(nlp(TEXT))


def test_of_two_crossing_mentions_the_one_in_the_longer_chain_is_kept():
    singleton, name, nested = Mention(0, 3, 0, 3, 0), Mention(2, 5, 2, 5, 1), Mention(3, 4, 3, 4, 2)
    pronoun = Mention(6, 7, 6, 7, 1, link=1, rivals=((0, 0.2), (2, 0.1)))
    assert remove_crossing_mentions([singleton, name, nested, pronoun]) == [name, nested, pronoun]
    assert (pronoun.link, pronoun.rivals) == (0, ((1, 0.1),))
