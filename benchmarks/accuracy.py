"""Auto-tune, logistic regression and the learning curve on public tables, against their targets.

    python -m benchmarks.accuracy FOLDER

FOLDER holds penguins.csv, titanic.csv (Kaggle's 891 rows), mushroom.csv, house_votes.csv and
adult.csv. The exit status is 1 if any target is missed.
"""

import argparse
import warnings
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import pandas as pd

import nbviz
from nbviz.analysis.compare.names import BAYES, LOGISTIC
from nbviz.errors import NoteWarning

# Each table's target, and the 10-fold accuracy in % that a standard logistic regression reaches.
TABLES = {
    "penguins": ("species", 99.0),
    "titanic": ("Survived", 80.2),
    "mushroom": ("class", 100.0),
    "house_votes": ("party", 96.1),
    "adult": ("income", 85.1),
}
LEFT_OUT = {"titanic": ["PassengerId", "Name", "Ticket", "Cabin"]}
PAPER_ERROR = 0.095  # Naive Bayes on 70 rows of house_votes, in Ng and Jordan (2001).

Line = tuple[str, float, str, bool]  # What, the figure, its target, and whether that is met.


def load(folder: Path, name: str) -> tuple[pd.DataFrame, pd.Series]:
    table, target = nbviz.read_table(folder / f"{name}.csv"), TABLES[name][0]
    return table.drop(columns=[target, *LEFT_OUT.get(name, [])]), table[target]


def tuning(folder: Path, seed: int) -> Iterator[Line]:
    nested = []
    for name in TABLES:
        found = nbviz.auto_tune(nbviz.NaiveBayes(), *load(folder, name), seed=seed)
        assert found.nested is not None
        assert found.untuned is not None
        own, usual = 100 * found.nested.accuracy, 100 * found.untuned.accuracy
        nested.append(own)
        yield f"auto-tune, {name}", own, f"≥ {usual:.2f} − 1.5", own >= usual - 1.5
    yield "auto-tune, mean", fmean(nested), "≥ 91.0", fmean(nested) >= 91.0


def regression(folder: Path, seed: int) -> Iterator[Line]:
    for name, (_, known) in TABLES.items():
        scores = nbviz.compare(nbviz.NaiveBayes(), *load(folder, name), seed=seed).scores
        own = 100 * scores.at[LOGISTIC, "accuracy"]
        yield f"logistic regression, {name}", own, f"{known} ± 1", abs(own - known) <= 1


def learning(folder: Path, seed: int) -> Iterator[Line]:
    X, y = load(folder, "house_votes")
    curve = nbviz.learning_curve(nbviz.NaiveBayes(), X, y, [4, 8, 70], repeats=200, seed=seed)
    errors = curve.pivot_table(index="size", columns="model", values="error")
    for size, leader, other in ((4, BAYES, LOGISTIC), (8, BAYES, LOGISTIC), (70, LOGISTIC, BAYES)):
        own, rival = errors.at[size, leader], errors.at[size, other]
        yield f"error on {size} rows, {leader}", own, f"< {rival:.3f}", own < rival
    own = errors.at[70, BAYES]
    yield f"error on 70 rows, {BAYES}", own, f"{PAPER_ERROR} ± 0.02", abs(own - PAPER_ERROR) <= 0.02


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if absent := [name for name in TABLES if not (given.folder / f"{name}.csv").is_file()]:
        parser.error(f"{given.folder} lacks {', '.join(f'{name}.csv' for name in absent)}")
    warnings.simplefilter("ignore", NoteWarning)
    missed = False
    for part in (tuning, regression, learning):
        for what, figure, target, met in part(given.folder, given.seed):
            print(f"{what:<42}{figure:>8.3f}   {target:<16}{'ok' if met else 'MISSED'}", flush=True)
            missed |= not met
    return int(missed)


if __name__ == "__main__":
    raise SystemExit(main())
