"""torch-levenberg-marquardt on the full batch."""

from functools import partial
from importlib.metadata import version
from itertools import product

import torch
from torch_levenberg_marquardt.training import LevenbergMarquardtModule

from case import THREAD_COUNTS, Case, Result
from peer_torch import network_for

# Every repeat starts afresh: near a minimum each iteration needs several attempts.
TIMED_ITERATIONS = 10


def measure(case: Case) -> Result:
    x, y = torch.from_numpy(case.x), torch.from_numpy(case.y)
    module = LevenbergMarquardtModule(network_for(case))
    start = module.flat_params.clone()

    def train(iterations: int, solver: str, threads: int) -> None:
        torch.set_num_threads(threads)
        module.solve_method = solver
        module.flat_params.copy_(start)
        module.backup_parameters()
        module.reset()
        for _ in range(iterations):
            module.training_step(x, y)

    train(case.epochs, "solve", THREAD_COUNTS[-1])
    quality = (module.model(x) - y).square().mean().item() if case.epochs else None
    settings = product(["cholesky", "solve"], THREAD_COUNTS)
    ways = [partial(train, TIMED_ITERATIONS, *setting) for setting in settings]
    rate = case.best_rate(TIMED_ITERATIONS, ways)
    return Result(rate, quality, version("torch-levenberg-marquardt"))
