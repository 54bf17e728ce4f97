"""Two features on a grid: in each class, a cell's rows over what independence expects there.

It multiplies the two features' own likelihoods, and adds what they say only together.
Shapes: K classes, and A × B cells.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import InputError
from nbviz.likelihoods.base import Factor, Random, saved_array, widened
from nbviz.likelihoods.pooling import Pooling
from nbviz.likelihoods.smoothed import Lookup
from nbviz.likelihoods.tally import count_codes
from nbviz.table.encoded import Codes, Selection, narrow
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary
from nbviz.table.ranges import range_names
from nbviz.wording import exact, number

MAX_CELLS = 100_000
Edges = tuple[float, ...] | None  # The inner edges of numbers. Categories have none.


class _Ranges(Vocabulary):
    """The same edges make the same cells, however their names are written."""


@dataclass(frozen=True)
class Crossed:
    """Each row's place on the two sides of a grid."""

    first: Codes
    second: Codes

    def __getitem__(self, rows: Selection) -> "Crossed":
        return Crossed(self.first[rows], self.second[rows])


@dataclass(frozen=True)
class Crosstab:
    """`counts` is (K, A, B), of the rows that have both values."""

    first: Vocabulary
    second: Vocabulary
    counts: Floats

    def merge(self, other: "Crosstab") -> "Crosstab":
        if (self.first.names, self.second.names) == (other.first.names, other.second.names):
            return replace(self, counts=self.counts + other.counts)
        first, second = _union(self.first, other.first), _union(self.second, other.second)
        if why := _too_large(first, second):
            raise InputError(f"A pair cannot count these rows: {why}")
        counts = np.zeros((len(self.counts), len(first), len(second)))
        for part in (self, other):
            across, up = first.locate(part.first.names), second.locate(part.second.names)
            counts[:, across[:, None], up] += part.counts
        return Crosstab(first, second, counts)

    def widen(self, positions: Ints, classes: int) -> "Crosstab":
        return replace(self, counts=widened(self.counts, positions, classes))

    def to_json(self) -> dict[str, Any]:
        return {"values": [self.first.names, self.second.names], "counts": self.counts.tolist()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], classes: int) -> "Crosstab":
        first, second = (Vocabulary(map(str, names)) for names in saved["values"])
        shape = (classes, len(first.position), len(second.position))
        counts = saved_array(saved["counts"], shape) if all(shape) else np.zeros(shape)
        return cls(first, second, counts)


