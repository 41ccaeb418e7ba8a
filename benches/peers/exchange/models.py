"""The models that are exported: every family, activation and precision."""

import math
import random
from pathlib import Path

from .common import ROOT, Trained, nn, parse_csv, write_csv

HIDDEN = "linear:0.5 ramp:2,-0.5,1 sigmoid:2 bipolar-sigmoid:3 tanh relu leaky-relu:0.1 softsign"
HOSTILE = [
    'say "hi" \\',
    "*/ int x; /*",
    "what??/",
    "two\nlines",
    "企鹅 é",
    "a b",
    "a-b",
    "x" * 5000,
]


def awkward_penguins(data: Path, folder: Path) -> tuple[Path, Path]:
    """Hostile labels and names, the user's own markers, and timestamps as input and target."""
    header, *rows = parse_csv((data / "tables/penguins.csv").read_text())
    draw = random.Random(0)
    header = ["kind */", "is??/land", "a b", "a-b", "长度", "int", "A_B", "when", "then"]
    for index, row in enumerate(rows):
        row[0] = HOSTILE[["Adelie", "Chinstrap", "Gentoo"].index(row[0])]
        row[1] = "unknown" if index % 23 == 0 else draw.choice(HOSTILE)
        row[3] = "-999.9" if index % 11 == 0 else row[3]
        when = 1.7e9 + draw.uniform(0, 50)
        row[7:] = [f"{when:.3f}", f"{when + draw.uniform(0, 9):.3f}"]
    train = write_csv(folder / "awkward.csv", [header, *rows])
    rows[1][1] = "never seen"
    return train, write_csv(folder / "awkward-new.csv", [header, *rows])


def respelled(table: Path, folder: Path) -> Path:
    """The table with its second column as people might type it."""
    header, *rows = parse_csv(table.read_text())
    ways = [str.upper, str.lower, " {}\t".format, "\xa0{}".format, "{}x".format, lambda _: " n/A"]
    for index, row in enumerate(rows):
        row[1] = ways[index % len(ways)](row[1])
    return write_csv(folder / f"respelled-{table.name}", [header, *rows])


def long_tails(folder: Path) -> Path:
    """Tails on either side and both, with gaps, and a target that follows their logarithms."""
    draw = random.Random(2)
    rows = [["income", "debt", "age", "change", "y"]]
    for index in range(400):
        a, b, c, d = (draw.gauss(0, 1) for _ in range(4))
        cells = [1e4 * math.exp(2 * a), -math.exp(1.5 * b), c, math.sinh(2 * d), 20 + a + b + c + d]
        rows.append([f"{cell:.6g}" for cell in cells])
        rows[-1][0] = "" if index % 13 == 0 else rows[-1][0]
    return write_csv(folder / "tails.csv", rows)


def with_gaps(table: Path, folder: Path, share: float, flips: float = 0, repeat: int = 1) -> Path:
    """The table with gaps in all columns but the first, and with 0 and 1 exchanged here and there."""
    header, *rows = parse_csv(table.read_text())
    draw = random.Random(1)

    def spoil(cell: str) -> str:
        if draw.random() < flips:
            return "1" if cell == "0" else "0"
        return "" if draw.random() < share else cell

    spoiled = [[row[0], *map(spoil, row[1:])] for row in rows * repeat]
    return write_csv(folder / f"gaps-{table.name}", [header, *spoiled])


def train_all(data: Path, folder: Path) -> list[Trained]:
    penguins, mpg = data / "tables/penguins.csv", data / "tables/mpg.csv"
    concrete = data / "tables/concrete.csv"
    sunspots, letters = ROOT / "docs/data/sunspots.csv", ROOT / "docs/data/letters.csv"
    awkward, awkward_new = awkward_penguins(data, folder)
    probes = with_gaps(letters, folder, 0.15, flips=0.12, repeat=8)
    later = {awkward: awkward_new, letters: probes, sunspots: with_gaps(sunspots, folder, 0.1)}
    brief = "--hidden 6,4 --epochs 30"
    markers = "--missing -999.9 --missing unknown --inputs 2,3,4,5,6,7,8"
    strength = parse_csv(concrete.read_text())[0][-1]
    cases = [
        ("mlp", penguins, "--target species"),
        ("mlp", penguins, "--target sex"),
        ("mlp", mpg, "--target mpg --categorical cylinders"),
        ("mlp", concrete, f"--target {strength}"),
        ("mlp", mpg, f"--target cylinders --task classify {brief}"),
        ("mlp", mpg, f"--target mpg,weight --no-bias {brief}"),
        ("mlp", awkward, f"--target 1 {markers} {brief}"),
        ("mlp", awkward, f"--target then {markers} {brief}"),
        ("perceptron", penguins, "--target species"),
        ("hebb", penguins, "--units 2"),
        ("elman", sunspots, "--target sunspots --epochs 20"),
        ("elman", sunspots, "--target sunspots --epochs 20 --lags 0"),
        ("elman", penguins, "--target species --horizon 0 --epochs 10"),
        ("som", penguins, "--label species --clusters 3"),
        ("som", penguins, "--distance cosine --lattice rect --inputs 2,3,4,5,6,7"),
        ("som", awkward, f"--label 1 {markers}"),
    ]
    for precision in ["--precision f32", "--precision f64"]:
        cases += [("mlp", long_tails(folder), f"--target y {brief} {precision}")]
        for activation in HIDDEN.split():
            cases += [("mlp", mpg, f"--target mpg --activation {activation} {brief} {precision}")]
        for activation in ["threshold", "sign", "sigmoid"]:
            cases += [
                ("perceptron", penguins, f"--target sex --activation {activation} {precision}")
            ]
        for rule in ["hebb", "storkey", "projection"]:
            cases += [("hopfield", letters, f"--label letter --rule {rule} {precision}")]
    cases += [
        ("mlp", penguins, f"--target species {brief} --precision f64"),
        ("elman", sunspots, "--target sunspots --epochs 20 --precision f64"),
        ("som", penguins, "--label species --precision f64"),
    ]
    models = []
    for index, (family, table, options) in enumerate(cases):
        model = Trained(f"{family}{index}", folder / f"{family}{index}.nn", later.get(table, table))
        nn("train", family, table, *options.split(), "--quiet", "-o", model.path)
        models.append(model)
    # ONNX compares text exactly, and takes no maps; so maps are what read respelled labels.
    for name, table in [("typed", penguins), ("typed_awkward", awkward)]:
        model = Trained(name, folder / f"{name}.nn", respelled(table, folder))
        nn("train", "som", table, "--inputs", "2,3,5", "--quiet", "-o", model.path)
        models.append(model)
    return models
