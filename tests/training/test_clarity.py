import pytest
import spacy
import srsly
from typer.testing import CliRunner

from scripts.training.__main__ import app
from scripts.training.clarity import MissingSourceError, read_passages

RATINGS = "source\tdocument_id\tpassage_start\tpassage_end\tstart\trating\nnews\ta\t7\t15\t7\t2\n"


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "ratings.tsv").write_text(RATINGS)
    for name in ("raw", "edits"):
        (tmp_path / name).mkdir()
    (tmp_path / "edits" / "dev.jsonl").touch()
    records = [{"id": "a", "text": "Title. It fell."}]
    srsly.write_gzip_jsonl(tmp_path / "raw" / "news.jsonl.gz", records)
    return tmp_path


def test_rating_offsets_are_relative_to_the_passage(sources):
    [passage] = read_passages(spacy.blank("en"), sources / "ratings.tsv", sources)
    assert (passage.doc.text, passage.ratings) == ("It fell.", {0: 2})


def test_other_prose_under_a_rated_name_is_an_error(sources):
    srsly.write_gzip_jsonl(sources / "raw" / "news.jsonl.gz", [{"id": "b", "text": "Other."}])
    with pytest.raises(MissingSourceError, match="'a' is not in"):
        read_passages(spacy.blank("en"), sources / "ratings.tsv", sources)


@pytest.mark.parametrize("missing", ["edits/dev.jsonl", "raw/news.jsonl.gz"])
def test_missing_source_keeps_the_existing_scorer(sources, missing):
    (sources / missing).unlink()
    arguments = ["clarity", str(sources / "ratings.tsv"), str(sources), str(sources / "models")]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0
    assert str(sources / missing) in result.stderr
    assert not (sources / "models").exists()
