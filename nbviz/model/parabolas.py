"""A curve's logs as pieces of parabolas, for a tool that cannot sum thousands of kernels.

A lone kernel's log is a parabola, so few pieces follow the curve far into its tails.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Floats

ERROR = 1e-4  # The most by which a piece may miss a log.
REACH = 10  # How far the pieces go beyond the training values, in ranges of those values.
_PROBES = np.linspace(0, 1, 33)
_ROUNDING = 1e-13  # Of a huge log, no float can hold more than this share.


@dataclass(frozen=True)
class Parabolas:
    """One class's m pieces. The outer two carry on without end."""

    edges: Floats  # (m − 1,): between the pieces.
    middles: Floats  # (m,)
    coefficients: Floats  # (m, 3): of 1, d and d², where d is the value minus the middle.


def covered(centres: Floats) -> tuple[float, float]:
    """The values between which `ERROR` holds."""
    margin = REACH * float(centres[-1] - centres[0])
    return float(centres[0]) - margin, float(centres[-1]) + margin


def fit_parabolas(logs: Callable[[Floats], Floats], centres: Floats) -> Parabolas:
    """Halve each piece until it is close at 33 even steps, and at every centre within it."""
    pending, starts, middles, coefficients = [covered(centres)], [], [], []
    while pending:
        start, stop = pending.pop()
        middle, half = (start + stop) / 2, (stop - start) / 2
        within = centres[np.searchsorted(centres, start) : np.searchsorted(centres, stop)]
        probes = np.concatenate([start + _PROBES * (stop - start), within])
        exact, offsets = logs(probes), (probes - middle) / half
        fitted = np.linalg.lstsq(np.vander(offsets, 3, increasing=True), exact)[0]
        missed = np.abs(np.polynomial.polynomial.polyval(offsets, fitted) - exact)
        # Half the error is kept in hand for the values between the probes.
        close = missed.max() <= ERROR / 2 + _ROUNDING * np.abs(exact).max()
        if close or not start < middle < stop:
            starts.append(start)
            middles.append(middle)
            coefficients.append(fitted / half ** np.arange(3))
        else:
            pending += [(middle, stop), (start, middle)]
    return Parabolas(np.array(starts[1:]), np.array(middles), np.array(coefficients))
