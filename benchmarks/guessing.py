"""What the search for codes, units and copies adds to `fit` and `cross_validate`."""

import warnings
from collections.abc import Iterator

import pandas as pd

from benchmarks.measure import ROWS, Ratio, adult, mixed, timed
from nbviz import NaiveBayes, cross_validate
from nbviz.errors import NoteWarning


def run() -> Iterator[Ratio]:
    table = mixed(ROWS)
    coded = table.assign(n0=table["n0"].mask(table.index % 12 == 0, -999))
    census, name = adult()
    with warnings.catch_warnings(action="ignore", category=NoteWarning):
        yield from _ratios("mixed", table, {})
        yield from _ratios("one column coded", coded, {"n0": [-999]})
        yield from _ratios(name, census, {})


def _ratios(what: str, table: pd.DataFrame, codes: dict[str, list[int]]) -> Iterator[Ratio]:
    """None of these tables has units or copies, so both sides have the same folds."""
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    guessing, told = NaiveBayes(), NaiveBayes(codes=codes)
    searching, plain = timed(lambda: guessing.fit(X, y), 9), timed(lambda: told.fit(X, y), 9)
    yield Ratio(f"fit, searching / told, {what}", searching[0], plain[0], at_most=1.2)
    searching = timed(lambda: cross_validate(guessing, X, y), 9)
    plain = timed(lambda: cross_validate(told, X, y, groups=False), 9)
    assert searching[1].accuracy == plain[1].accuracy
    yield Ratio(f"cross_validate, searching / told, {what}", searching[0], plain[0], at_most=1.2)
