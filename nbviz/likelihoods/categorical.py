"""Categories: one probability for each class and value."""

from collections.abc import Sequence

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.errors import Count, Note
from nbviz.likelihoods.base import Factor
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

    @property
    def counts(self) -> Floats:
        return self.statistic.counts

    @property
    def names(self) -> Sequence[str]:
        return self.statistic.vocabulary.names

    def positions(self, data: Codes) -> Ints:
        """Where each name in the data's vocabulary stands among `names`, or -1."""
        return self.statistic.vocabulary.match(data.vocabulary, self.seen)

    def cells(self, data: Codes) -> Ints:
        return np.asarray(np.append(self.positions(data), -1)[data.codes])

    def lookup(self, data: Codes) -> tuple[Floats, Ints]:
        if data.vocabulary is self.statistic.vocabulary and self.size == len(self.names):
            return self.log_table, data.codes
        return self.log_table.take(np.append(self.positions(data), -1), axis=1), data.codes

    def describe(self, row: Codes) -> list[Factor]:
        code = row.codes[0]
        if code < 0:
            return [self._factor(None, -1)]
        return [self._factor(row.vocabulary.names[code], self.positions(row)[code])]

    def mismatches(self, data: Codes) -> list[Note]:
        names = data.vocabulary.names
        unmatched = np.flatnonzero(self.positions(data) < 0)
        unseen = [at for at in unmatched if names[at].lower() not in MISSING_WORDS]
        if not unseen:
            return []
        rows, values = int(np.isin(data.codes, unseen).sum()), tuple(names[at] for at in unseen)
        template = "never seen in training, so left out in {count}: {values}."
        return [Count(template, "row", rows, values).note(self.column)]
