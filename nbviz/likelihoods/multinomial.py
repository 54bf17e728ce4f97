"""What counts and text share: a row is so many draws from its class's bag of words."""

import copy
from collections.abc import Callable, Sequence
from typing import ClassVar, Self

import numpy as np
from scipy.special import gammaln, softmax

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Factor, Random
from nbviz.likelihoods.smoothed import Smoothed
from nbviz.likelihoods.tally import Tally, sum_by_class
from nbviz.table.encoded import Bag
from nbviz.wording import exact

_LONGEST = 300  # Words in a simulated row.


class Multinomial(Smoothed[Bag, Tally]):
    """Manning, Raghavan and Schütze, Introduction to Information Retrieval, equation 13.7."""

    statistic_type: ClassVar[type[Tally]] = Tally
    bag = True
    _swept: Sequence[float] = ()  # The values of λ that it scores, in place of its own.

    @classmethod
    def count(cls, data: Bag, labels: Ints, classes: int, weights: Floats | None = None) -> Tally:
        prints = () if data.prints is None else np.unique(data.prints[data.prints > 0])[:2]
        counts = sum_by_class(data.matrix, labels, classes, weights)
        return Tally(data.vocabulary, counts, tuple(map(int, prints)))

    @property
    def counts(self) -> Floats:
        return self.statistic.counts

    @property
    def names(self) -> Sequence[str]:
        return self.statistic.vocabulary.names

    def positions(self, data: Bag) -> Ints:
        """Where each word in the data's vocabulary stands among `names`, or -1."""
        known = self.statistic.vocabulary
        if data.vocabulary is known:
            places: Ints = np.arange(len(known))
        else:
            places = known.locate(data.vocabulary.names)
        return np.where(np.append(self.seen, False)[places], places, -1)

    def log_probability(self, data: Bag) -> Floats:
        return self.adjusted(data, lambda logs: logs)

    def adjusted(self, data: Bag, adjust: Callable[[Floats], Floats]) -> Floats:
        places = self.positions(data)
        if len(self._swept):
            known = places >= 0
            logs = self._logs_of(places[known], self._swept).T[
                np.where(known, known.cumsum(), 0) - 1
            ]
        else:
            logs = self.log_table.T[places]
        # A sparse product touches stored counts only, so 0 × −∞ never arises.
        return np.asarray(data.matrix @ adjust(logs.T).T).T

    def sweep(self, smoothings: Sequence[float]) -> Self:
        """It works out only the words that it is asked about, which for one row are few."""
        _ = self.totals, self.size  # Once, for all its copies.
        swept = copy.copy(self)
        swept._swept = smoothings
        return swept

    def draws(self, row: Bag, random: Random, draws: int) -> list[Floats]:
        at = self.positions(row)[row.matrix.indices]
        shares = self._drawn_shares(at[at >= 0], random, draws)
        return [times * logs for times, logs in zip(row.matrix.data[at >= 0], shares, strict=True)]

    def outcomes(self, prior: Floats, per_class: int, rows: float) -> tuple[Floats, Floats]:
        """A seeded simulation of rows of average length."""
        logs, random = self.table.logs, np.random.default_rng(0)
        length = int(np.clip(round(self.totals.sum() / rows), 1, _LONGEST))
        drawn = (
            random.choice(len(of_class), (per_class, length), p=softmax(of_class))
            for of_class in logs
        )
        by_row = np.hstack([logs[:, words].sum(axis=2) for words in drawn])
        return by_row, np.repeat(prior, per_class)

    def rows_behind(self, rows: Bag, row: Bag, factor: Factor) -> Ints:
        at = rows.vocabulary.locate([factor.value if factor.is_word else factor.column])
        return np.asarray(rows.matrix[:, at].nonzero()[0])

    @property
    def log_levels(self) -> float:
        """Each word is merely present or absent."""
        return self.size * float(np.log(2))

    def log_coefficient(self, row: Bag) -> float:
        """log (Σx)! / Πx!"""
        times = row.matrix.data[self.positions(row)[row.matrix.indices] >= 0]
        return 0.0 if self.constant else float(gammaln(times.sum() + 1) - gammaln(times + 1).sum())

    def _repeated(self, at: int, times: float) -> tuple[Floats, tuple[str, ...]]:
        """The logs and the arithmetic of a word that occurs so many times."""
        once = self.arithmetic(at)
        written = once if times == 1 else tuple(f"[{part}] ^ {exact(times)}" for part in once)
        return times * self.log_table[:, at], written
