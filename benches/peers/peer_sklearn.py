"""scikit-learn's `MLPClassifier`."""

from functools import partial

import numpy as np
import sklearn
from sklearn.neural_network import MLPClassifier
from threadpoolctl import ThreadpoolController

from case import ADAM_RATE, THREAD_COUNTS, Case, Result


def measure(case: Case) -> Result:
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    labels = case.y.argmax(axis=1)
    pools = ThreadpoolController()
    network = MLPClassifier(
        case.sizes[1:-1],
        case.activation,
        alpha=0,
        batch_size=min(case.batch, case.rows),
        learning_rate_init=ADAM_RATE,
        # A generator, since a plain seed would repeat one order in every `partial_fit`.
        random_state=np.random.RandomState(0),
    )

    def epoch(rows: int, threads: int) -> None:
        with pools.limit(limits=threads):
            network.partial_fit(case.x[:rows], labels[:rows], classes=np.arange(case.outputs))

    for _ in range(case.epochs):
        epoch(case.rows, THREAD_COUNTS[-1])
    quality = float(network.score(case.x, labels)) if case.epochs else None
    ways = [partial(epoch, case.timed_rows, threads) for threads in THREAD_COUNTS]
    return Result(case.best_rate(case.timed_rows, ways), quality, sklearn.__version__)
