"""Running the command, and comparing predictions with its own."""

import csv
import io
import json
import math
import os
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
TOLERANCE = 1e-4
# A value nearer to zero than this share of its column's largest has no relative error to speak of.
NEAR_ZERO = 0.01
TIMESTAMP = 1e9
MOST_ROWS = 400

Rows = list[list[str]]


def run(*command: str | Path, stdin: bytes = b"", cwd: Path | None = None) -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command} gave {done.returncode}:\n{done.stderr.decode()}")
    return done.stdout.decode()


def nn(*arguments: str | Path, stdin: bytes = b"") -> str:
    return run(os.environ["NN_COMMAND"], *arguments, stdin=stdin)


def snippet(page: str, heading: str, language: str) -> str:
    """The first block of code in this language under a heading of the docs."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    [code] = re.findall(f"# {heading}\n.*?```{language}\n(.*?)```", text, re.DOTALL)
    return code


def parse_csv(text: str) -> Rows:
    return list(csv.reader(io.StringIO(text, newline="")))


def write_csv(path: Path, rows: Rows) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return path


def number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None


@dataclass
class Trained:
    """A model file, and a table to predict."""

    name: str
    path: Path
    table: Path

    def export(self, suffix: str, *options: str) -> Path:
        target = self.path.with_name(self.name + suffix)
        nn("export", self.path, "-o", target, *options)
        return target

    @cached_property
    def record(self) -> dict[str, Any]:
        return json.loads(self.export(".json").read_text(encoding="utf-8"))["model"]

    @property
    def family(self) -> str:
        return next(iter(self.record["network"]))

    @property
    def is_category(self) -> list[bool]:
        return [entry["labels"] is not None for entry in self.record["inputs"]]

    @cached_property
    def rows(self) -> Rows:
        """The table's cells, in the order of the model's inputs."""
        header, *rows = parse_csv(self.table.read_bytes().decode())
        names = [entry["name"] for entry in self.record["inputs"]]
        places = [header.index(name) for name in names]
        return [[row[place] for place in places] for row in rows[:MOST_ROWS]]

    @cached_property
    def expected(self) -> Rows:
        return parse_csv(nn("predict", self.path, self.table))[1 : MOST_ROWS + 1]


def worst_error(found: Rows, expected: Rows) -> float:
    """The largest relative difference. Text that differs makes it infinite."""
    assert len(found) == len(expected) > 0, (len(found), len(expected))
    worst = 0.0
    for ours, theirs in zip(zip(*found, strict=True), zip(*expected, strict=True), strict=True):
        values = [value for value in map(number, theirs) if value is not None] or [0.0]
        floor = NEAR_ZERO * max(map(abs, values)) or 1.0
        # A timestamp's error is measured against the column's range, or its offset would hide it.
        span = max(values) - min(values) if min(values) > TIMESTAMP else float("inf")
        for a, b in zip(ours, theirs, strict=True):
            x, y = number(a), number(b)
            if x is not None and y is not None and not math.isnan(x):
                worst = max(worst, abs(x - y) / min(max(abs(y), floor), span))
            elif a != b:
                return float("inf")
    return worst
