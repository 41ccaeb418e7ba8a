"""Held-out scores of scikit-learn's MLP and boosted trees, as a bar for our defaults.

    python quality.py TRAIN.csv TEST.csv TARGET classify|regress [IGNORED,COLUMNS]
    python quality.py -                    a JSON list of such argument lists on standard input
    python quality.py --write-tables DIR   tables that ship in scikit-learn and statsmodels

A job prints {"mlp": score, "trees": score} on one line: accuracy, or R² for a regression.
"""

import json
import sys
from pathlib import Path

import pandas as pd
from sklearn import datasets
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from threadpoolctl import threadpool_limits

MOST_EPOCHS = 2000


def scores(train: str, test: str, target: str, task: str, ignored: str = "") -> dict[str, float]:
    if task == "classify":
        mlp = MLPClassifier(max_iter=MOST_EPOCHS, random_state=0)
        trees = HistGradientBoostingClassifier(random_state=0)
    elif task == "regress":
        regressor = MLPRegressor(max_iter=MOST_EPOCHS, random_state=0)
        mlp = TransformedTargetRegressor(regressor, transformer=StandardScaler())
        trees = HistGradientBoostingRegressor(random_state=0)
    else:
        sys.exit(f"expected classify or regress, found {task}")

    def read(path: str) -> tuple[pd.DataFrame, pd.Series]:
        table = pd.read_csv(path, na_values="?").dropna(subset=target)
        return table.drop(columns=[target, *filter(None, ignored.split(","))]), table[target]

    (x, y), held_out = read(train), read(test)
    numbers = list(x.select_dtypes("number"))
    words = [column for column in x if column not in numbers]
    one_hot = (OneHotEncoder(handle_unknown="ignore", sparse_output=False), words)
    scaled = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    pipelines = {
        "mlp": make_pipeline(make_column_transformer((scaled, numbers), one_hot), mlp),
        # Trees need no scaling, and learn where gaps belong.
        "trees": make_pipeline(make_column_transformer(("passthrough", numbers), one_hot), trees),
    }
    return {name: float(model.fit(x, y).score(*held_out)) for name, model in pipelines.items()}


def tables() -> dict[str, tuple[pd.DataFrame, str, str]]:
    """Each table with its target and task, less the columns that give the target away."""
    import statsmodels.api as sm

    def shipped(name: str, *leaks: str) -> pd.DataFrame:
        return getattr(sm.datasets, name).load_pandas().data.drop(columns=list(leaks))

    star98 = shipped("star98")
    above, below = star98.pop("NABOVE"), star98.pop("NBELOW")
    x, y = datasets.make_friedman1(2000, noise=1, random_state=0)
    return {
        "digits": (datasets.load_digits(as_frame=True).frame, "target", "classify"),
        "anes96": (shipped("anes96"), "vote", "classify"),
        "modechoice": (shipped("modechoice", "individual"), "choice", "classify"),
        "fair": (shipped("fair").eval("affairs = affairs > 0"), "affairs", "classify"),
        "diabetes": (datasets.load_diabetes(as_frame=True).frame, "target", "regress"),
        "randhie": (shipped("randhie"), "mdvis", "regress"),
        "star98": (star98.assign(share=above / (above + below)), "share", "regress"),
        "ccard": (shipped("ccard"), "AVGEXP", "regress"),
        "engel": (shipped("engel"), "foodexp", "regress"),
        "grunfeld": (shipped("grunfeld"), "invest", "regress"),
        "friedman1": (pd.DataFrame(x).add_prefix("x").assign(y=y), "y", "regress"),
    }


def write_tables(folder: Path) -> list[dict[str, str]]:
    folder.mkdir(parents=True, exist_ok=True)
    listing = []
    for name, (table, target, task) in tables().items():
        file = folder / f"{name}.csv"
        last = table.pop(target)
        table[target] = last.astype(int) if task == "classify" else last
        table.to_csv(file, index=False)
        listing.append({"file": str(file), "target": target, "task": task})
    return listing


def main() -> None:
    match sys.argv[1:]:
        case ["--write-tables", folder]:
            print(json.dumps(write_tables(Path(folder))))
            return
        case ["-"]:
            jobs = json.load(sys.stdin)
        case job if len(job) in (4, 5):
            jobs = [job]
        case _:
            sys.exit(__doc__)
    # Threads gain nothing on tables this small, and stall when the cores are shared.
    with threadpool_limits(1):
        for job in jobs:
            print(json.dumps(scores(*job)), flush=True)


if __name__ == "__main__":
    main()
