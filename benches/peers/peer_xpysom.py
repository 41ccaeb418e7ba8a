"""XPySom's batch rule on numpy."""

from functools import partial
from importlib.metadata import version
from itertools import product

import numpy as np
from threadpoolctl import ThreadpoolController
from xpysom import XPySom

from case import THREAD_COUNTS, Case, Result

# Values of `n_parallel`, the rows taken at a time. The best depends on the caches.
CHUNKS = [256, 1024, 4096]


def measure(case: Case) -> Result:
    case.require_f32("XPySom")
    pools = ThreadpoolController()

    def new_map(chunk: int) -> XPySom:
        som = XPySom(
            case.width,
            case.height,
            case.inputs,
            sigma=max(case.width, case.height) / 2,
            sigmaN=1,
            std_coeff=1,
            decay_function="linear",
            n_parallel=chunk,
            random_seed=0,
            xp=np,
        )
        som.random_weights_init(case.x)
        return som

    def epoch(som: XPySom, threads: int) -> None:
        with pools.limit(limits=threads):
            som.train(timed, 1)

    quality = None
    if case.epochs:
        som = new_map(1024)
        som.train(case.x, case.epochs)
        quality = case.quantization_error(som.get_weights())
    affordable = 4_000_000_000 // (case.width * case.height * case.inputs)
    timed = case.x[: max(affordable, 2 * CHUNKS[-1])]
    ways = [partial(epoch, *way) for way in product(map(new_map, CHUNKS), THREAD_COUNTS)]
    return Result(case.best_rate(len(timed), ways), quality, version("xpysom"))
