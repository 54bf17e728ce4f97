"""Ten times the rows, for every kind: the time and the peak memory of fitting and predicting."""

import tracemalloc
from collections.abc import Callable, Iterator

import pandas as pd

from benchmarks.measure import (
    ROWS,
    Ratio,
    codes,
    documents,
    labels,
    numbers,
    timed,
    weights_and_pairs,
    words,
)
from nbviz import NaiveBayes
from nbviz.arrays import Ints

COLUMNS, PAIRS, TURNS = 5, 3, 5
WEIGHTED = "weights and pairs"
TABLES: dict[str, tuple[int, Callable[[Ints], pd.DataFrame]]] = {
    "categorical": (ROWS, lambda y: words(y, COLUMNS)),
    "gaussian": (ROWS, lambda y: pd.DataFrame(numbers(y, COLUMNS))),
    "parzen": (ROWS, lambda y: pd.DataFrame(numbers(y, COLUMNS))),
    "binned": (ROWS, lambda y: pd.DataFrame(numbers(y, COLUMNS))),
    "counts": (ROWS, lambda y: pd.DataFrame(codes(y, COLUMNS))),
    "text": (ROWS // 10, documents),
    WEIGHTED: (ROWS, lambda y: pd.DataFrame(numbers(y, 3)).add_prefix("n").join(words(y, 2))),
}


def run() -> Iterator[Ratio]:
    for kind, (rows, make) in TABLES.items():
        both = [_work(kind, make, n) for n in (rows, rows // 10)]
        # The machine's speed drifts, so the two sizes take turns.
        turns = [[timed(work, repeats=1)[0] for work in both] for _ in range(TURNS)]
        many, few = map(min, zip(*turns, strict=True))
        sizes = f"{rows:,} / {rows // 10:,} rows"
        yield Ratio(f"{kind}, time: {sizes}", many, few, at_most=12)
        many, few = map(_peak_megabytes, both)
        yield Ratio(f"{kind}, memory: {sizes}", many, few, at_most=12, unit="MB")


def _work(kind: str, make: Callable[[Ints], pd.DataFrame], rows: int) -> Callable[[], object]:
    y = labels(rows)
    X = make(y)
    given = weights_and_pairs(X, PAIRS) if kind == WEIGHTED else {"kinds": dict.fromkeys(X, kind)}
    return lambda: NaiveBayes(**given).fit(X, y).predict_proba(X)


def _peak_megabytes(work: Callable[[], object]) -> float:
    """What Python and numpy allocate. pyarrow's own buffers are not traced."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
