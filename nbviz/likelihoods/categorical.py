"""Categories: one probability for each class and value."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.errors import Count, Note
from nbviz.likelihoods.base import Factor, Members, Random
from nbviz.likelihoods.pooling import OTHER, Pooling
from nbviz.likelihoods.smoothed import Lookup, fraction
from nbviz.likelihoods.tally import Tally, count_codes
from nbviz.table.encoded import Codes
from nbviz.table.features import Features
from nbviz.table.schema import MISSING_WORDS


class Categorical(Lookup[Codes, Tally]):
    kind = "categorical"
    statistic_type = Tally

    @classmethod
    def encode(cls, features: Features, columns: Sequence[str]) -> Codes:
        return features[columns[0]].codes

    @classmethod
    def count(cls, data: Codes, labels: Ints, classes: int, weights: Floats | None = None) -> Tally:
        counts = count_codes(data.codes, len(data.vocabulary), labels, classes, weights)
        return Tally(data.vocabulary, counts)

    @cached_property
    def _pooling(self) -> Pooling:
        rows = self.statistic.counts.sum(axis=0)
        pooling = Pooling.of(self.statistic.vocabulary, rows > 0, self.estimation.pools[0])
        if not self.estimation.min_rows or self.estimation.stated:
            return pooling
        by_cell = pooling.summed(rows, axis=0)
        rare = by_cell < self.estimation.min_rows
        return pooling.joining(rare) if by_cell[rare].any() else pooling

    @cached_property
    def _other(self) -> int | None:
        """Where rare and unseen values stand among `names`, if training had rare ones."""
        at = self._pooling.cells.position.get(OTHER) if self.estimation.min_rows else None
        return at if at is not None and self.seen[at] else None

    @cached_property
    def _thin(self) -> int | None:
        """`_other`, if even that has too few rows. All classes then share one estimate of it."""
        if self._other is None or self.counts[:, self._other].sum() >= self.estimation.min_rows:
            return None
        return self._other

    @cached_property
    def counts(self) -> Floats:
        return self._pooling.summed(self.statistic.counts)

    @property
    def names(self) -> Sequence[str]:
        return self._pooling.cells.names

    @cached_property
    def members(self) -> Members:
        """All values that are evidence: with no rows, those that only a pool names."""
        values, cells = self._pooling.values.names, self._places(self._pooling.cell_of)
        counts = np.zeros((len(self.counts), len(values)))
        counts[:, : len(self.statistic.vocabulary)] = self.statistic.counts
        kept = np.flatnonzero(cells >= 0)
        other = None if self._other is None else int(self._places(np.array([self._other]))[0])
        names = [values[at] for at in kept.tolist()]
        return Members(names, counts[:, kept], cells[kept], other=other)

    def _log_tables(self, smoothings: Sequence[float]) -> Floats:
        tables = super()._log_tables(smoothings)
        if self._thin is not None and not self.constant:
            added = np.array(smoothings)
            shares = (self.counts[:, self._thin].sum() + added) / (
                self.totals.sum() + self.size * added
            )
            tables[:, self._thin] = np.log(shares).repeat(len(self.counts))
        return tables

    def arithmetic(self, at: int) -> tuple[str, ...]:
        if at != self._thin:
            return super().arithmetic(at)
        added = None if self.estimation.symbolic else self.estimation.smoothing
        shared = fraction(self.counts[:, at].sum(), self.totals.sum(), self.size, added)
        return (shared,) * len(self.counts)

    def draws(self, row: Codes, random: Random, draws: int) -> list[Floats]:
        if self.cells(row)[0] == self._thin:
            return [self.log_probability(row).repeat(draws, axis=1)]
        return super().draws(row, random, draws)

    def positions(self, data: Codes) -> Ints:
        """Where each name in the data's vocabulary stands among `names`, or -1."""
        places = self._pooling.match(data.vocabulary, self.seen)
        return places if self._other is None else np.where(places < 0, self._other, places)

    def cells(self, data: Codes) -> Ints:
        return np.asarray(np.append(self.positions(data), -1)[data.codes])

    def lookup(self, data: Codes) -> tuple[Floats, Ints]:
        if data.vocabulary is self._pooling.cells and self.size == len(self.names):
            return self.log_table, data.codes
        return self.log_table.take(np.append(self.positions(data), -1), axis=1), data.codes

    def describe(self, row: Codes) -> list[Factor]:
        code = row.codes[0]
        if code < 0:
            return [self._factor(None, -1)]
        value, at = row.vocabulary.names[code], self.positions(row)[code]
        factor = self._factor(value, at)
        if at == self._other:
            thin = ", too rare to be evidence" if at == self._thin else ""
            return [replace(factor, within=f"counted as {OTHER}{thin}")]
        if at >= 0 and self.names[at] in (self.estimation.pools[0] or ()):
            within = "pooled" if value == self.names[at] else f"pooled as {self.names[at]}"
            return [replace(factor, within=within)]
        return [factor]

    def mismatches(self, data: Codes) -> list[Note]:
        names = data.vocabulary.names
        unmatched = np.flatnonzero(self._pooling.match(data.vocabulary, self.seen) < 0)
        unseen = [at for at in unmatched if names[at].lower() not in MISSING_WORDS]
        if not unseen:
            return []
        rows, values = int(np.isin(data.codes, unseen).sum()), tuple(names[at] for at in unseen)
        taken = "left out" if self._other is None else f"counted as {OTHER}"
        why = "rare or never seen" if self.statistic.dropped else "never seen"
        template = f"{why} in training, so {taken} in {{count}}: {{values}}."
        return [Count(template, "row", rows, values).note(self.column)]
