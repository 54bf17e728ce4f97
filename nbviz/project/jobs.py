"""Long work on a thread of its own, which outlives the page that asked for it."""

from collections.abc import Callable
from concurrent.futures import CancelledError
from multiprocessing.pool import ThreadPool
from typing import Generic, TypeVar

from nbviz.analysis.heldout.sampling import Progress

Result = TypeVar("Result")


class Job(Generic[Result]):
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.progress, self._wanted = 0.0, True
        pool = ThreadPool(1)  # Unlike an executor's, its thread does not hold up the server's exit.
        self.result = pool.apply_async(work, (self._report,))
        pool.close()

    def cancel(self) -> None:
        """The work ends when it next tells its progress."""
        self._wanted = False

    def _report(self, share: float) -> None:
        if not self._wanted:
            raise CancelledError
        self.progress = share
