"""Categories: one probability for each class and value."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.errors import Count, Note
from nbviz.likelihoods.base import Factor, Members
from nbviz.likelihoods.pooling import Pooling
from nbviz.likelihoods.smoothed import Lookup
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
        tally = self.statistic
        return Pooling.of(tally.vocabulary, tally.counts.sum(axis=0) > 0, self.estimation.pools[0])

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
        return Members([values[at] for at in kept.tolist()], counts[:, kept], cells[kept])

    def positions(self, data: Codes) -> Ints:
        """Where each name in the data's vocabulary stands among `names`, or -1."""
        return self._pooling.match(data.vocabulary, self.seen)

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
        if at >= 0 and self.names[at] in (self.estimation.pools[0] or ()):
            within = "pooled" if value == self.names[at] else f"pooled as {self.names[at]}"
            return [replace(factor, within=within)]
        return [factor]

    def mismatches(self, data: Codes) -> list[Note]:
        names = data.vocabulary.names
        unmatched = np.flatnonzero(self.positions(data) < 0)
        unseen = [at for at in unmatched if names[at].lower() not in MISSING_WORDS]
        if not unseen:
            return []
        rows, values = int(np.isin(data.codes, unseen).sum()), tuple(names[at] for at in unseen)
        template = "never seen in training, so left out in {count}: {values}."
        return [Count(template, "row", rows, values).note(self.column)]
