"""scikit-learn's L2 logistic regression, minimised here so that failing to converge is a value.

`LogisticRegression` reports that only as a warning, and warnings are shared by all visitors of
the dashboard. The objective and the solver are the same, and a test holds the two together.
"""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import ThreadpoolController

from nbviz.arrays import Floats, Ints

MAX_ITERATIONS = 1000
TOLERANCE = 1e-4  # On the largest slope of the mean loss: scikit-learn's own default.


class _OneThread:
    """numpy and scipy each keep a pool of BLAS threads. Taking turns, the pools spin against each
    other and make a fit several times slower. The limit is the process's, so users are counted.
    """

    def __init__(self) -> None:
        self._pools, self._lock, self._users = ThreadpoolController(), threading.Lock(), 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit = self._pools.limit(limits=1, user_api="blas")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.restore_original_limits()


_ONE_THREAD = _OneThread()


@dataclass(frozen=True)
class Weights:
    """(K, d + 1), with the intercepts last. Of two classes, the first has zeros."""

    values: Floats
    converged: bool

    def scores(self, matrix: Any) -> Floats:
        """(K, n): the log posterior, up to a constant for each row."""
        return _scores(self.values, matrix)


def fit_weights(
    matrix: Any, labels: Ints, classes: int, c: float, start: Weights | None = None
) -> Weights:
    """Minimise the summed log loss + ‖w‖² / 2C, on a dense or sparse (n, d) matrix."""
    rows, width = matrix.shape
    free = slice(int(classes == 2), None)
    values = np.zeros((classes, width + 1)) if start is None else start.values.copy()
    truth = np.ravel_multi_index((labels, np.arange(rows)), (classes, rows))
    transposed = matrix.T

    def objective(flat: Floats) -> tuple[float, Floats]:
        values[free] = own = flat.reshape(-1, width + 1)
        scores = np.zeros((classes, rows))
        scores[free] = _scores(own, matrix)
        scores -= scores.max(axis=0)
        errors = np.exp(scores)
        evidence = errors.sum(axis=0)
        errors /= evidence
        errors.ravel()[truth] -= 1
        slopes = own[:, :-1]
        loss = np.log(evidence).sum() - scores.take(truth).sum() + np.square(slopes).sum() / (2 * c)
        gradient = (transposed @ errors[free].T).T + slopes / c
        return loss / rows, np.column_stack([gradient, errors[free].sum(axis=1)]).ravel() / rows

    options = {"maxiter": MAX_ITERATIONS, "maxls": 50, "gtol": TOLERANCE, "ftol": 1e-14}
    with _ONE_THREAD:
        first = values[free].flatten()
        found = minimize(objective, first, jac=True, method="L-BFGS-B", options=options)
    values[free] = found.x.reshape(-1, width + 1)
    return Weights(values, bool(found.success))


def _scores(values: Floats, matrix: Any) -> Floats:
    return np.ascontiguousarray((matrix @ values[:, :-1].T).T + values[:, -1:])
