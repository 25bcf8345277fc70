import numpy as np
import pytest

from spacy_refchoice.classifiers.vectorizer import FactorVectorizer, IndexVectorizer

COLUMNS = ["distance"], {"role": ["object", "subject"], "text_genre": ["News", "fiction"]}
ROWS = [
    {"distance": 2, "role": "subject", "text_genre": "fiction"},
    {"distance": True, "role": "unseen", "text_genre": ""},
]


@pytest.mark.parametrize(
    ("vectorizer", "expected"),
    [
        (FactorVectorizer(*COLUMNS), [[2, 0, 1, 0, 1], [1, 0, 0, 0, 0]]),
        (IndexVectorizer(*COLUMNS), [[2, 1, 3], [1, -1, -1]]),
    ],
)
def test_transform(vectorizer, expected):
    np.testing.assert_array_equal(vectorizer.transform(ROWS, scaled=False), expected)
    assert vectorizer.transform([]).shape == (0, len(vectorizer.labels))


@pytest.mark.parametrize("genre", ["News", "news"])
def test_stored_genre_matches_its_case_folded_form(genre):
    matrix = FactorVectorizer(*COLUMNS).transform([ROWS[1] | {"text_genre": genre}])
    assert matrix[0, 1:].tolist() == [0, 0, 1, 0]
