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


def fit_parabolas(
    logs: Callable[[Floats], Floats], centres: Floats, classes: int
) -> list[Parabolas]:
    """Halve each piece until it is close at 33 even steps, and at every centre within it.

    `logs` gives all the classes at once, (K, n), so they share the halving as far as they need it.
    """
    pieces: list[list[tuple[float, float, Floats]]] = [[] for _ in range(classes)]
    pending = [(*covered(centres), np.arange(classes))]
    while pending:
        start, stop, unfinished = pending.pop()
        middle, half = (start + stop) / 2, (stop - start) / 2
        within = centres[np.searchsorted(centres, start) : np.searchsorted(centres, stop)]
        probes = np.concatenate([start + _PROBES * (stop - start), within])
        exact, powers = logs(probes)[unfinished].T, np.vander((probes - middle) / half, 3, True)
        fitted = np.linalg.lstsq(powers, exact)[0]
        missed = np.abs(powers @ fitted - exact).max(axis=0)
        # Half the error is kept in hand for the values between the probes.
        close = missed <= ERROR / 2 + _ROUNDING * np.abs(exact).max(axis=0)
        close |= not start < middle < stop
        for at, coefficients in zip(unfinished[close], fitted.T[close], strict=True):
            pieces[at].append((start, middle, coefficients / half ** np.arange(3)))
        if not close.all():
            pending += [(middle, stop, unfinished[~close]), (start, middle, unfinished[~close])]
    columns = (map(np.array, zip(*of_class, strict=True)) for of_class in pieces)
    return [Parabolas(starts[1:], middles, terms) for starts, middles, terms in columns]
