"""What the search for codes adds to `fit` and `cross_validate`, on generated tables."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from benchmarks.measure import ROWS, Ratio, adult, mixed, timed
from nbviz import NaiveBayes, cross_validate
from nbviz.errors import NoteWarning


def run() -> Iterator[Ratio]:
    table = mixed(ROWS)
    coded = table.assign(n0=table["n0"].mask(table.index % 12 == 0, -999))
    large, name = adult(30)
    for what, rows, codes in (
        ("mixed", table, {}),
        ("one column coded", coded, {"n0": [-999]}),
        (f"{name} × 30", large, {}),
    ):
        for work in (NaiveBayes.fit, cross_validate):
            guessed, given = (_time(work, rows, one) for one in (None, codes))
            yield Ratio(f"{work.__name__}, codes guessed / given, {what}", guessed, given, 0, 1.1)


def _time(work: Callable[..., Any], table: pd.DataFrame, codes: Any) -> float:
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    with warnings.catch_warnings(action="ignore", category=NoteWarning):
        return timed(lambda: work(NaiveBayes(codes=codes), X, y))[0]
