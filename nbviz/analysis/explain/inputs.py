"""The values that each feature can take, and what each would add to the log likelihood."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Likelihood
from nbviz.likelihoods.counts import Counts
from nbviz.likelihoods.multinomial import Multinomial
from nbviz.likelihoods.numeric import Numeric
from nbviz.likelihoods.smoothed import Lookup
from nbviz.model.fitted import Fitted
from nbviz.table.columns import Column
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary, spell


@dataclass(frozen=True)
class Dial:
    column: str
    likelihood: Likelihood[Any, Any]

    def read(self, value: Any) -> Any:
        """A cell as the model takes it, or None where it is missing."""
        return None if not (names := self._column([value]).codes.vocabulary.names) else names[0]

    def terms(self, values: Sequence[Any] | Floats) -> Floats:
        """(K, n): what each of these values would add. None adds nothing."""
        return self.likelihood.score(self.encode(values))

    def encode(self, values: Sequence[Any] | Floats) -> Any:
        cells = self._column(values).values
        features = Features([self.column], Features.of(cells[:, None]).index, lambda _: cells)
        return self.likelihood.encode(features, [self.column])

    def _column(self, values: Sequence[Any] | Floats) -> Column:
        given = isinstance(values, np.ndarray)
        return Column(self.column, values if given else np.fromiter(values, object, len(values)))


@dataclass(frozen=True)
class Choice(Dial):
    likelihood: Lookup[Any, Any]

    def options(self, most: int | None = None) -> list[str]:
        """The values that training saw, in order: all of them, or the `most` commonest."""
        seen: Ints = np.flatnonzero(self.likelihood.seen)
        if most is not None and len(seen) > most:
            rows = self.likelihood.counts.sum(axis=0)
            seen = np.sort(np.argsort(-rows, kind="stable")[:most])
        return [self.likelihood.names[at] for at in seen]

    def read(self, value: Any) -> str | None:
        """Under training's own spelling, if it saw the value."""
        if (name := super().read(value)) is None:
            return None
        own = self.likelihood.statistic.vocabulary
        at = own.match(Vocabulary([name]), self.likelihood.seen)[0]
        return str(own.names[at] if at >= 0 else name)


@dataclass(frozen=True)
class Scale(Dial):
    low: float
    high: float
    measured: bool = True  # Whether low and high are the least and greatest of training.

    @property
    def whole(self) -> bool:
        return False

    def read(self, value: Any) -> float | None:
        number = value if isinstance(value, float) and abs(value) < 1e100 else None
        number = self._column([value]).numbers[0] if number is None else number
        return None if math.isnan(number) else float(number)

    def decimals(self, steps: int) -> int:
        """How many decimals, perhaps fewer than none, give at least this many steps."""
        span = self.high - self.low
        decimals = -math.floor(math.log10(span / steps)) if span > 0 else 0
        return min(decimals, 0) if self.whole else decimals

    def stops(self, most: int) -> Floats:
        """At most about this many round values over the range, and both of its ends."""
        decimals = self.decimals(most)
        unit, span = 10.0**-decimals, self.high - self.low
        step = unit * next((m for m in (1, 2, 5) if span / (unit * m) <= most), 10)
        inner = np.arange(math.ceil(self.low / step), math.floor(self.high / step) + 1) * step
        rounded = np.clip([round(value, decimals) for value in inner.tolist()], self.low, self.high)
        return np.asarray(np.unique([self.low, *rounded, self.high]) + 0.0)

    def outside(self, value: float | None) -> bool:
        return self.measured and value is not None and not self.low <= value <= self.high


@dataclass(frozen=True)
class Count(Scale):
    """One column of a multinomial. Its term is its value times a constant."""

    likelihood: Multinomial

    @cached_property
    def at(self) -> int:
        return self.likelihood.statistic.vocabulary.position[self.column]

    @cached_property
    def whole(self) -> bool:
        known = [self.low, self.high, *self.likelihood.counts[:, self.at]]
        return all(value % 1 == 0 for value in known)

    def terms(self, values: Sequence[Any] | Floats) -> Floats:
        times = self._column(values).numbers
        once = self.likelihood.log_table[:, [self.at]]
        return np.multiply(once, times, out=np.zeros((len(once), len(times))), where=times > 0)


@dataclass(frozen=True)
class Writing(Dial):
    likelihood: Multinomial

    def read(self, value: Any) -> str | None:
        return None if super().read(value) is None else spell(value)


def dials(fitted: Fitted) -> dict[str, Dial]:
    """One for each column in use, in the table's order."""
    found: dict[str, Dial] = {}
    for part in fitted.likelihoods.values():
        name = part.column
        if isinstance(part, Numeric):
            low, high = part.statistic.low, part.statistic.high
            measured = low <= high and not part.estimation.stated
            low, high = (low, high) if low <= high else (0.0, 0.0)
            found[name] = Scale(name, part, low, high, measured)
        elif isinstance(part, Counts):
            found |= {name: Count(name, part, *part.range_of(name)) for name in part.columns}
        elif isinstance(part, Multinomial):
            found[name] = Writing(name, part)
        elif isinstance(part, Lookup):
            found[name] = Choice(name, part)
    return {name: found[name] for name in fitted.used if name in found}


def cells_of(fitted: Fitted, row: Any) -> dict[str, Any]:
    """One row, however it is given, under the model's own column names."""
    features, _ = fitted.align(Features.of_row(row))
    return {
        name: next(iter(features[name].values)) if name in features else None
        for name in fitted.used
    }
