"""Numbers as a sum of small bell curves, one on each training value."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Random
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.kernels import log_kernel_sum
from nbviz.likelihoods.numeric import LOG_ROOT_2PI, SMALLEST_VARIANCE, Density
from nbviz.likelihoods.shapes import Bumps
from nbviz.wording import counted

_KERNEL_GROUPS = 40


@dataclass(frozen=True)
class Window:
    """One class's kernels: where they stand, how many stand there, and how wide they are."""

    centres: Floats
    weights: Floats
    bandwidth: float


class Parzen(Density[Histogram]):
    kind = "parzen"
    statistic_type = Histogram
    counted_as = "binned"

    @classmethod
    def count(
        cls, data: Floats, labels: Ints, classes: int, weights: Floats | None = None
    ) -> Histogram:
        return Histogram.of(data, labels, classes, weights)

    @property
    def classes(self) -> int:
        return len(self.statistic.counts)

    @cached_property
    def windows(self) -> list[Window]:
        """One for each class. A class with no values takes the column's."""
        histogram = self.statistic
        # Values were rounded down, so the rows behind each lie half a step above it on average.
        centres, overall = histogram.values + histogram.step / 2, histogram.counts.sum(axis=0)
        overall_sd = max(_sd(centres, overall), SMALLEST_VARIANCE**0.5)
        windows = []
        for counts in histogram.counts:
            weights = counts if counts.any() else overall
            used, weights = centres[weights > 0], weights[weights > 0]
            windows.append(Window(used, weights, _bandwidth(used, weights, overall_sd)))
        return windows

    def log_density(self, values: Floats) -> Floats:
        # Values that hardly repeated in training are not worth searching for repeats.
        repeating = not self.statistic.step
        codes, distinct = pd.factorize(values) if repeating else (np.arange(len(values)), values)
        scores = [
            log_kernel_sum(distinct, window.centres, window.weights, window.bandwidth)
            - (np.log(window.weights.sum() * window.bandwidth) + LOG_ROOT_2PI)
            for window in self.windows
        ]
        return np.asarray(np.array(scores).take(codes, axis=1))

    @property
    def parameters(self) -> int:
        return sum(len(window.centres) + 1 for window in self.windows)

    @property
    def shape(self) -> Bumps:
        return Bumps(np.unique(np.concatenate([window.centres for window in self.windows])))

    def spread_out(self, deviates: Floats) -> Floats:
        # Multiples of the golden ratio pair kernels with deviates evenly, and without chance.
        shares = (np.arange(len(deviates)) + 0.5) * (5**0.5 - 1) / 2 % 1
        picked = [
            window.centres[
                np.searchsorted(np.cumsum(window.weights), shares * window.weights.sum())
            ]
            for window in self.windows
        ]
        bandwidths = [window.bandwidth for window in self.windows]
        return np.asarray(picked + np.outer(bandwidths, deviates))

    def draws(self, row: Floats, random: Random, draws: int) -> list[Floats]:
        """Rubin's Bayesian bootstrap at a fixed bandwidth. Kernels of like height are one draw."""
        logs = self.log_probability(row) + np.zeros(draws)
        for of_class, window in zip(logs, self.windows, strict=True):
            depth = np.minimum(np.abs(row[0] - window.centres) / window.bandwidth, 1e150) ** 2 / 2
            depth -= depth.min()
            steps = np.minimum(depth * 4, _KERNEL_GROUPS).astype(int)
            group = np.unique(steps, return_inverse=True)[1]
            rows = np.bincount(group, window.weights)
            tall = np.bincount(group, window.weights * np.exp(-depth)) / rows
            drawn = random.dirichlet(rows, draws) @ tall
            of_class += np.log(drawn / np.average(tall, weights=rows))
        return [logs]

    def summary(self) -> tuple[str, ...]:
        return tuple(
            f"{counted(window.weights.sum(), 'kernel')}, width {self.written(window.bandwidth, 3)}"
            for window in self.windows
        )


def _bandwidth(values: Floats, weights: Floats, overall_sd: float) -> float:
    """Silverman's rule of thumb (Density Estimation, 1986, equation 3.31)."""
    weights = _as_rows(weights)
    sd = _sd(values, weights)
    quartile_gap = _quantile(values, weights, 0.75) - _quantile(values, weights, 0.25)
    spread = min(sd, quartile_gap / 1.34) or sd or overall_sd
    return float(0.9 * spread * weights.sum() ** -0.2)


def _as_rows(weights: Floats) -> Floats:
    """Small sample weights are scaled up, so that there are no fewer rows than values."""
    return weights * max(len(weights) / float(weights.sum()), 1)


def _sd(values: Floats, weights: Floats) -> float:
    if len(values) < 2:
        return 0.0
    weights = _as_rows(weights)
    rows = weights.sum()
    return float(np.sqrt(weights @ (values - weights @ values / rows) ** 2 / (rows - 1)))


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    rank = (weights.sum() - 1) * share
    ranks = [np.floor(rank), np.ceil(rank)]
    below, above = values[np.searchsorted(np.cumsum(weights), ranks, side="right")]
    return float(below + (above - below) * (rank - ranks[0]))
