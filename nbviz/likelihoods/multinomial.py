"""What counts and text share: a row is so many draws from its class's bag of words."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np
from scipy.special import gammaln

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.smoothed import Smoothed
from nbviz.likelihoods.tally import Tally, sum_by_class
from nbviz.table.encoded import Bag
from nbviz.wording import exact


class Multinomial(Smoothed[Bag, Tally]):
    """Manning, Raghavan and Schütze, Introduction to Information Retrieval, equation 13.7."""

    statistic_type: ClassVar[type[Tally]] = Tally

    @classmethod
    def count(cls, data: Bag, labels: Ints, classes: int) -> Tally:
        prints = () if data.prints is None else np.unique(data.prints[data.prints > 0])[:2]
        counts = sum_by_class(data.matrix, labels, classes)
        return Tally(data.vocabulary, counts, tuple(map(int, prints)))

    @property
    def counts(self) -> Floats:
        return self.statistic.counts

    @property
    def names(self) -> Sequence[str]:
        return self.statistic.vocabulary.names

    def positions(self, data: Bag) -> Ints:
        """Where each word in the data's vocabulary stands among `names`, or -1."""
        own = self.statistic.vocabulary
        found = np.arange(len(own)) if data.vocabulary is own else own.locate(data.vocabulary.names)
        return np.where(np.append(self.seen, False)[found], found, -1)

    def score(self, data: Bag) -> Floats:
        # A sparse product touches stored counts only, so 0 × −∞ never arises.
        return np.asarray(data.matrix @ self.log_table.T[self.positions(data)]).T

    def log_coefficient(self, row: Bag) -> float:
        """log (Σx)! / Πx!"""
        times = row.matrix.data[self.positions(row)[row.matrix.indices] >= 0]
        return 0.0 if self.constant else float(gammaln(times.sum() + 1) - gammaln(times + 1).sum())

    def _repeated(self, at: int, times: float) -> tuple[Floats, tuple[str, ...]]:
        """The logs and the arithmetic of a word that occurs so many times."""
        once = self.arithmetic(at)
        written = once if times == 1 else tuple(f"[{part}] ^ {exact(times)}" for part in once)
        return times * self.log_table[:, at], written
