"""Whole numbers from 0 up, as one Poisson rate for each class."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.special import gammaln, ndtr, pdtrik, xlogy

from nbviz.arrays import Floats, Ints, Mask
from nbviz.likelihoods.base import Random, Span
from nbviz.likelihoods.gaussian import Gaussian, Moments
from nbviz.likelihoods.numeric import Restricted
from nbviz.likelihoods.shapes import Rate
from nbviz.wording import exact, number


class Poisson(Restricted[Moments]):
    kind = "poisson"
    statistic_type = Moments
    uses = ("smoothing",)
    density = False
    stray = "not a whole number from 0 up"
    blockwise = True

    @classmethod
    def strays(cls, data: Floats) -> Mask:
        return np.asarray((data < 0) | (data > np.floor(data)))

    @classmethod
    def count(
        cls, data: Floats, labels: Ints, classes: int, weights: Floats | None = None
    ) -> Moments:
        return Gaussian.count(data, labels, classes, weights)

    @property
    def classes(self) -> int:
        return len(self.statistic.count)

    @cached_property
    def _totals(self) -> Floats:
        """(2, K): Σx and n. A class with no values takes the column's."""
        count = self.statistic.count
        by_class = np.array([np.round(count * self.statistic.mean, 6), count])
        overall = by_class.sum(axis=1)
        if not count.any():
            overall[1] = 1  # The rate divides by it.
        return np.where(count > 0, by_class, overall[:, None])

    @cached_property
    def rate(self) -> Floats:
        return np.asarray((self._totals[0] + self.estimation.smoothing) / self._totals[1])

    def log_density(self, values: Floats) -> Floats:
        return _log_mass(values, self.rate[:, None])

    @property
    def parameters(self) -> int:
        return self.classes

    @property
    def line(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.column_stack([-self.rate, np.log(self.rate)])

    @property
    def shape(self) -> Rate:
        return Rate(self.rate)

    def span(self, column: str) -> Span:
        return replace(super().span(column), whole=True, signed=False)

    def heights(self, grid: Floats) -> Floats:
        return super().heights(np.round(grid))

    def spread_out(self, deviates: Floats) -> Floats:
        return np.asarray(np.ceil(np.nan_to_num(pdtrik(ndtr(deviates), self.rate[:, None]))))

    def draws(self, row: Floats, random: Random, draws: int) -> list[Floats]:
        """The rate is Gamma(Σx + 1, n), as under a flat prior."""
        total, rows = self._totals[:, :, None]
        return [_log_mass(row, random.gamma(total + 1, 1 / rows, (self.classes, draws)))]

    def summary(self) -> tuple[str, ...]:
        if self.estimation.symbolic:
            return tuple(
                f"rate ({exact(total)} + λ) / {exact(n)}"
                for total, n in zip(*self._totals, strict=True)
            )
        added = self.estimation.smoothing
        sums = (f"({exact(s)} + {exact(added)})" if added else exact(s) for s in self._totals[0])
        parts = zip(sums, self._totals[1], self.rate, strict=True)
        return tuple(f"rate {total} / {exact(n)} = {number(rate)}" for total, n, rate in parts)


def _log_mass(values: Floats, rate: Floats) -> Floats:
    return np.asarray(xlogy(values, rate) - rate - gammaln(values + 1))
