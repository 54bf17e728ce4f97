"""For each sort of statistic: what to add up in new rows, and how to set that against training.

Half a row is added to each cell that either side uses. The cells are the categories, with rare and
new ones together, or steps of equal training frequency; and one for missing. Means are compared on
logs for a lognormal column, and counts as shares of their total.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.edges import inner_edges
from nbviz.likelihoods.gaussian import Moments
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.tally import Tally
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.table.encoded import Bag, Codes
from nbviz.table.names import Vocabulary
from nbviz.table.ranges import range_names, written
from nbviz.table.schema import MISSING_WORDS, ColumnType
from nbviz.wording import listed, percent

STEPS = 10
RARE_SHARE = 0.01
MISSING, RARE = "missing values", "rare or new values"


@dataclass(frozen=True)
class Comparison:
    """`then` and `now` count rows, or words, in cells. Of moments they count only the gaps."""

    cells: Sequence[str]
    then: Floats
    now: Floats
    psi: float
    chi_squared: float
    freedom: int
    largest_change: str  # In words.
    # Of moments: the mean less one sd, the mean, and the mean plus one sd, then and now.
    spreads: Floats | None = None


class Gauge(ABC):
    """Counts in cells. `phrases` name them in a sentence, and `rows` are those of training."""

    unit = "rows"

    def __init__(
        self, cells: Sequence[str], phrases: Sequence[str], then: Floats, rows: float
    ) -> None:
        self.cells, self.phrases, self.then, self.rows = cells, phrases, then, rows

    @abstractmethod
    def sums(self, data: Any, weights: Floats | None) -> Floats:
        """Those of separate rows add."""

    def compare(self, sums: Floats, rows: float) -> Comparison:
        used = np.flatnonzero(self.then + sums)
        cells = [self.cells[at] for at in used.tolist()]
        then, now = self.then[used], sums[used]
        if not then.any() or not now.any():
            reason = f"there are no {self.unit} to compare"
            return Comparison(
                cells, then, now, psi=0, chi_squared=0, freedom=0, largest_change=reason
            )
        p, q = ((counts + 0.5) / (counts + 0.5).sum() for counts in (then, now))
        parts = (p - q) * np.log(p / q)
        psi = float(parts.sum())
        at = int(np.abs(p - q).argmax())
        largest_change = (
            f"{self.phrases[used[at]]} went from {percent(then[at] / then.sum())} to "
            f"{percent(now[at] / now.sum())} of the {self.unit}"
        )
        return Comparison(
            cells,
            then,
            now,
            psi=psi,
            chi_squared=psi * _paired(self.rows, rows),
            freedom=len(used) - 1,
            largest_change=largest_change,
        )


class Categories(Gauge):
    def __init__(self, tally: Tally, rows: float) -> None:
        totals = tally.counts.sum(axis=0)
        common = np.flatnonzero(totals >= RARE_SHARE * max(totals.sum(), 1))
        self._vocabulary, self._rare = tally.vocabulary, len(common)
        self._cell = np.full(len(totals) + 1, self._rare)  # The last is for what was never seen.
        self._cell[common] = np.arange(len(common))
        names = [tally.vocabulary.names[at] for at in common]
        rare = np.delete(totals, common).sum()
        then = np.append(totals[common], [rare, _gaps(rows, totals.sum())])
        phrases = [listed([name]) for name in names]
        super().__init__([*names, RARE, MISSING], [*phrases, RARE, MISSING], then, rows)

    def sums(self, data: Codes, weights: Floats | None) -> Floats:
        by_value = np.bincount(data.codes.astype(np.intp) + 1, weights, len(data.vocabulary) + 1)
        cells = np.append(self._rare + 1, self._cells_of(data.vocabulary))
        return np.bincount(cells, by_value, len(self.cells)).astype(np.float64)

    def _cells_of(self, values: Vocabulary) -> Ints:
        places = self._vocabulary.match(values)
        cells = self._cell[places]
        gaps = [
            at for at in np.flatnonzero(places < 0) if values.names[at].lower() in MISSING_WORDS
        ]
        cells[gaps] = self._rare + 1
        return cells


class Counts(Categories):
    """The columns of counts are the categories of what was counted."""

    unit = "counts"

    def __init__(self, tally: Tally, columns: Sequence[str], rows: float) -> None:
        in_use = tally.counts[:, tally.vocabulary.locate(columns)]
        super().__init__(Tally(Vocabulary(columns), in_use), 0)
        self.rows = rows

    def sums(self, data: Any, weights: Floats | None) -> Floats:
        cells = self._cell[self._vocabulary.locate(data.vocabulary.names)]
        return np.bincount(cells, _totals(data, weights), len(self.cells)).astype(np.float64)


class Words(Gauge):
    """Words that training saw just once stand for those that it would not know (Good–Turing)."""

    unit = "words"

    def __init__(self, tally: Tally, rows: float) -> None:
        totals = tally.counts.sum(axis=0)
        self._vocabulary, self._seen = tally.vocabulary, np.append(totals > 0, False)
        once = np.count_nonzero(totals == 1)
        cells = ["unknown words", "known words"]
        super().__init__(cells, cells, np.array([once, totals.sum() - once]), rows)

    def sums(self, data: Bag, weights: Floats | None) -> Floats:
        known = self._seen[self._vocabulary.locate(data.vocabulary.names)]
        return np.bincount(known, _totals(data, weights), 2).astype(np.float64)


class Steps(Gauge):
    """`counts` are those of the ranges between `edges`."""

    def __init__(self, edges: Floats, counts: Floats, rows: float, held: ColumnType) -> None:
        self._edges = edges
        ends = [_written(edge, held) for edge in edges]
        cells, phrases = range_names(edges, held == "duration"), ["present values"]
        if ends:
            between = (f"values from {low} to under {high}" for low, high in pairwise(ends))
            phrases = [f"values under {ends[0]}", *between, f"values of {ends[-1]} or more"]
        if ends and held == "date":
            cells = [f"before {ends[0]}", *(f"from {end}" for end in ends)]
        then = np.append(counts, _gaps(rows, counts.sum()))
        super().__init__([*cells, MISSING], [*phrases, MISSING], then, rows)

    @classmethod
    def of(cls, histogram: Histogram, rows: float, held: ColumnType) -> "Steps":
        edges = inner_edges(histogram, STEPS)
        steps = np.searchsorted(edges, histogram.values, side="right")
        counts = np.bincount(steps, histogram.counts.sum(axis=0), len(edges) + 1)
        return cls(edges, counts.astype(np.float64), rows, held)

    def sums(self, data: Floats, weights: Floats | None) -> Floats:
        steps = np.searchsorted(self._edges, data, side="right")
        steps[np.isnan(data)] = len(self._edges) + 1
        return np.bincount(steps, weights, len(self.cells)).astype(np.float64)


class Means(Gauge):
    """Only moments were kept: (difference of means / training sd)², and the PSI of the gaps."""

    def __init__(self, moments: Moments, rows: float, held: ColumnType, logs: bool) -> None:
        present, self._mean, squares = moments.overall()
        self._sd = float(np.sqrt(squares / present))
        self._logs = logs
        self._written: Callable[[float], str] = partial(_written, held=held)
        cells = ["present values", MISSING]
        super().__init__(cells, cells, np.array([present, _gaps(rows, present)]), rows)

    def sums(self, data: Floats, weights: Floats | None) -> Floats:
        """The rows with and without a value, and the sums of z and of z²."""
        if self._logs:
            data = np.log(np.where(data > 0, data, np.nan))
        present = ~np.isnan(data)
        z = (data[present] - self._mean) / self._sd
        times = np.ones(len(data)) if weights is None else weights
        weighted = z * times[present]
        with np.errstate(over="ignore"):
            squares = (weighted * z).sum()
        return np.array([times[present].sum(), times[~present].sum(), weighted.sum(), squares])

    def compare(self, sums: Floats, rows: float) -> Comparison:
        gaps = super().compare(sums[:2], rows)
        present = sums[0]
        if not present:
            return gaps
        with np.errstate(over="ignore", invalid="ignore"):
            shift = sums[2] / present
            moved = shift**2
            sd = np.sqrt(max(sums[3] / present - moved, 0))
            z = np.array([[-1, 0, 1], [shift - sd, shift, shift + sd]])
            spreads = self._mean + self._sd * z
            spreads = np.exp(spreads) if self._logs else spreads
        then, now = map(self._written, spreads[:, 1])
        mean_change = f"the {'typical value' if self._logs else 'mean'} went from {then} to {now}"
        return replace(
            gaps,
            psi=float(moved + gaps.psi),
            chi_squared=float(moved * _paired(self.then[0], present) + gaps.chi_squared),
            freedom=gaps.freedom + 1,
            largest_change=mean_change if moved >= gaps.psi else gaps.largest_change,
            spreads=spreads,
        )


def gauge_of(model: Model, term: Term) -> Gauge:
    statistic = model.statistics.serving(term)
    rows = float(model.statistics.class_counts.sum())
    held = model.statistics.schema[term.columns[0]]
    if isinstance(statistic, Histogram):
        return Steps.of(statistic, rows, held)
    if isinstance(statistic, Moments):
        present, _, squares = statistic.overall()
        if squares > 0 and statistic.low < statistic.high:
            return Means(statistic, rows, held, logs=term.kind == "lognormal")
        if not present:
            return Steps(np.empty(0), np.zeros(1), rows, held)
        only_value = np.array([statistic.low, np.nextafter(statistic.high, np.inf)])
        return Steps(only_value, np.array([0, present, 0]), rows, held)
    assert isinstance(statistic, Tally)
    if term.likelihood.text:
        return Words(statistic, rows)
    if term.likelihood.pooled:
        return Counts(statistic, term.columns, rows)
    return Categories(statistic, rows)


def _paired(n: float, m: float) -> float:
    return n * m / (n + m)


def _gaps(rows: float, present: float) -> float:
    """Sums of weights may differ by rounding."""
    return max(round(rows - present, 6), 0)


def _totals(data: Bag, weights: Floats | None) -> Floats:
    return np.asarray(data.matrix.sum(axis=0) if weights is None else weights @ data.matrix)


def _written(value: float, held: ColumnType) -> str:
    if held == "date":
        return str(np.datetime64(round(value), "D"))
    return written(value, held == "duration", 4)
