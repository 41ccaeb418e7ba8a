"""Run by `cargo xtask reference --data DIR exchange`. Prints the worst error of each way out and in."""

import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from . import compiled, graphs, makers
from .common import TOLERANCE
from .models import train_all


def main(data: Path, folder: Path) -> bool:
    models = train_all(data, folder)
    compiled.manual(models[0], folder)
    errors = defaultdict(list)
    for way, check in [
        ("C", compiled.c),
        ("Rust", compiled.rust),
        ("Constants", compiled.constants),
        ("ONNX Runtime", graphs.onnx_runtime),
    ]:
        for model, error in check(models, folder):
            errors[way].append(error)
            if not error <= TOLERANCE:
                print(f"FAILED: {model.name} as {way} differs by {error:.2g}", file=sys.stderr)
    for maker, error in makers.import_all(data, folder):
        errors[f"From {maker}"].append(error)
    print("| Way | Models | Worst relative error |\n|---|--:|--:|")
    for way, found in errors.items():
        print(f"| {way} | {len(found)} | {max(found):.1e} |")
    return all(error <= TOLERANCE for found in errors.values() for error in found)


with TemporaryDirectory() as scratch:
    sys.exit(0 if main(Path(sys.argv[1]), Path(scratch)) else 1)
