"""For each sort of statistic: what to add up in new rows, and how to set that against training.

Half a row is added to each cell that either side uses. The cells are the categories, with rare and
new ones together, or the cells of a number's `Spread`; and one for missing. Counts are compared as
shares of their total. A number with only moments goes by its mean and spread, on logs if lognormal.
Any file covers a stretch of time, so of a month or the like only the gaps are compared.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.gaussian import Moments
from nbviz.likelihoods.histogram import Histogram
from nbviz.likelihoods.phrases import FEWEST_DOCUMENTS
from nbviz.likelihoods.pooling import OTHER
from nbviz.likelihoods.tally import Tally
from nbviz.model.scorer import Model
from nbviz.model.spread import Spread
from nbviz.model.terms import Term
from nbviz.table.encoded import Bag, Codes
from nbviz.table.names import Vocabulary
from nbviz.table.ranges import range_names, written
from nbviz.table.schema import MISSING_WORDS, ColumnType
from nbviz.wording import listed, percent

RARE_SHARE = 0.01
MISSING, RARE = "missing values", "rare or new values"
_CALENDAR = {"year", "season", "quarter", "month", "week", "weekday", "day", "年份", "月份"}
_CALENDAR_RANGES = ((0, 53), (1900, 2100))
_OF_AN_AMOUNT = {"per", "a", "each", "this", "last", "next"}
_LEAST_VARIANCE = 0.01  # Of new values against the training rows', so that its log is finite.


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
        is_named = np.array(tally.vocabulary.names, object) != OTHER
        common = np.flatnonzero(is_named & (totals >= RARE_SHARE * max(totals.sum(), 1)))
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
    """Words that training saw just once stand for those that it would not know (Good–Turing).

    Phrases are known from two rows on, so those in two rows stand for them as well.
    """

    unit = "words"

    def __init__(self, tally: Tally, rows: float, phrases: bool) -> None:
        totals = tally.counts.sum(axis=0)
        known = totals >= FEWEST_DOCUMENTS if phrases else totals > 0
        rarest = totals <= FEWEST_DOCUMENTS if phrases else totals == 1
        self._vocabulary, self._seen = tally.vocabulary, np.append(known, False)
        then = np.array([totals[rarest].sum() + tally.dropped, totals[~rarest].sum()])
        cells = ["unknown words", "known words"]
        super().__init__(cells, cells, then, rows)

    def sums(self, data: Bag, weights: Floats | None) -> Floats:
        known = self._seen[self._vocabulary.locate(data.vocabulary.names)]
        return np.bincount(known, _totals(data, weights), 2).astype(np.float64)


class Steps(Gauge):
    def __init__(self, spread: Spread, rows: float, held: ColumnType) -> None:
        self._edges = edges = spread.edges
        counts = spread.counts
        ends = [_written(edge, held) for edge in edges]
        cells, phrases = range_names(edges, held == "duration"), ["present values"]
        if ends:
            between = (f"values from {low} to under {high}" for low, high in pairwise(ends))
            phrases = [f"values under {ends[0]}", *between, f"values of {ends[-1]} or more"]
        if ends and held == "date":
            cells = [f"before {ends[0]}", *(f"from {end}" for end in ends)]
        then = np.append(counts, _gaps(rows, counts.sum()))
        super().__init__([*cells, MISSING], [*phrases, MISSING], then, rows)

    def sums(self, data: Floats, weights: Floats | None) -> Floats:
        steps = np.searchsorted(self._edges, data, side="right")
        steps[np.isnan(data)] = len(self._edges) + 1
        return np.bincount(steps, weights, len(self.cells)).astype(np.float64)


class Presence(Gauge):
    """Only whether there is a value."""

    def __init__(self, present: float, rows: float) -> None:
        cells = ["present values", MISSING]
        super().__init__(cells, cells, np.array([present, _gaps(rows, present)]), rows)

    def sums(self, data: Any, weights: Floats | None) -> Floats:
        missing = data.codes < 0 if isinstance(data, Codes) else np.isnan(data)
        return np.bincount(missing, weights, 2).astype(np.float64)


class MeanAndSpread(Presence):
    """For a model that kept only moments: the PSI of two close bell curves, and that of the gaps.

    New values are judged as if they lay within training's range, so one outlier moves little.
    """

    def __init__(self, moments: Moments, rows: float, held: ColumnType, logs: bool) -> None:
        present, self._mean, squares = moments.overall
        self._sd = float(np.sqrt(squares / present))
        ends = np.array([moments.low, moments.high])
        self._range = ((np.log(ends) if logs else ends) - self._mean) / self._sd
        self._logs = logs
        self._written: Callable[[float], str] = partial(_written, held=held)
        super().__init__(present, rows)

    def sums(self, data: Floats, weights: Floats | None) -> Floats:
        """The rows with and without a value. Then the sums of z and z², as it is and in range."""
        if self._logs:
            data = np.log(np.where(data > 0, data, np.nan))
        present = ~np.isnan(data)
        z = (data[present] - self._mean) / self._sd
        times = np.ones(len(z)) if weights is None else weights[present]
        with np.errstate(over="ignore"):
            powers = [times @ each**power for each in (z, z.clip(*self._range)) for power in (1, 2)]
        return np.append(super().sums(data, weights), powers)

    def compare(self, sums: Floats, rows: float) -> Comparison:
        gaps, present = super().compare(sums[:2], rows), sums[0]
        if not present:
            return gaps
        shift, square = sums[4:] / present
        moved = shift**2
        widened = np.log(max(square - moved, _LEAST_VARIANCE)) ** 2 / 2
        # A variance is less sure the longer the tails are, and the range bounds their kurtosis.
        kurtosis = max(np.square(self._range).max(), 3)
        chi_squared = (moved + widened * 2 / (kurtosis - 1)) * _paired(self.then[0], present)
        spreads = self._spreads(*sums[2:4] / present)
        changes = [
            (gaps.psi, gaps.largest_change),
            (moved, self._went("typical value" if self._logs else "mean", spreads[:, 1])),
            (widened, self._went_wide(spreads)),
        ]
        return replace(
            gaps,
            psi=float(moved + widened + gaps.psi),
            chi_squared=float(chi_squared + gaps.chi_squared),
            freedom=gaps.freedom + 2,
            largest_change=max(changes)[1],
            spreads=spreads,
        )

    def _spreads(self, shift: float, square: float) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            sd = np.sqrt(max(square - shift**2, 0))
            spreads = self._mean + self._sd * np.array(
                [[-1, 0, 1], [shift - sd, shift, shift + sd]]
            )
            return np.asarray(np.exp(spreads) if self._logs else spreads)

    def _went(self, what: str, values: Floats) -> str:
        then, now = map(self._written, values)
        return f"the {what} went from {then} to {now}"

    def _went_wide(self, spreads: Floats) -> str:
        then, now = (" to ".join(map(self._written, ends)) for ends in spreads[:, ::2])
        return f"the usual range was {then}, and is now {now}"


def gauge_of(model: Model, term: Term) -> Gauge:
    statistic = model.statistics.serving(term)
    rows = float(model.statistics.class_counts.sum())
    if codes := term.codes_of(term.name):  # Their rows have a gauge of their own.
        tally = model.statistics.serving(Term.of_codes(term.name, codes))
        assert isinstance(tally, Tally)
        rows -= float(tally.counts[:, :-1].sum())
    if isinstance(statistic, Moments | Histogram):
        return _of_a_number(model, term, statistic, rows)
    assert isinstance(statistic, Tally)
    if term.likelihood.text:
        return Words(statistic, rows, term.likelihood.phrases)
    if term.likelihood.pooled:
        return Counts(statistic, term.columns, rows)
    if _is_named_for_the_calendar(term.name):
        return Presence(float(statistic.counts.sum()), rows)
    return Categories(statistic, rows)


def _of_a_number(model: Model, term: Term, statistic: Moments | Histogram, rows: float) -> Gauge:
    held, low, high = model.statistics.schema[term.name], statistic.low, statistic.high
    counts = statistic.count if isinstance(statistic, Moments) else statistic.counts
    present = float(counts.sum())
    fits_the_calendar = any(least <= low and high <= most for least, most in _CALENDAR_RANGES)
    if not present or (fits_the_calendar and _is_named_for_the_calendar(term.name)):
        return Presence(present, rows)
    if spread := model.statistics.spreads.get(term.name):
        return Steps(spread, rows, held)
    if isinstance(statistic, Histogram):
        return Steps(Spread(statistic.values, statistic.counts.sum(axis=0)), rows, held)
    if low < high and statistic.overall[2] > 0:
        return MeanAndSpread(statistic, rows, held, logs=term.kind == "lognormal")
    return Steps(Spread(np.array([low]), np.array([present])), rows, held)


def _is_named_for_the_calendar(name: str) -> bool:
    """Such as "month" or "ordered (weekday)", but not "calls per month"."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    return bool(words) and words[-1] in _CALENDAR and _OF_AN_AMOUNT.isdisjoint(words)


def _paired(n: float, m: float) -> float:
    return n * m / (n + m)


def _gaps(rows: float, present: float) -> float:
    """Sums of weights may differ by rounding."""
    return rows - present if rows - present > 1e-9 * rows else 0


def _totals(data: Bag, weights: Floats | None) -> Floats:
    return np.asarray(data.matrix.sum(axis=0) if weights is None else weights @ data.matrix)


def _written(value: float, held: ColumnType) -> str:
    if held == "date":
        return str(np.datetime64(round(value), "D"))
    return written(value, held == "duration", 4)
