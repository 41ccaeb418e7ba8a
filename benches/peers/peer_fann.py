"""FANN in single precision. fann.c does the training and the timing."""

import subprocess
from pathlib import Path

from case import Case, Result


def measure(case: Case) -> Result:
    case.require_f32("FANN")
    source, program = Path(__file__).with_name("fann.c"), Path(case.folder, "fann").resolve()
    flags = ["-O3", "-march=native", "-lfloatfann", "-lm"]
    subprocess.check_call(["cc", str(source), "-o", str(program), *flags])
    numbers = [case.seconds, case.epochs, case.rows, *case.sizes]
    command = [str(program), case.work, *map(str, numbers)]
    rate, *accuracy = subprocess.check_output(command, cwd=case.folder, text=True).split()
    version = subprocess.check_output(["pkg-config", "--modversion", "fann"], text=True)
    return Result(float(rate), float(accuracy[0]) if accuracy else None, version.strip())
