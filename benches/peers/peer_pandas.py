"""pandas' `read_csv`, with its default C engine."""

import os
from functools import partial

import pandas as pd

from case import Case, Result


def measure(case: Case) -> Result:
    rate = case.best_rate(os.path.getsize(case.path), [partial(pd.read_csv, case.path)])
    return Result(rate, None, pd.__version__)
