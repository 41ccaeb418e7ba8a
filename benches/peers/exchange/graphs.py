"""ONNX files, under the checker and ONNX Runtime."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

from .common import Trained, number, worst_error

FLOATS = {"tensor(float)": np.float32, "tensor(double)": np.float64}


def tensor(cells: np.ndarray, kind: str) -> np.ndarray:
    if kind == "tensor(string)":
        return cells
    return np.array([[number(cell) for cell in row] for row in cells], dtype=FLOATS[kind])


def onnx_runtime(models: list[Trained], _: Path) -> Iterator[tuple[Trained, float]]:
    for model in models:
        if model.family not in ["mlp", "perceptron", "hebb"]:
            continue
        path = model.export(".onnx")
        onnx.checker.check_model(path, full_check=True)
        session = onnxruntime.InferenceSession(path)
        inputs, cells = session.get_inputs(), np.array(model.rows, dtype=object)
        assert len(inputs) == 1 or any(model.is_category)
        parts = zip(inputs, np.hsplit(cells, len(inputs)), strict=True)
        outputs = session.run(None, {it.name: tensor(part, it.type) for it, part in parts})
        # The command writes the label before the probabilities.
        found = np.column_stack([output.astype(object) for output in reversed(outputs)])
        yield model, worst_error([list(map(str, row)) for row in found], model.expected)
