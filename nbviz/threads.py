"""Work on long columns shared among the cores. numpy and pyarrow let threads run side by side."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, Generic, TypeVar

from threadpoolctl import ThreadpoolController

LONG = 50_000  # With fewer rows than this, threads only wait for each other.
MAX_THREADS = 4

Item = TypeVar("Item")
Result = TypeVar("Result")


def each(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """`work` on every item, in order. `rows` is the length of the table behind them."""
    if rows < LONG:
        return [work(item) for item in items]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        return list(pool.map(work, items))


class once(Generic[Result]):
    """`functools.cached_property`, which in Python 3.11 makes all instances share one lock."""

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: Any = None) -> Result:
        result: Result = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return result


def one_blas_thread() -> AbstractContextManager[Any]:
    """For a solver: numpy's and scipy's threads spin against each other as they take turns."""
    limit: AbstractContextManager[Any] = _pools().limit(limits=1, user_api="blas")
    return limit


@cache
def _pools() -> Any:
    return ThreadpoolController()