class Pair(Lookup[Crossed, Crosstab]):
    kind = "pair"
    statistic_type = Crosstab

    @classmethod
    def encode(
        cls, features: Features, columns: Sequence[str], edges: Sequence[Edges] = (None, None)
    ) -> Crossed:
        return Crossed(
            first=side(features, columns[0], edges[0]), second=side(features, columns[1], edges[1])
        )

    @classmethod
    def refusal(cls, data: Crossed) -> str:
        return _too_large(data.first.vocabulary, data.second.vocabulary)

    @classmethod
    def count(
        cls, data: Crossed, labels: Ints, classes: int, weights: Floats | None = None
    ) -> Crosstab:
        first, second = data.first.vocabulary, data.second.vocabulary
        cells = cells_of(data.first.codes, data.second.codes, len(second))
        counts = count_codes(cells, len(first) * len(second), labels, classes, weights)
        return Crosstab(first, second, counts.reshape(classes, len(first), len(second)))

    @property
    def column(self) -> str:
        return " × ".join(self.columns)

    @cached_property
    def poolings(self) -> tuple[Pooling, Pooling]:
        """For each side, the cell in which each of its values falls."""
        counted, pools = self.statistic, self.estimation.pools
        return (
            Pooling.of(counted.first, counted.counts.sum(axis=(0, 2)) > 0, pools[0]),
            Pooling.of(counted.second, counted.counts.sum(axis=(0, 1)) > 0, pools[1]),
        )

    @cached_property
    def grid(self) -> Crosstab:
        """The statistic, with each pool's values as one."""
        across, up = self.poolings
        counts = up.summed(across.summed(self.statistic.counts, axis=1), axis=2)
        return Crosstab(across.cells, up.cells, counts)

    @cached_property
    def counts(self) -> Floats:
        return self.grid.counts.reshape(len(self.grid.counts), -1)

    @cached_property
    def expected(self) -> Floats:
        """Like `counts`."""
        return independent(self.grid.counts).reshape(self.counts.shape)

    @cached_property
    def names(self) -> Sequence[str]:
        return [f"{a}, {b}" for a in self.grid.first.names for b in self.grid.second.names]

    @cached_property
    def _sides_seen(self) -> tuple[Any, Any]:
        return self.grid.counts.any(axis=(0, 2)), self.grid.counts.any(axis=(0, 1))

    @cached_property
    def seen(self) -> Any:
        return np.outer(*self._sides_seen).ravel()

    @property
    def parameters(self) -> int:
        first, second = (max(int(seen.sum()) - 1, 0) for seen in self._sides_seen)
        return len(self.counts) * first * second

    @property
    def log_levels(self) -> float:
        """None: a table over all the features has its cells already."""
        return 0.0

    def _log_tables(self, smoothings: Sequence[float]) -> Floats:
        tables = np.zeros((len(smoothings), len(self.counts), self.counts.shape[1] + 1))
        tables[:, :, :-1] = log_ratio(
            self.counts, self.expected, np.reshape(smoothings, (-1, 1, 1))
        )
        return tables.reshape(-1, tables.shape[2])

    def cells(self, data: Crossed) -> Ints:
        across = _recoded(data.first, self.poolings[0], self._sides_seen[0])
        up = _recoded(data.second, self.poolings[1], self._sides_seen[1])
        return cells_of(across, up, len(self.grid.second))

    def describe(self, row: Crossed) -> list[Factor]:
        sides = [(column.vocabulary.names, column.codes[0]) for column in (row.first, row.second)]
        known = all(code >= 0 for _, code in sides)
        value = ", ".join(names[code] for names, code in sides) if known else None
        at = self.cells(row)[0]
        pooled = any(self.estimation.pools) and at >= 0 and self.names[at] != value
        within = f"pooled as {self.names[at]}" if pooled else ""
        return [replace(self._factor(value, at), pair=self.columns, within=within)]

    def arithmetic(self, at: int) -> tuple[str, ...]:
        smoothing = self.estimation.smoothing
        if self.estimation.symbolic or smoothing:
            added = "λ" if self.estimation.symbolic else exact(smoothing)
            form = f"({{}} seen + {added}) / ({{}} expected + {added})"
        else:
            form = "{} seen / {} expected"
        return tuple(
            form.format(exact(seen), number(expected))
            for seen, expected in zip(self.counts[:, at], self.expected[:, at], strict=True)
        )

    def draws(self, row: Crossed, random: Random, draws: int) -> list[Floats]:
        """The count is Poisson about a multiple of the expected one, under a Gamma(1, 1) prior."""
        at = self.cells(row)
        shape = (len(self.counts), draws)
        return [np.log(random.gamma(self.counts[:, at] + 1, 1 / (self.expected[:, at] + 1), shape))]


def side(features: Features, column: str, edges: Edges) -> Codes:
    """One column as categories: its own, or the ranges [a, b) that the edges make."""
    if edges is None:
        return features[column].codes
    numbers = features[column].numbers
    codes = narrow(np.zeros(len(numbers), np.int8), len(edges) + 1)
    for edge in edges:  # For a few edges, this is several times quicker than a search.
        codes += (numbers >= edge).view(np.int8)
    codes[np.isnan(numbers)] = -1
    return Codes(codes, _Ranges(range_names(np.array(edges), features[column].is_duration)))


def _recoded(column: Codes, known: Pooling, seen: Mask) -> Ints:
    """One side's codes among the cells that training saw."""
    same = known.cells is known.values and column.vocabulary.names == known.cells.names
    if isinstance(column.vocabulary, _Ranges) or (same and seen.all()):
        return column.codes
    return narrow(np.append(known.match(column.vocabulary, seen), -1), len(seen)).take(column.codes)


def cells_of(across: Ints, up: Ints, height: int) -> Ints:
    """Each row's cell, or -1 where either side is."""
    small = (int(across.max(initial=0)) + 1) * height < 2**15
    cells = np.multiply(across, height, dtype=np.int16 if small else np.int32)
    cells += up
    cells[(across | up) < 0] = -1
    return cells


def independent(counts: Floats) -> Floats:
    """(..., A, B): the counts that the same margins would give if the two sides were unrelated."""
    across, up = counts.sum(axis=-1, keepdims=True), counts.sum(axis=-2, keepdims=True)
    rows = across.sum(axis=-2, keepdims=True)
    return np.asarray(across * up / np.where(rows > 0, rows, 1))


def log_ratio(seen: Floats, expected: Floats, smoothing: Any) -> Floats:
    """log (seen + λ) / (expected + λ), where 0 / 0 is 1."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(expected > 0, np.log((seen + smoothing) / (expected + smoothing)), 0.0)


def _union(one: Vocabulary, other: Vocabulary) -> Vocabulary:
    return one if one.names == other.names else Vocabulary.ordered(one.names + other.names)


def _too_large(first: Vocabulary, second: Vocabulary) -> str:
    if len(first) * len(second) <= MAX_CELLS:
        return ""
    return (
        f"its grid would have {len(first):,} × {len(second):,} cells, and the limit is "
        f"{MAX_CELLS:,}. Pair features with fewer values."
    )
