"""What the kinds that model one column of numbers share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Protocol, TypeVar

import numpy as np
from scipy.special import ndtri

from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import Count, Note
from nbviz.likelihoods.base import CONSTANT, MISSING, Factor, Likelihood, Span, Statistic
from nbviz.table.features import Features
from nbviz.table.ranges import written
from nbviz.wording import exact

LOG_ROOT_2PI = 0.5 * float(np.log(2 * np.pi))
SMALLEST_VARIANCE = 1e-300  # Keeps a density finite when the floor is set to 0.


class Ranged(Statistic, Protocol):
    """A statistic that knows its column's least and greatest value: ∞ and −∞ if it saw none."""

    @property
    def low(self) -> float: ...

    @property
    def high(self) -> float: ...


RangedStat = TypeVar("RangedStat", bound=Ranged)


class Numeric(Likelihood[Floats, RangedStat]):
    numeric = True

    @classmethod
    def encode(cls, features: Features, columns: Sequence[str]) -> Floats:
        return features[columns[0]].numbers

    @property
    def constant(self) -> bool:
        return not self.statistic.low < self.statistic.high

    def written(self, value: float, digits: int | None = None) -> str:
        return written(value, self.estimation.duration, digits)

    def span(self, column: str) -> Span:
        return Span(self.statistic.low, self.statistic.high)

    def heights(self, grid: Floats) -> Floats:
        return np.exp(self.log_probability(grid))

    def mismatches(self, data: Floats) -> list[Note]:
        low, high = self.statistic.low, self.statistic.high
        outside = int(np.count_nonzero(data < low) + np.count_nonzero(data > high))
        if not outside or self.constant or self.estimation.stated:
            return []
        span = f"{self.written(low, 5)} to {self.written(high, 5)}"
        template = f"{{count}} outside the training range, {span}, used as given."
        return [Count(template, times=outside).note(self.column)]


class Density(Numeric[RangedStat]):
    """A likelihood that is a curve over the numbers."""

    density = True

    @property
    @abstractmethod
    def classes(self) -> int: ...

    @abstractmethod
    def log_density(self, values: Floats) -> Floats:
        """(K, n), for values that are all present."""

    @abstractmethod
    def spread_out(self, deviates: Floats) -> Floats:
        """(K, m): values that stand for each class's curve, given m standard normal quantiles."""

    def log_probability(self, data: Floats) -> Floats:
        missing = np.isnan(data)
        gaps = np.count_nonzero(missing)
        if self.constant or gaps == len(data):
            return np.zeros((self.classes, len(data)))
        if not gaps:
            return self.log_density(data)
        scores = self.log_density(np.where(missing, self.statistic.low, data))
        scores[:, missing] = 0
        return scores

    def describe(self, row: Floats) -> list[Factor]:
        if np.isnan(row[0]):
            return [self._silent("", MISSING, self.classes)]
        if self.constant:
            return [self._silent(self.written(row[0]), CONSTANT, self.classes)]
        log = self.log_probability(row)[:, 0]
        return [
            Factor(self.column, self.written(row[0]), log, self.summary(), density=self.density)
        ]

    @property
    def doubt(self) -> str:
        if 0 < self.statistic.high - self.statistic.low < SMALLEST_VARIANCE**0.5:
            return (
                "its values differ by under 10⁻¹⁵⁰, too little for a curve. Rescale it, or bin it."
            )
        return super().doubt

    def outcomes(self, prior: Floats, per_class: int, rows: float) -> tuple[Floats, Floats]:
        values = self.spread_out(ndtri((np.arange(per_class) + 0.5) / per_class))
        return self.log_probability(values.ravel()), np.repeat(prior, per_class)

    def rows_behind(self, rows: Floats, row: Floats, factor: Factor) -> Ints:
        """All that have a value, the nearest first."""
        return np.argsort(np.abs(rows - row[0]))[: np.count_nonzero(~np.isnan(rows))]


class Restricted(Density[RangedStat]):
    """A curve over only some numbers. Any other is an error in training, and missing in scoring."""

    stray: ClassVar[str]  # What is wrong with such a value.

    @classmethod
    @abstractmethod
    def strays(cls, data: Floats) -> Mask: ...

    @classmethod
    def refusal(cls, data: Floats) -> str:
        if not len(strays := data[cls.strays(data)]):
            return ""
        return f"it holds {exact(strays[0])}, which is {cls.stray}. Use gaussian or binned."

    def log_probability(self, data: Floats) -> Floats:
        return super().log_probability(np.where(self.strays(data), np.nan, data))

    def describe(self, row: Floats) -> list[Factor]:
        if self.strays(row)[0]:
            return [self._silent(self.written(row[0]), self.stray, self.classes)]
        return super().describe(row)

    def mismatches(self, data: Floats) -> list[Note]:
        strays = self.strays(data)
        notes = super().mismatches(data[~strays])
        if strays.any():
            lost = Count(f"{{count}} left out, as {self.stray}.", times=int(strays.sum()))
            notes.append(lost.note(self.column))
        return notes


def present(values: Floats, labels: Ints) -> tuple[Floats, Ints, float, float]:
    """The values that are not missing, their labels, and their least and greatest."""
    low = float(values.min(initial=np.inf))
    if np.isnan(low):
        kept = ~np.isnan(values)
        return present(values[kept], labels[kept])
    return values, labels, low, float(values.max(initial=-np.inf))


def range_to_json(statistic: Ranged) -> list[float] | None:
    return [statistic.low, statistic.high] if statistic.low <= statistic.high else None


def range_from_json(saved: Sequence[float] | None) -> tuple[float, float]:
    low, high = (np.inf, -np.inf) if saved is None else saved
    return float(low), float(high)
