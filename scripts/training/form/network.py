"""A feed-forward network over numeric factors and embedded categorical factors."""

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from spacy_refchoice.classifiers.vectorizer import IndexVectorizer

_EMBEDDING_SIZE = 12
_HIDDEN_SIZES = (192, 64)
_DROPOUT = 0.2
#: A factor with more values than this is lexical: it starts near zero, and is dropped more often.
_MAX_CLOSED_CLASS_SIZE = 150
_GRAPH = """
<ir_version: 8, opset_import: ["" : 17]>
form_network (float[N, F] factors) => (float[N, C] probabilities) {
    numbers, values = Split <axis = 1> (factors, column_counts)
    raised = Max(numbers, minimum)
    clipped = Min(raised, maximum)
    centered = Sub(clipped, mean)
    scaled = Div(centered, deviation)
    ids = Cast <to = 7> (values)
    half_vectors = Gather(embeddings, ids)
    vectors = Cast <to = 1> (half_vectors)
    embedded = Flatten(vectors)
    inputs = Concat <axis = 1> (scaled, embedded)
    linear0 = Gemm <transB = 1> (inputs, weight0, bias0)
    hidden0 = Relu(linear0)
    linear1 = Gemm <transB = 1> (hidden0, weight1, bias1)
    hidden1 = Relu(linear1)
    logits = Gemm <transB = 1> (hidden1, weight2, bias2)
    probabilities = Softmax(logits)
}
"""


class FactorNetwork(nn.Module):
    """Maps the output of `vectorizer` to logits. `sample` sets each number's range and scale."""

    def __init__(self, vectorizer: IndexVectorizer, sample: Tensor, class_count: int) -> None:
        super().__init__()
        self.column_counts = [len(vectorizer.numeric), len(vectorizer.categorical)]
        numbers = sample[:, : self.column_counts[0]]
        # A book's distances and counts are clipped to the range seen in training.
        self.minimum, self.maximum = numbers.aminmax(dim=0)
        self.mean, self.deviation = numbers.mean(dim=0), numbers.std(dim=0) + 1e-3
        sizes = torch.tensor([len(values) for values in vectorizer.categorical.values()])
        is_lexical = sizes > _MAX_CLOSED_CLASS_SIZE
        self.factor_dropout = torch.where(is_lexical, 0.2, 0.05)
        scales = torch.where(is_lexical, 0.01, 0.3).repeat_interleave(sizes)
        # The last row is for id -1: a rare, unseen or dropped value.
        scales = torch.cat([scales, torch.zeros(1)])
        self.embeddings = nn.Parameter(torch.randn(len(scales), _EMBEDDING_SIZE) * scales[:, None])
        widths = (numbers.shape[1] + len(sizes) * _EMBEDDING_SIZE, *_HIDDEN_SIZES, class_count)
        self.layers = nn.ModuleList(map(nn.Linear, widths, widths[1:]))

    def forward(self, matrix: Tensor) -> Tensor:
        numbers, values = matrix.split(self.column_counts, dim=1)
        scaled = (numbers.clamp(self.minimum, self.maximum) - self.mean) / self.deviation
        ids = values.long().flatten() % len(self.embeddings)
        embedded = self.embeddings.index_select(0, ids).view(len(matrix), -1)
        hidden = self.layers[0](torch.cat([scaled, embedded], dim=1)).relu()
        hidden = nn.functional.dropout(hidden, _DROPOUT, self.training)
        return self.layers[2](self.layers[1](hidden).relu())

    def export_onnx(self) -> onnx.ModelProto:
        tensors = {
            name: getattr(self, name) for name in ("minimum", "maximum", "mean", "deviation")
        }
        tensors["embeddings"] = self.embeddings.half()
        for index, layer in enumerate(self.layers):
            tensors |= {f"weight{index}": layer.weight, f"bias{index}": layer.bias}
        arrays = {name: tensor.detach().numpy() for name, tensor in tensors.items()}
        arrays["column_counts"] = np.array(self.column_counts, dtype=np.int64)
        model = onnx.parser.parse_model(_GRAPH)
        model.graph.initializer.extend(
            onnx.numpy_helper.from_array(array, name) for name, array in arrays.items()
        )
        return model


def average_models(members: list[onnx.ModelProto]) -> onnx.ModelProto:
    """Return one model whose output is the mean of the probabilities of `members`."""
    model = onnx.parser.parse_model(_GRAPH)
    model.graph.ClearField("node")
    outputs = []
    for index, member in enumerate(members):
        graph = onnx.compose.add_prefix_graph(member.graph, f"member{index}_", rename_inputs=False)
        model.graph.node.extend(graph.node)
        model.graph.initializer.extend(graph.initializer)
        outputs.append(graph.output[0].name)
    model.graph.node.append(onnx.helper.make_node("Mean", outputs, ["probabilities"]))
    return model
