"""Ten times the rows, for every kind: the time and the peak memory of fitting and predicting."""

import tracemalloc
from collections.abc import Callable, Iterator

import pandas as pd

from benchmarks.measure import ROWS, Ratio, codes, documents, labels, numbers, timed, words
from nbviz import NaiveBayes
from nbviz.arrays import Ints

COLUMNS = 5
TABLES: dict[str, tuple[int, Callable[[Ints], pd.DataFrame]]] = {
    "categorical": (ROWS, lambda y: words(y, COLUMNS)),
    "gaussian": (ROWS, lambda y: pd.DataFrame(numbers(y, COLUMNS))),
    "parzen": (ROWS, lambda y: pd.DataFrame(numbers(y, COLUMNS))),
    "binned": (ROWS, lambda y: pd.DataFrame(numbers(y, COLUMNS))),
    "counts": (ROWS, lambda y: pd.DataFrame(codes(y, COLUMNS))),
    "text": (ROWS // 10, documents),
}


def run() -> Iterator[Ratio]:
    for kind, (rows, make) in TABLES.items():
        (few_s, few_mb), (many_s, many_mb) = (_cost(kind, make, n) for n in (rows // 10, rows))
        sizes = f"{rows:,} / {rows // 10:,} rows"
        yield Ratio(f"{kind}, time: {sizes}", many_s, few_s, at_most=12)
        yield Ratio(f"{kind}, memory: {sizes}", many_mb, few_mb, at_most=12, unit="MB")


def _cost(kind: str, make: Callable[[Ints], pd.DataFrame], rows: int) -> tuple[float, float]:
    """Memory is what Python and numpy allocate. pyarrow's own buffers are not traced."""
    y = labels(rows)
    X = make(y)

    def work() -> None:
        NaiveBayes(kinds=dict.fromkeys(X, kind)).fit(X, y).predict_proba(X)

    seconds, _ = timed(work)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6
