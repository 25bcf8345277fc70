"""Exports a trained student as an archive of int8 ONNX graphs."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from spacy_refchoice.document import Document
from spacy_refchoice.encoder.discourse_parser import get_head_candidates
from spacy_refchoice.encoder.modules.graphs import WordGraph
from spacy_refchoice.encoder.modules.model import EncoderModel
from spacy_refchoice.encoder.modules.word_heads import MENTION_WIDTH, UNIT_WIDTH
from spacy_refchoice.encoder.network import BAG_SIZE, FeatureColumn
from spacy_refchoice.encoder.onnx_network import OnnxNetwork
from spacy_refchoice.model_archive import ModelArchive

from .evaluation import fit_calibration
from .pruning import remove_pruned_units

#: The graphs are traced with these. Only their types and widths matter.
_SAMPLE_INPUTS: dict[str, dict[str, np.ndarray]] = {
    "words": {
        "pieces": np.arange(9),
        "shapes": np.arange(9),
        "first_pieces": np.arange(7),
        "preset_starts": np.ones(7, dtype=np.int64),
    },
    "links": {
        "vectors": np.zeros((9, MENTION_WIDTH), dtype=np.float32),
        "attributes": np.zeros((9, FeatureColumn.BAG + BAG_SIZE), dtype=np.int32),
        "anaphors": np.arange(7),
    },
    "units": {
        "vectors": np.zeros((9, UNIT_WIDTH), dtype=np.float32),
        "places": np.zeros((9, 2), dtype=np.int64),
        "candidates": get_head_candidates(7),
    },
}
_OPSET = 20


class _WindowGraph(nn.Module):
    """The backbone and the word heads, for one window."""

    output_names = WordGraph.output_names

    def __init__(self, model: EncoderModel) -> None:
        super().__init__()
        self.backbone, self.word_graph = model.backbone, WordGraph(model.word_heads)

    def forward(
        self, pieces: Tensor, shapes: Tensor, first_pieces: Tensor, preset_starts: Tensor
    ) -> tuple[Tensor, ...]:
        batch = {"pieces": pieces, "shapes": shapes, "positions": torch.arange(pieces.shape[0])}
        states = self.backbone.encode_pieces(batch, _attend_globally, dropout=0.0)
        return self.word_graph(self.backbone.project_words(states, first_pieces), preset_starts)


def _attend_globally(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    scores = query.transpose(0, 1) @ key.permute(1, 2, 0) * query.shape[2] ** -0.5
    return (scores.softmax(dim=2) @ value.transpose(0, 1)).transpose(0, 1)


def export_model(model: EncoderModel, window_size: int, dev: list[Document]) -> ModelArchive:
    """`dev` has the gold chains on which the confidence of links is calibrated."""
    remove_pruned_units(model.backbone)
    graphs: dict[str, Any] = {**model.build_graphs(), "words": _WindowGraph(model)}
    files = {"tokenizer.json": model.tokenizer_json.encode()}
    outputs = {}
    for name, graph in graphs.items():
        files[f"{name}.onnx"] = _quantize_graph(_trace_graph(graph, _SAMPLE_INPUTS[name]))
        outputs[name] = graph.output_names
    meta = {"labels": asdict(model.labels), "window": window_size, "outputs": outputs}
    uncalibrated = OnnxNetwork(ModelArchive.create(files, **meta, calibration=(1.0, 0.0)))
    return ModelArchive.create(files, **meta, calibration=fit_calibration(uncalibrated, dev))


def _trace_graph(graph: Any, inputs: dict[str, np.ndarray]) -> onnx.ModelProto:
    program = torch.onnx.export(
        graph.eval(),
        tuple(torch.from_numpy(array) for array in inputs.values()),
        input_names=list(inputs),
        output_names=graph.output_names,
        dynamic_shapes=[{0: torch.export.Dim.DYNAMIC} for _ in inputs],
        opset_version=_OPSET,
        verbose=False,
    )
    assert program is not None
    model = program.model_proto
    # The exporter records source files and line numbers on every node.
    for part in (model.graph, *model.graph.node, *model.graph.input, *model.graph.output):
        part.ClearField("metadata_props")
    model.graph.ClearField("value_info")
    _restore_weight_names(model.graph, graph)
    return model


def _quantize_graph(model: onnx.ModelProto) -> bytes:
    # Of the lookup tables, only that of the word pieces is large enough to quantize.
    excluded = [
        node.name
        for node in model.graph.node
        if node.op_type == "Gather" and "pieces.weight" not in node.input[0]
    ]
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "model.onnx")
        quantize_dynamic(
            model,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_exclude=excluded,
            per_channel=True,
            # Products of 7-bit weights cannot overflow on processors without VNNI.
            reduce_range=True,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        return path.read_bytes()


def _restore_weight_names(graph: onnx.GraphProto, module: nn.Module) -> None:
    """Restore the parameter names that the exporter drops when it folds a transposition."""
    matrices = ((name, p.detach().numpy()) for name, p in module.named_parameters() if p.dim() == 2)
    names = {matrix.T.tobytes(): name for name, matrix in matrices}
    renamed = {}
    for initializer in graph.initializer:
        if name := names.get(onnx.numpy_helper.to_array(initializer).tobytes()):
            renamed[initializer.name], initializer.name = name, name
    for node in graph.node:
        node.input[:] = [renamed.get(name, name) for name in node.input]
