"""hopfieldnetwork: Hebb storage of x, then asynchronous recall of each probe in y."""

from functools import partial

import hopfieldnetwork
import numpy as np

from case import Case, Result

TIMED_PROBES = 20


def measure(case: Case) -> Result:
    np.random.seed(0)
    network = hopfieldnetwork.HopfieldNetwork(case.inputs)
    # Its weights are f64: a state of any other type is converted again for every unit.
    patterns, probes = case.x.astype(np.float64), case.y.astype(np.float64)
    network.train_pattern(patterns.T)

    def recall(probes: np.ndarray) -> np.ndarray:
        states = probes.copy()
        for state in states:
            network.set_initial_neurons_state(state)
            network.update_neurons(0, "async", run_max=True)
        return states

    overlap = float(np.mean(recall(probes) * patterns))
    timed = probes[:TIMED_PROBES]
    rate = case.best_rate(len(timed), [partial(recall, timed)])
    return Result(rate, overlap, hopfieldnetwork.__version__)
