"""JAX, with a whole epoch under one `jit` and `lax.scan`, and its state donated."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from multiprocessing import get_context
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from case import ADAM_RATE, Case, Result

Tree = Any
# XLA stops at 256 bits unless asked.
WIDEST_VECTORS = "--xla_cpu_prefer_vector_width=512"
# Compiles the scan to one kernel with no library calls: far faster on tiny steps, else far slower.
ONE_KERNEL = (
    "--xla_cpu_experimental_ynn_fusion_type= "
    "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=1000000000"
)
MOST_PRODUCTS_FOR_ONE_KERNEL = 300_000


def feedforward(activation: Callable, layers: Tree, x: jax.Array) -> jax.Array:
    *hidden, (output_weights, output_biases) = layers
    for weights, biases in hidden:
        x = activation(x @ weights + biases)
    return x @ output_weights + output_biases


def elman(layers: Tree, x: jax.Array) -> jax.Array:
    """`x` is sequences × steps × inputs."""
    (input_weights, biases), context_weights, (output_weights, output_biases) = layers

    def step(context: jax.Array, net: jax.Array) -> tuple[jax.Array, jax.Array]:
        context = jnp.tanh(net + context @ context_weights)
        return context, context

    nets = x.swapaxes(0, 1) @ input_weights + biases
    _, hidden = jax.lax.scan(step, jnp.zeros_like(nets[0]), nets, unroll=5)
    return (hidden @ output_weights + output_biases).swapaxes(0, 1)


class Trainer:
    """Which is faster depends on the shape: Adam on one `flat` vector or on each array, and
    gathering the shuffled rows `ahead` of the epoch or batch by batch."""

    def __init__(self, case: Case, flat: bool = False, ahead: bool = False) -> None:
        self.batch, self.ahead = case.batch, ahead
        self.data = (jnp.asarray(case.x), jnp.asarray(case.y))
        self.loss: Callable
        self.forward: Callable
        layers: Tree
        optimizer = optax.adam(ADAM_RATE)
        if case.work == "elman":
            inputs, hidden, outputs = case.sizes
            first, (context, _), last = case.random_layers([inputs, hidden, hidden, outputs])
            layers = [first, context, last]
            self.forward, self.loss = elman, optax.squared_error
            self.data = jax.tree.map(lambda a: a.reshape(-1, case.steps, a.shape[1]), self.data)
            optimizer = optax.chain(optax.clip_by_global_norm(1), optimizer)
        else:
            layers = case.random_layers(case.sizes)
            self.forward = partial(feedforward, getattr(jax.nn, case.activation))
            self.loss = optax.softmax_cross_entropy
        self.optimizer = optax.flatten(optimizer) if flat else optimizer
        layers = jax.tree.map(jnp.array, layers)
        self.state = (layers, self.optimizer.init(layers))
        self.random = np.random.default_rng(0)
        self.compiled = jax.jit(self._epoch, donate_argnums=0)

    def epoch(self) -> None:
        # numpy shuffles far faster than `jax.random.permutation`, which sorts.
        order = self.random.permutation(len(self.data[0])).astype(np.int32)
        self.state = jax.block_until_ready(self.compiled(self.state, self.data, order))

    def predictions(self) -> np.ndarray:
        return np.asarray(jax.jit(self.forward)(self.state[0], self.data[0]))

    def _epoch(self, state: Tree, data: Tree, order: jax.Array) -> Tree:
        def gather(rows: jax.Array) -> Tree:
            return [array.at[rows].get(mode="promise_in_bounds") for array in data]

        def step(state: Tree, batch: Tree) -> tuple[Tree, None]:
            return self._step(state, *(batch if self.ahead else gather(batch))), None

        whole = len(order) // self.batch * self.batch
        batches = order[:whole].reshape(-1, self.batch)
        state, _ = jax.lax.scan(step, state, gather(batches) if self.ahead else batches)
        return self._step(state, *gather(order[whole:])) if whole < len(order) else state

    def _step(self, state: Tree, x: jax.Array, y: jax.Array) -> Tree:
        layers, moments = state
        gradient = jax.grad(lambda layers: self.loss(self.forward(layers, x), y).mean())(layers)
        change, moments = self.optimizer.update(gradient, moments)
        return optax.apply_updates(layers, change), moments


def measure_with(case: Case, cores: set[int], flags: str, ways: list[dict[str, bool]]) -> Result:
    os.environ["XLA_FLAGS"] = f"{WIDEST_VECTORS} {flags}"
    os.sched_setaffinity(0, cores)
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_enable_x64", case.precision == "f64")
    trainers = [Trainer(case, **way) for way in ways]
    quality = None
    if case.epochs:
        for _ in range(case.epochs):
            trainers[0].epoch()
        predicted = trainers[0].predictions().reshape(case.y.shape)
        squared_error = float(np.mean((predicted - case.y) ** 2))
        quality = squared_error if case.work == "elman" else case.accuracy(predicted)
    rate = case.best_rate(case.rows, [trainer.epoch for trainer in trainers])
    return Result(rate, quality, jax.__version__)


def measure(case: Case) -> Result:
    cores = os.sched_getaffinity(0)
    on_one_core: list[tuple[str, dict[str, bool]]] = [("", {"flat": True})]
    if case.weights * case.batch <= MOST_PRODUCTS_FOR_ONE_KERNEL:
        on_one_core.append((ONE_KERNEL, {}))
    # XLA reads its flags and sizes its thread pool once, so each setting takes a new process.
    rates = []
    for flags, way in on_one_core:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            job = pool.submit(measure_with, replace(case, epochs=0), {max(cores)}, flags, [way])
            rates.append(job.result().rate)
    result = measure_with(case, cores, "", [{}, {"ahead": True}])
    return result._replace(rate=max(result.rate, *rates))
