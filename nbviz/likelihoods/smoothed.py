"""What categories, bins, counts and words share: a table of (count + λ) / (total + Sλ)."""

import copy
from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.likelihoods import base
from nbviz.likelihoods.base import Data, Factor, Likelihood, Random, Stat, ValueTable
from nbviz.wording import exact


class Smoothed(Likelihood[Data, Stat]):
    """Additive smoothing of counts (Li Hang, Statistical Learning Methods, equation 4.10)."""

    uses: ClassVar[tuple[str, ...]] = ("smoothing",)

    @property
    @abstractmethod
    def counts(self) -> Floats:
        """(K, V)"""

    @property
    @abstractmethod
    def names(self) -> Sequence[str]:
        """What each of the V values is called."""

    @cached_property
    def seen(self) -> Mask:
        """(V,): the values that the likelihood is spread over."""
        return np.asarray(self.counts.any(axis=0))

    @cached_property
    def portions(self) -> Ints:
        """(V,): how many times each value gets λ. Joined bins get it once for each."""
        return self.seen.astype(np.intp)

    @cached_property
    def size(self) -> int:
        """S"""
        return int(self.portions.sum())

    @cached_property
    def totals(self) -> Floats:
        """(K,)"""
        return np.asarray(self.counts.sum(axis=1))

    @property
    def constant(self) -> bool:
        return self.size <= 1

    @property
    def parameters(self) -> int:
        return len(self.counts) * max(int(np.count_nonzero(self.seen)) - 1, 0)

    @cached_property
    def log_table(self) -> Floats:
        """(K, V + 1). Unseen values have zeros, and so has the last column, which -1 picks."""
        return self._log_tables([self.estimation.smoothing])

    @cached_property
    def table(self) -> ValueTable:
        seen = np.flatnonzero(self.seen)
        values = [self.names[at] for at in seen.tolist()]
        return ValueTable(values, self.counts[:, seen], self.log_table[:, seen])

    def _drawn_shares(self, at: Ints, random: Random, draws: int) -> list[Floats]:
        """Log shares of some values under Dirichlet(count + 1). The others are drawn as one."""
        counts = self.counts[:, at] + self.portions[at]
        rest = np.maximum(self.totals + self.size - counts.sum(axis=1), 0)
        shape = (len(at) + 1, len(counts), draws)
        gammas = random.standard_gamma(np.vstack([counts.T, rest])[:, :, None], shape)
        return list(np.log(gammas[:-1] / gammas.sum(axis=0)))

    def sweep(self, smoothings: Sequence[float]) -> Self:
        swept = copy.copy(self)
        swept.log_table = self._log_tables(smoothings)
        return swept

    def _log_tables(self, smoothings: Sequence[float]) -> Floats:
        return self._logs_of(slice(None), smoothings)

    def _logs_of(self, values: Ints | slice, smoothings: Sequence[float]) -> Floats:
        """(L × K, m + 1): of some values, and then zeros."""
        counts = self.counts[:, values]
        tables = np.zeros((len(smoothings), len(counts), counts.shape[1] + 1))
        if not self.constant:
            added = added_to(self.totals, smoothings)[:, :, None]
            shares = counts + added * self.portions[values]
            shares /= self.totals[:, None] + self.size * added
            with np.errstate(divide="ignore"):
                np.log(shares, out=tables[:, :, :-1], where=self.seen[values])
        return tables.reshape(-1, counts.shape[1] + 1)

    def arithmetic(self, at: int) -> tuple[str, ...]:
        """For each class, the fraction behind value `at`, such as (3 + 1) / (8 + 3)."""
        if self.estimation.stated:
            return ("stated",) * len(self.counts)
        added = None if self.estimation.symbolic else self.estimation.smoothing
        return tuple(
            fraction(count, total, self.size, added, int(self.portions[at]))
            for count, total in zip(self.counts[:, at], self.totals, strict=True)
        )


def added_to(totals: Floats, smoothings: Sequence[float]) -> Floats:
    """(L, K): what each class's counts get at each λ.

    A class with no counts is uniform at any positive λ, which is also the limit at 0.
    """
    return np.where(totals > 0, np.reshape(smoothings, (-1, 1)), 1.0)


def fraction(
    count: float, total: float, size: int, smoothing: float | None, portions: int = 1
) -> str:
    """With the letter λ, if `smoothing` is None."""
    if not total:
        return f"{portions} / {size}"
    if smoothing == 0:
        return f"{exact(count)} / {exact(total)}"
    if smoothing is None:
        above, below = f"{portions}λ" if portions > 1 else "λ", f"{size}λ"
    else:
        above, below = exact(portions * smoothing), exact(size * smoothing)
    return f"({exact(count)} + {above}) / ({exact(total)} + {below})"


class Lookup(Smoothed[Data, Stat]):
    """A likelihood that picks one column of its table for each row."""

    @abstractmethod
    def cells(self, data: Data) -> Ints:
        """Each row's place among `names`, or -1."""

    def lookup(self, data: Data) -> tuple[Floats, Ints]:
        return self.log_table, self.cells(data)

    def log_probability(self, data: Data) -> Floats:
        table, codes = self.lookup(data)
        return table.take(codes, axis=1)

    def draws(self, row: Data, random: Random, draws: int) -> list[Floats]:
        return self._drawn_shares(self.cells(row), random, draws)

    def outcomes(self, prior: Floats, per_class: int, rows: float) -> tuple[Floats, Floats]:
        return self.table.logs, prior @ np.exp(self.table.logs)

    def rows_behind(self, rows: Data, row: Data, factor: Factor) -> Ints:
        return np.flatnonzero(self.cells(rows) == self.cells(row)[0])

    @property
    def log_levels(self) -> float:
        return float(np.log(self.size))

    def _places(self, cells: Ints) -> Ints:
        """Where these of `names` stand in `table`, or -1."""
        return np.where(self.seen, np.cumsum(self.seen) - 1, -1)[cells]

    def _factor(self, value: str | None, at: int) -> Factor:
        """The factor for a value, or None if it is missing, that stands at `at` among `names`."""
        if value is None or self.constant or at < 0 or not self.seen[at]:
            why = base.MISSING if value is None else base.CONSTANT if self.constant else base.UNSEEN
            return self._silent(value or "", why, len(self.counts))
        return Factor(self.column, value, self.log_table[:, at], self.arithmetic(at))
