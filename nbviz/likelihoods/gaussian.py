"""Numbers as one bell curve for each class."""

import weakref
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Bell, Random, saved_array, widened
from nbviz.likelihoods.numeric import (
    LOG_ROOT_2PI,
    SMALLEST_VARIANCE,
    Density,
    present,
    range_from_json,
    range_to_json,
)
from nbviz.likelihoods.shapes import Normal
from nbviz.threads import LONG

_FEW_CLASSES = 8
_MEMBERS: dict[tuple[int, int], list[Ints]] = {}


@dataclass(frozen=True)
class Moments:
    """For each class (K,): the count, the mean, and the sum of squared distances from that mean."""

    count: Floats
    mean: Floats
    squares: Floats
    low: float
    high: float

    def merge(self, other: "Moments") -> "Moments":
        """The pairwise update of Chan, Golub and LeVeque (1979)."""
        count = self.count + other.count
        share = other.count / _divisor(count)
        gap = other.mean - self.mean
        squares = self.squares + other.squares + gap**2 * self.count * share
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Moments(count, self.mean + gap * share, squares, low, high)

    @cached_property
    def overall(self) -> tuple[float, float, float]:
        """The count, mean and sum of squares of all classes together."""
        count = float(self.count.sum())
        mean = float(self.count @ self.mean) / (count or 1)
        return count, mean, float(self.squares.sum() + self.count @ (self.mean - mean) ** 2)

    def widen(self, positions: Ints, classes: int) -> "Moments":
        count, mean, squares = (
            widened(part, positions, classes) for part in (self.count, self.mean, self.squares)
        )
        return Moments(count, mean, squares, self.low, self.high)

    def to_json(self) -> dict[str, Any]:
        return {
            "count": self.count.tolist(),
            "mean": self.mean.tolist(),
            "squares": self.squares.tolist(),
            "range": range_to_json(self),
        }

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], classes: int) -> "Moments":
        count = saved_array(saved["count"], (classes,))
        mean = saved_array(saved["mean"], (classes,), signed=True)
        squares = saved_array(saved["squares"], (classes,))
        low, high = range_from_json(saved["range"])
        return cls(count, mean, squares, low, high)


