"""Each row's best of ten moves, beside scoring the rows once. The tables are generated."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.measure import ROWS, Ratio, mixed, timed
from nbviz import NaiveBayes, moves

LEVERS: dict[str, list[Any]] = {
    "w0": ["amber", "blue", "coral"],
    "w1": ["amber", "green"],
    "w2": ["amber"],
    "n0": [lambda x: 0.9 * x, lambda x: x - 0.25],
    "n1": [lambda x: x - 0.5, -1.0],
}


def run() -> Iterator[Ratio]:
    for classes in (2, 3):
        X = mixed(ROWS, classes=classes)
        y = X.pop("label")
        model = NaiveBayes().fit(X, y)
        moving = timed(partial(moves, model, X, "class 0", LEVERS))[0]
        scoring = timed(partial(model.predict_proba, X))[0]
        what = f"moves / predict_proba, {ROWS:,} rows, {classes} classes"
        yield Ratio(what, moving, scoring, at_most=2)
