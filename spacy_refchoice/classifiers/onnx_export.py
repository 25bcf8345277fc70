"""Converts a fitted estimator to ONNX, and verifies that the probabilities match."""

from typing import Any

import numpy as np
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType

from ..model_archive import ModelArchive

_TOLERANCE = 1e-3


def export_estimator(estimator: Any, sample: np.ndarray) -> bytes:
    estimator_name = type(estimator).__name__
    try:
        graph = convert_sklearn(
            estimator,
            name=estimator_name,
            initial_types=[("factors", FloatTensorType([None, sample.shape[1]]))],
            options={id(estimator): {"zipmap": False}},
            target_opset={"": 17, "ai.onnx.ml": 3},
        )
    except RuntimeError as error:
        raise ValueError(f"skl2onnx cannot convert this {estimator_name}: {error}") from error
    model = graph.SerializeToString()
    session = ModelArchive.create({"model.onnx": model}).get_session("model")
    [converted] = session.run(["probabilities"], {"factors": sample})
    max_error = np.abs(converted - estimator.predict_proba(sample)).max()
    if not max_error <= _TOLERANCE:
        raise ValueError(
            f"the ONNX probabilities of this {estimator_name} differ by up to {max_error:.3f}"
        )
    return model
