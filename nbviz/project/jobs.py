"""Long work on a thread of its own, which outlives the page that asked for it."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from threading import Lock, Thread
from typing import Generic, TypeVar

from nbviz.analysis.heldout.sampling import Progress

Result = TypeVar("Result")


class Job(Generic[Result]):
    """Visitors who ask for the same work share one."""

    def __init__(self) -> None:
        self.progress = 0.0
        self._lock = Lock()
        self._wanted = False
        self._future: Future[Result] | None = None

    def resume(self, work: Callable[[Progress], Result]) -> None:
        """Start the work, unless it is under way or done."""
        with self._lock:
            self._wanted = True
            if self._future is None:
                self._future, self.progress = Future(), 0.0
                Thread(target=self._run, args=(work, self._future), daemon=True).start()

    def cancel(self) -> None:
        """The work ends when it next tells its progress."""
        self._wanted = False

    def wait(self, seconds: float) -> bool:
        """Whether it is done within this time."""
        future = self._future
        return future is not None and bool(wait([future], seconds).done)

    def result(self) -> Result:
        assert self._future is not None
        return self._future.result()

    def _run(self, work: Callable[[Progress], Result], future: Future[Result]) -> None:
        def report(share: float) -> None:
            with self._lock:
                if not self._wanted:
                    self._future = None
                    raise CancelledError
            self.progress = share

        try:
            future.set_result(work(report))
        except CancelledError:
            pass
        except Exception as problem:
            future.set_exception(problem)
