"""Times one peer on one case: `python run.py PEER CASE_JSON`.

Prints `{"rate": items a second, "quality": number or null, "version": "..."}`.
The keys of a case are the fields of `case.Case`.
"""

import contextlib
import importlib
import json
import math
import os
import sys

# Each peer's module is imported only when asked for, so one missing peer stops no other.
WORKS = {
    "fann": ["per-sample", "rprop", "predict-one"],
    "hopfieldnetwork": ["hopfield"],
    "jax": ["train", "elman"],
    "kohonen": ["som-online"],
    "onnxruntime": ["predict"],
    "pandas": ["read-csv"],
    "sklearn": ["train"],
    "torch": ["train"],
    "torch-lm": ["lm"],
    "xpysom": ["som-batch"],
}


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    peer, settings = sys.argv[1], json.loads(sys.argv[2])
    if settings["work"] not in WORKS.get(peer, []):
        sys.exit(f"{peer} cannot do {settings['work']}; the peers and their works are {WORKS}")

    # These hold OpenBLAS to an old kernel, and it reads them as numpy loads.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    from case import Case

    with contextlib.redirect_stdout(sys.stderr):
        module = importlib.import_module("peer_" + peer.replace("-", "_"))
        rate, quality, version = module.measure(Case(**settings))
    if quality is not None and not math.isfinite(quality):
        sys.exit(f"{peer} diverged: its quality is {quality}")
    print(json.dumps({"rate": rate, "quality": quality, "version": version}))


if __name__ == "__main__":
    main()
