"""Networks from PyTorch and scikit-learn, imported by the snippets in the docs."""

import contextlib
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from .common import nn, parse_csv, snippet, worst_error


def imported(heading: str, names: dict[str, object], x: pd.DataFrame, theirs: np.ndarray) -> float:
    """Runs the snippet under this heading, and compares what it writes with its maker."""
    exec(snippet("model-file.md", heading, "python"), names)  # noqa: S102
    nn("import", "network.json", "-o", "network.nn")
    found = parse_csv(nn("predict", "network.nn", "-", stdin=x.to_csv(index=False).encode()))
    return worst_error(found[1:], [list(map(str, row)) for row in theirs])


def pytorch(x: pd.DataFrame, y: pd.Series) -> float:
    torch.manual_seed(0)
    codes, labels = pd.factorize(y)
    inputs = torch.tensor(x.to_numpy(), dtype=torch.float32)
    mean, std, parts = inputs.mean(0), inputs.std(0), torch.nn
    net = parts.Sequential(
        *(parts.Linear(x.shape[1], 9), parts.Tanh(), parts.Linear(9, 7, bias=False), parts.ReLU()),
        *(parts.Linear(7, 5), parts.Sigmoid(), parts.Linear(5, len(labels))),
    )
    optimizer = torch.optim.Adam(net.parameters(), 0.02)
    for _ in range(100):
        optimizer.zero_grad()
        parts.functional.cross_entropy(net((inputs - mean) / std), torch.tensor(codes)).backward()
        optimizer.step()
    chances = net((inputs - mean) / std).softmax(1).detach().numpy()
    theirs = np.column_stack([np.array(labels, dtype=object)[chances.argmax(1)], chances])
    names = {"net": net, "mean": mean, "std": std, "columns": list(x), "labels": list(labels)}
    return imported("PyTorch", names, x, theirs)


def scikit_learn(x: pd.DataFrame, y: pd.Series, mlp: MLPClassifier | MLPRegressor) -> float:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        pipeline = make_pipeline(StandardScaler(), mlp.set_params(random_state=0)).fit(x, y)
    chances = [pipeline.predict_proba(x)] if isinstance(mlp, MLPClassifier) else []
    theirs = np.column_stack([pipeline.predict(x).astype(object), *chances])
    return imported("scikit-learn", {"pipeline": pipeline}, x, theirs)


def import_all(data: Path, folder: Path) -> Iterator[tuple[str, float]]:
    table = pd.read_csv(data / "tables/penguins.csv").dropna()
    x = table[["bill_length_mm", "bill_depth_mm", "flipper_length_mm"]]
    with contextlib.chdir(folder):
        yield "PyTorch", pytorch(x, table["species"])
        for target, mlp in [
            ("species", MLPClassifier((8, 5), "relu")),
            ("sex", MLPClassifier((8,), "logistic")),
            ("body_mass_g", MLPRegressor(hidden_layer_sizes=(8,), activation="tanh")),
        ]:
            yield "scikit-learn", scikit_learn(x, table[target], mlp)