class Gaussian(Density[Moments]):
    kind = "gaussian"
    statistic_type = Moments
    uses = ("variance",)
    blockwise = True

    @classmethod
    def count(
        cls, data: Floats, labels: Ints, classes: int, weights: Floats | None = None
    ) -> Moments:
        values, labels, low, high = present(data, labels)
        long = classes <= _FEW_CLASSES and len(values) >= LONG
        if weights is None:
            sums = (_sums_in_turn if long else _sums)(values, labels, classes)
        else:
            sums = _sums(values, labels, classes, weights[~np.isnan(data)])
        count, rough, gaps, squares = sums
        # The mean gap is the rough mean's rounding. Taking it out leaves equal values no spread.
        shift = gaps / _divisor(count)
        return Moments(count, rough + shift, np.maximum(squares - count * shift**2, 0), low, high)

    @property
    def classes(self) -> int:
        return len(self.statistic.count)

    @cached_property
    def mean(self) -> Floats:
        """(K,). A class with no values takes the column's."""
        return np.where(self.statistic.count > 0, self.statistic.mean, self.statistic.overall[1])

    @cached_property
    def variance(self) -> Floats:
        """(K,), floor included."""
        count, _, squares = self.statistic.overall
        overall = squares / float(_divisor(count - self._lost_degrees))
        floor = max(self.estimation.variance_floor * overall, SMALLEST_VARIANCE)
        return np.maximum(self._unfloored_variance, floor)

    @cached_property
    def _unfloored_variance(self) -> Floats:
        """A class with no values takes the column's."""
        moments = self.statistic
        count, _, squares = moments.overall
        if self._shared:
            return np.full(self.classes, moments.squares.sum() / (count or 1))
        by_class = moments.squares / _divisor(moments.count - self._lost_degrees)
        return np.where(moments.count > 0, by_class, squares / _divisor(count - self._lost_degrees))

    @property
    def _lost_degrees(self) -> int:
        return int(self.estimation.variance == "sample")

    @property
    def _shared(self) -> bool:
        return self.estimation.variance == "shared"

    @property
    def line(self) -> Floats | None:
        slope = self.mean / self.variance
        return np.column_stack([-slope * self.mean / 2, slope]) if self._shared else None

    @property
    def bell(self) -> Bell:
        sd, unfloored_sd = np.sqrt([self.variance, self._unfloored_variance])
        return Bell(self.mean, sd, self.statistic.count, unfloored_sd)

    @property
    def shape(self) -> Normal:
        return Normal(self.mean, np.sqrt(self.variance))

    def draws(self, row: Floats, random: Random, draws: int) -> list[Floats]:
        """Under the prior 1 / variance (Gelman and others, Bayesian Data Analysis, section 3.2)."""
        count = self.statistic.count
        rows = np.where(count > 0, count, count.sum())[:, None]
        squares, free = self.variance[:, None] * np.maximum(rows - self._lost_degrees, 1), rows - 1
        if self._shared:  # One draw serves all the classes.
            squares = self.variance[:1, None] * count.sum()
            free = np.array([[count.sum() - np.count_nonzero(count)]])
        variance = squares / random.chisquare(np.maximum(free, 1), (len(free), draws))
        mean = random.normal(self.mean[:, None], np.sqrt(variance / rows))
        with np.errstate(over="ignore"):
            return [-((row[0] - mean) ** 2) / (2 * variance) - np.log(variance) / 2 - LOG_ROOT_2PI]

    def log_density(self, values: Floats) -> Floats:
        return log_normal_density(values, self.mean[:, None], self.variance[:, None])

    @property
    def parameters(self) -> int:
        return self.classes + (1 if self._shared else self.classes)

    def spread_out(self, deviates: Floats) -> Floats:
        return self.mean[:, None] + np.sqrt(self.variance)[:, None] * deviates

    def summary(self) -> tuple[str, ...]:
        return tuple(
            f"mean {self.written(mean, 4)}, sd {self.written(np.sqrt(variance), 3)}"
            for mean, variance in zip(self.mean, self.variance, strict=True)
        )


def log_normal_density(values: Floats, mean: Floats, variance: Floats) -> Floats:
    scores: Floats = values - mean
    with np.errstate(over="ignore"):
        np.square(scores, out=scores)
        scores *= -0.5 / variance
    scores -= 0.5 * np.log(variance) + LOG_ROOT_2PI
    return scores


def _divisor(count: Floats | float) -> Floats:
    """Sample weights can leave a count below 1, so only a count of nothing is replaced."""
    return np.where(count > 0, count, 1.0)


def _sums(values: Floats, labels: Ints, classes: int, weights: Floats | None = None) -> Floats:
    """(4, K): the count, a rough mean, and the sums of the gaps from it and of their squares."""

    def summed(by_row: Floats) -> Floats:
        return np.asarray(
            np.bincount(labels, by_row if weights is None else by_row * weights, classes), float
        )

    count = np.bincount(labels, weights, classes).astype(np.float64)
    rough = summed(values) / _divisor(count)
    gaps = values - rough.take(labels)
    return np.array([count, rough, summed(gaps), summed(gaps**2)])


def _sums_in_turn(values: Floats, labels: Ints, classes: int) -> Floats:
    """As `_sums`, one class at a time: twice as quick for a long column of few classes."""
    sums = np.empty((4, classes))
    for at, rows in enumerate(_members(labels, classes)):
        of_class = values.take(rows)
        rough = of_class.sum() / max(len(of_class), 1)
        of_class -= rough
        sums[:, at] = len(of_class), rough, of_class.sum(), np.square(of_class, out=of_class).sum()
    return sums


def _members(labels: Ints, classes: int) -> list[Ints]:
    """Each class's rows. A table's columns share its labels, so this is kept while those live."""
    if (key := (id(labels), classes)) not in _MEMBERS:
        _MEMBERS[key] = [np.flatnonzero(labels == at) for at in range(classes)]
        weakref.finalize(labels, _MEMBERS.pop, key, None)
    return _MEMBERS[key]
