"""What a chance is worth: how often held-out rows that scored like it had the class."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import betainc, expit

from nbviz.analysis.heldout.metrics import log_odds
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Floats, Mask
from nbviz.model.posterior import Verdict
from nbviz.wording import listed, percent

FEWEST_ROWS = 200
_WINDOWS, _FEWEST_NEAR = 20, 50  # A rate is of a twentieth of the rows, or of at least so many.
_GAP, _LEVEL = 0.05, 0.01  # By how much a rate must differ, and how seldom chance does that.


@dataclass(frozen=True)
class ObservedRates:
    """For one class. Rows with equal scores share their hits, since they have no order."""

    at: int
    name: str
    odds: Floats  # (n,): the held-out log odds, rising.
    # (3, n + 1), summed up to each rank: the rows' worth, their hits and their posteriors.
    sums: Floats
    at_priors: bool  # Whether the rows are weighted to stated priors.

    @classmethod
    def of(cls, held_out: Validation, at: int) -> "ObservedRates | None":
        """None if the rows are too few."""
        if (rows := len(held_out.folds.rows)) < FEWEST_ROWS:
            return None
        odds = log_odds(held_out.verdict.log_posterior)[at]
        order = np.argsort(odds)
        odds, hits = odds[order], held_out.folds.labels[order] == at
        worths = np.ones(rows) if held_out.row_worths is None else held_out.row_worths[order]
        ends = np.flatnonzero(np.concatenate([[True], odds[1:] != odds[:-1], [True]]))
        running = (np.append(0, np.cumsum(worths * part)) for part in (1, hits, expit(odds)))
        sums = np.array([np.interp(np.arange(rows + 1), ends, each[ends]) for each in running])
        return cls(at, held_out.folds.training.names[at], odds, sums, held_out.priors is not None)

    @property
    def near(self) -> int:
        """How many rows each rate is of."""
        return max(len(self.odds) // _WINDOWS, _FEWEST_NEAR)

    def rates(self, verdict: Verdict) -> Floats:
        """(n,): for each scored row, the share of the nearest held-out rows that had the class."""
        return self._shares(log_odds(verdict.log_posterior)[self.at])[0]

    def differs(self, verdict: Verdict) -> Mask:
        """(n,): whether that share is clearly not what the model gave those rows."""
        return self._differs(log_odds(verdict.log_posterior)[self.at])

    @cached_property
    def ever_differs(self) -> bool:
        ranks = np.linspace(0, len(self.odds) - 1, 2 * _WINDOWS).astype(np.intp)
        return bool(self._differs(self.odds[ranks]).any())

    def sentence(self, verdict: Verdict) -> str:
        """For one row."""
        share, mix = percent(float(self.rates(verdict)[0])), ", at your priors" * self.at_priors
        were = f"{share} were {listed([self.name])}{mix}"
        return f"Of {self.near:,} held-out rows that scored like this, {were}."

    def _shares(self, odds: Floats) -> tuple[Floats, Floats]:
        """Of the rows nearest in rank: the share that had the class, and their mean posterior."""
        ranks = sum(np.searchsorted(self.odds, odds, side) for side in ("left", "right")) // 2
        first = np.clip(ranks - self.near // 2, 0, len(self.odds) - self.near)
        worth, hits, expected = self.sums[:, first + self.near] - self.sums[:, first]
        worth = np.maximum(worth, 1e-300)
        return np.clip(hits / worth, 0, 1), np.clip(expected / worth, 0, 1)

    def _differs(self, odds: Floats) -> Mask:
        """By the binomial tails, over all the windows."""
        observed, expected = self._shares(odds)
        hits, misses = observed * self.near, (1 - observed) * self.near
        above, below = betainc(hits, misses + 1, expected), betainc(misses, hits + 1, 1 - expected)
        tail = np.where(observed > expected, above, below)
        return np.asarray((np.abs(observed - expected) >= _GAP) & (tail <= _LEVEL / 2 / _WINDOWS))
