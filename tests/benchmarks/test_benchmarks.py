"""Every benchmark runs on a tiny corpus, whose chains are given and whose parse is predicted."""

import shutil

import pandas
import pytest
from spacy.tokens import Doc
from typer.testing import CliRunner

from scripts.benchmarks import interfaces, speed, tuning
from scripts.benchmarks.__main__ import app
from scripts.training.corpora import write_corpus
from spacy_refchoice import read_docs
from spacy_refchoice.encoder.onnx_network import OnnxNetwork
from spacy_refchoice.formats.conllu_writer import render_conllu


@pytest.fixture(scope="module")
def corpus(nlp, sample, tmp_path_factory):
    directory = tmp_path_factory.mktemp("corpus")
    conllu = b"".join(render_conllu(nlp(doc), 0) for doc in read_docs(nlp, sample)).decode()
    # GUM has a centering transition for each sentence.
    conllu = conllu.replace("# text =", "# transition = continue\n# text =")
    (directory / "sample.conllu").write_text(conllu, "utf-8")
    docs = list(read_docs(nlp, directory / "sample.conllu"))
    write_corpus(docs, directory / "train.spacy")
    for split in ("dev", "test", "litbank"):
        write_corpus(docs[:4], directory / f"{split}.spacy")
    return directory


@pytest.fixture
def run_benchmark(corpus, tmp_path):
    """Returns the tables that a benchmark wrote, by name."""

    def run_command(name, *options, source=corpus):
        arguments = [name, source, tmp_path / "metrics", *options]
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return {path.stem: pandas.read_csv(path) for path in tmp_path.glob("metrics/*.csv")}

    return run_command


def test_accuracy(run_benchmark):
    tables = run_benchmark("accuracy")
    scores = tables["layers"].set_index("measure")["%"]
    # The corpus has the encoder's own parse.
    assert scores["sentences_f1"] == scores["labelled_arcs_f1"] == 100
    assert 0 < scores["conll_f1"] <= 100
    anaphor_counts = {tables[f"errors_by_{name}"]["anaphors"].sum() for name in ("kind", "genre")}
    assert len(anaphor_counts) == 1


@pytest.mark.parametrize("name", ["rewriting", "baselines"])
def test_tables_have_rows_and_finite_values(run_benchmark, name):
    tables = run_benchmark(name)
    assert tables
    for table in tables.values():
        assert len(table) > 0
        assert not table.isin([float("inf")]).any(axis=None)


def test_links(corpus, sample, tmp_path):
    (tmp_path / "ontogum").mkdir()
    shutil.copy(sample, tmp_path / "ontogum")
    arguments = ["links", str(tmp_path), str(corpus), str(tmp_path)]
    assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0
    assert (pandas.read_csv(tmp_path / "schemes.csv")["CoNLL F1"] > 50).all()
    assert pandas.read_csv(tmp_path / "bridging.csv")["gold count"].tolist() == [0]


@pytest.mark.shipped_weights
def test_bias(run_benchmark, tmp_path):
    (tmp_path / "gap").mkdir()
    (tmp_path / "gap" / "gap-validation.tsv").write_text(
        "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
        "1\tMary told John that she was late.\tshe\t20\tMary\t0\tTRUE\tJohn\t10\tFALSE\t\n"
        "2\tJohn told Mary that he was late.\the\t20\tJohn\t0\tTRUE\tMary\t10\tFALSE\t\n"
    )
    (tmp_path / "winobias").mkdir()
    (tmp_path / "winobias" / "pro_stereotyped_type1.txt.dev").write_text(
        "1 [The pilot] said that [he] was late.\n2 The pilot sold [the van] because [he] was old.\n"
    )
    tables = run_benchmark("bias", source=tmp_path)
    assert tables["winobias"].to_numpy().tolist() == [["pro_stereotyped_type1", 50]]
    assert tables["gap"]["F1"][0] == 100


def test_tuning_sweeps_each_constant_and_encodes_no_window_twice(run_benchmark, monkeypatch):
    run, windows = OnnxNetwork.run, []

    def record_window(network, graph, **inputs):
        if graph == "words":
            windows.append(tuple(array.tobytes() for array in inputs.values()))
        return run(network, graph, **inputs)

    monkeypatch.setattr(OnnxNetwork, "run", record_window)
    tables = run_benchmark("tune")
    assert len(windows) == len(set(windows)) > 0
    for sweep in tuning.SWEEPS:
        table = tables[sweep.constant]
        assert set(table["value"]) >= set(sweep.values)
        assert table[table["is_current"]]["value"].nunique() == 1


def test_speed_inputs_have_the_requested_number_of_tokens(nlp):
    docs = [Doc(nlp.vocab, ["Go", ".", "Stop", "."], sent_starts=[True, False, True, False])]
    assert speed.build_inputs(docs, 7) == {
        "sentences": ["Go .", "Stop .", "Go .", "Stop"],
        "articles": ["Go . Stop .", "Go . Stop"],
    }


def test_speed(run_benchmark, monkeypatch):
    names = ("explain", "resolve_messages", "check")
    selected = {name: interfaces.get_interfaces()[name] for name in names}
    monkeypatch.setattr(speed, "get_interfaces", lambda: selected)
    tables = run_benchmark("speed", "--baseline", "blank:en", "--tokens", 100)
    assert tables["speed"]["interface"].tolist() == ["baseline", *selected]
    assert tables["stages"].sum(axis=1, numeric_only=True).round().tolist() == [100, 100]


def test_length(run_benchmark):
    table = run_benchmark("length", "--tokens", 200)["length"]
    assert table["tokens"].tolist() == [20, 200]
    assert (table["peak memory, GB"] > 0).all()
