"""R's kohonen, online rule. kohonen.R does the training and the timing."""

import subprocess
from pathlib import Path

import numpy as np

from case import Case, Result


def measure(case: Case) -> Result:
    script = Path(__file__).with_name("kohonen.R")
    numbers = [case.rows, case.inputs, case.width, case.height, case.epochs, case.seconds]
    command = ["Rscript", str(script), case.folder, *map(str, numbers)]
    rate, version, *codes = subprocess.check_output(command, text=True).split()
    quality = case.quantization_error(np.array(codes, case.dtype)) if case.epochs else None
    return Result(float(rate), quality, version)
