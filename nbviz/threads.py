"""Work on long columns shared among the cores. numpy and pyarrow let threads run side by side."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from threading import Lock, current_thread
from typing import Any, Generic, TypeVar

from threadpoolctl import ThreadpoolController

LONG = 50_000  # With fewer rows than this, threads only wait for each other.
FIT = 10  # A row costs a rival's fit so many times more, so threads start sooner.
MAX_THREADS = 4
_WORKER = "nbviz worker"
_BLOCK_CELLS, _FEWEST_ROWS = 262_144, 256

Item = TypeVar("Item")
Result = TypeVar("Result")


def each(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    rows: int,
    progress: Callable[[float], object] = lambda _: None,
) -> list[Result]:
    """`work` on every item, in order. `rows` is the length of the table behind them.

    `progress` is told the share that is done before each result, on the caller's thread, and may
    raise to cancel the rest. Work that is shared out already is not shared again.
    """
    items = list(items)

    def collected(results: Iterator[Result]) -> list[Result]:
        done: list[Result] = []
        while len(done) < len(items):
            progress(len(done) / len(items))
            done.append(next(results))
        return done

    if rows < LONG or len(items) < 2 or current_thread().name.startswith(_WORKER):
        return collected(map(work, items))
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS), _WORKER)
    try:
        return collected(pool.map(work, items))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def in_blocks(work: Callable[[slice], object], rows: int, height: int) -> None:
    """`work` on the rows of a (height, rows) array, in blocks that stay in the cache."""
    size = max(_BLOCK_CELLS // height, _FEWEST_ROWS)
    each(work, (slice(start, start + size) for start in range(0, rows, size)), rows)


class once(Generic[Result]):
    """`functools.cached_property`, which in Python 3.11 makes all instances share one lock."""

    def __init__(self, compute: Callable[[Any], Result]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: Any = None) -> Result:
        result: Result = vars(instance).setdefault(self._compute.__name__, self._compute(instance))
        return result


class Shared:
    """A context that changes the whole process, for threads that enter and leave in any order.

    The first to enter makes the change, and the last to leave undoes it.
    """

    def __init__(self, context: Callable[[], AbstractContextManager[object]]) -> None:
        self._context = context
        self._lock = Lock()
        self._inside = 0
        self._undo = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._inside:
                self._undo.enter_context(self._context())
            self._inside += 1
        try:
            yield
        finally:
            with self._lock:
                self._inside -= 1
                if not self._inside:
                    self._undo.close()


@cache
def _pools() -> Any:
    return ThreadpoolController()


# For a solver: numpy's and scipy's threads spin against each other as they take turns.
one_blas_thread = Shared(lambda: _pools().limit(limits=1, user_api="blas"))
