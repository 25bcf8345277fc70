import pytest
from builders import annotate_marked_text


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "[Dr. Okafor]0 left. [Professor Ada Okafor, 52,]0 said [she]0 was tired. [Ada]0 slept.",
            ("Ada Okafor", ("Dr. Okafor", "Ada"), ("she",)),
        ),
        (
            "[The Bank of England]0 cut [its]0 rate. [The BoE's]0 staff said [they]0 agreed.",
            ("Bank of England", ("BoE",), ("it", "they")),
        ),
        (
            "[Ludwig van Beethoven]0 wrote it. [He]0 was deaf.",
            ("Ludwig van Beethoven", (), ("he",)),
        ),
        ("[The cook]0 said, “[I]0 quit.”", (None, (), ())),
    ],
)
def test_chain_names(nlp, marked, expected):
    [chain] = annotate_marked_text(nlp, marked)._.ref_chains
    assert (chain.name, chain.aliases, chain.pronouns) == expected
