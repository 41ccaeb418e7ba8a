"""PyTorch in eager mode, with fused Adam and batches sliced straight from one tensor."""

from functools import partial

import torch

from case import ADAM_RATE, THREAD_COUNTS, Case, Result


def network_for(case: Case) -> torch.nn.Sequential:
    activation = {"tanh": torch.nn.Tanh(), "relu": torch.nn.ReLU(inplace=True)}
    modules: list[torch.nn.Module] = []
    for weights, biases in case.random_layers(case.sizes):
        linear = torch.nn.Linear(len(weights), len(biases), dtype=getattr(torch, case.dtype))
        linear.load_state_dict({"weight": torch.tensor(weights.T), "bias": torch.tensor(biases)})
        modules += [linear, activation[case.activation]]
    return torch.nn.Sequential(*modules[:-1])


def measure(case: Case) -> Result:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    x, labels = torch.from_numpy(case.x), torch.from_numpy(case.y.argmax(axis=1))
    network = network_for(case)
    adam = torch.optim.Adam(network.parameters(), ADAM_RATE, fused=True)

    def epoch(rows: int, threads: int) -> None:
        torch.set_num_threads(threads)
        for batch in torch.randperm(rows).split(case.batch):
            adam.zero_grad()
            scores = network(x.index_select(0, batch))
            torch.nn.functional.cross_entropy(scores, labels.index_select(0, batch)).backward()
            adam.step()

    for _ in range(case.epochs):
        epoch(case.rows, THREAD_COUNTS[-1])
    quality = case.accuracy(network(x).detach().numpy()) if case.epochs else None
    ways = [partial(epoch, case.timed_rows, threads) for threads in THREAD_COUNTS]
    return Result(case.best_rate(case.timed_rows, ways), quality, torch.__version__)
