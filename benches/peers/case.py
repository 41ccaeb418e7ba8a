"""What all peers share: a case, its data, and the way work is timed and scored."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np

ADAM_RATE = 1e-3
LEAST_REPEATS = 3
# One thread and all cores: small jobs are often faster on one.
THREAD_COUNTS = sorted({1, len(os.sched_getaffinity(0))})

Work = Callable[[], object]
Layer = tuple[np.ndarray, np.ndarray]


class Result(NamedTuple):
    rate: float
    quality: float | None
    version: str


@dataclass
class Case:
    """`folder` holds x.f32 and y.f32: little-endian, a sample to a row.

    `seconds` is the budget for timing. Quality is measured apart, after `epochs` from a fresh
    start, and is left out when `epochs` is 0.
    """

    work: str
    seconds: float
    folder: str = ""
    path: str = ""
    rows: int = 0
    inputs: int = 0
    outputs: int = 0
    precision: str = "f32"
    hidden: Sequence[int] | int = ()
    activation: str = "tanh"
    batch: int = 1
    epochs: int = 0
    steps: int = 1
    width: int = 1
    height: int = 1

    @property
    def dtype(self) -> str:
        return {"f32": "float32", "f64": "float64"}[self.precision]

    @cached_property
    def x(self) -> np.ndarray:
        return self._read("x.f32")

    @cached_property
    def y(self) -> np.ndarray:
        return self._read("y.f32")

    def _read(self, name: str) -> np.ndarray:
        values = np.fromfile(Path(self.folder, name), "<f4")
        return values.reshape(self.rows, -1).astype(self.dtype, copy=False)

    @property
    def sizes(self) -> list[int]:
        hidden = [self.hidden] if isinstance(self.hidden, int) else self.hidden
        return [self.inputs, *hidden, self.outputs]

    @property
    def weights(self) -> int:
        return sum(inputs * outputs for inputs, outputs in pairwise(self.sizes))

    @property
    def timed_rows(self) -> int:
        """Whole batches that a slow trainer gets through in a fraction of a second."""
        batches = min(max(2_000_000_000 // (self.weights * self.batch), 1), 500)
        return min(self.rows, batches * self.batch)

    def random_layers(self, sizes: Sequence[int]) -> list[Layer]:
        """Glorot-uniform weights (inputs × outputs) and zero biases."""
        random = np.random.default_rng(0)
        layers = []
        for inputs, outputs in pairwise(sizes):
            limit = (6 / (inputs + outputs)) ** 0.5
            weights = random.uniform(-limit, limit, (inputs, outputs))
            layers.append((weights.astype(self.dtype), np.zeros(outputs, self.dtype)))
        return layers

    def accuracy(self, scores: np.ndarray) -> float:
        return float(np.mean(scores.argmax(axis=1) == self.y.argmax(axis=1)))

    def quantization_error(self, codes: np.ndarray) -> float:
        from sklearn.metrics import pairwise_distances_argmin_min

        _, distances = pairwise_distances_argmin_min(self.x, codes.reshape(-1, self.inputs))
        return float(distances.mean())

    def require_f32(self, peer: str) -> None:
        if self.precision != "f32":
            raise SystemExit(f"{peer} is timed in f32 only, not {self.precision}")

    def best_rate(self, items: int, ways: Sequence[Work]) -> float:
        """Items a second in the fastest repeat, of the fastest of these ways to do the work."""
        best = {way: _fastest(way, 2, 0) for way in ways}
        # Ways take turns to the end, since what threads gain varies from moment to moment.
        rounds, deadline = 0, perf_counter() + self.seconds
        while rounds < LEAST_REPEATS or perf_counter() < deadline:
            for way in ways:
                if rounds == 0 or best[way] < 2 * min(best.values()):
                    best[way] = min(best[way], _fastest(way, 1, self.seconds / 20))
            rounds += 1
        return items / min(best.values())


def _fastest(work: Work, repeats: int, seconds: float) -> float:
    times: list[float] = []
    deadline = perf_counter() + seconds
    while len(times) < repeats or perf_counter() < deadline:
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)
