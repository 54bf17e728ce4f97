"""Costs in, decision out. For two classes the rule is one number: false alarms to a miss."""

from dataclasses import dataclass

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.model.posterior import Verdict
from nbviz.model.settings import Costs, Threshold

_WIDEST_LOG_ODDS, _NARROWEST_LOG_ODDS, _THRESHOLDS = 14.0, 4.0, 281


def two_class_costs(ratio: float, positive: int) -> Costs:
    """A false alarm costs 1, and missing the class at position `positive` costs `ratio`."""
    return ((0.0, 1.0), (ratio, 0.0)) if positive else ((0.0, ratio), (1.0, 0.0))


def ratio_of(costs: Costs | None, positive: int) -> float | None:
    """How many false alarms a miss is worth, or None if one decision always wins (Elkan 2001)."""
    if costs is None:
        return 1.0
    other = 1 - positive
    miss = costs[positive][other] - costs[positive][positive]
    alarm = costs[other][positive] - costs[other][other]
    return miss / alarm if miss > 0 and alarm > 0 else None


def threshold_of(ratio: float) -> float:
    """The probability above which the positive class has the least expected cost."""
    return 1 / (1 + ratio)


def rule_of(threshold: Threshold, positive: int) -> float:
    """The ratio whose own threshold this is."""
    share = float(np.clip(threshold[1], 1e-14, 1 - 1e-14))
    return (1 - share) / share if threshold[0] == positive else share / (1 - share)


@dataclass(frozen=True)
class CostCurve:
    """The held-out mistakes of many rules. Each rule is a ratio; thresholds ascend."""

    miss: float  # What a miss really costs, in false alarms. In theory, also the best rule.
    ratios: Floats
    misses: Ints
    alarms: Ints
    rows: int
    alarm: float = 1.0  # What a false alarm really costs beyond the right decision,
    base: float = 0.0  # and what a row costs if every decision is right.
    # How much a positive row counts, and another, where the priors are not the table's shares.
    worths: tuple[float, float] = (1.0, 1.0)

    @property
    def costs(self) -> Floats:
        """Per row."""
        mistakes = self.miss * self.misses * self.worths[0] + self.alarms * self.worths[1]
        return np.asarray(self.base + self.alarm * mistakes / self.rows)

    @property
    def best(self) -> float:
        """The cheapest rule on these rows. Of equals, the one nearest to theory."""
        cheapest = self.ratios[np.isclose(self.costs, self.costs.min(), rtol=1e-12, atol=0)]
        return float(cheapest[np.abs(np.log(cheapest / self.miss)).argmin()])

    def cost(self, ratio: float) -> float:
        return float(self.costs[np.abs(np.log(self.ratios / ratio)).argmin()])


def cost_curve(
    verdict: Verdict,
    labels: Ints,
    positive: int,
    miss: float,
    rule: float,
    costs: Costs | None = None,
    worth: Floats | None = None,
) -> CostCurve:
    """Over thresholds evenly spaced in log odds, because naive Bayes crowds towards 0 and 1.

    With `costs`, whose ratio is `miss`, it is in their units and not in false alarms. A row of
    each class counts its `worth`.
    """
    odds = verdict.log_posterior[positive] - verdict.log_posterior[1 - positive]
    bounded = np.clip(odds, -_WIDEST_LOG_ODDS, _WIDEST_LOG_ODDS)
    low, high = np.quantile(bounded, [0.02, 0.98])
    grid = np.linspace(min(low, -_NARROWEST_LOG_ODDS), max(high, _NARROWEST_LOG_ODDS), _THRESHOLDS)
    ratios = np.unique([*(float(f"{ratio:.3g}") for ratio in np.exp(-grid)), 1.0, miss, rule])[::-1]
    hits, others = np.sort(odds[labels == positive]), np.sort(odds[labels != positive])

    def passed_over(sorted_odds: Floats) -> Ints:  # A tie goes to the first class.
        return np.asarray(
            np.searchsorted(sorted_odds, -np.log(ratios), "right" if positive else "left")
        )

    table, other = np.array(costs or two_class_costs(miss, positive)), 1 - positive
    worth = np.ones(2) if worth is None else worth / worth[labels].mean()
    return CostCurve(
        miss,
        ratios,
        misses=passed_over(hits),
        alarms=len(others) - passed_over(others),
        rows=len(odds),
        alarm=float(table[other, positive] - table[other, other]),
        base=float((table.diagonal() * worth)[labels].mean()),
        worths=(float(worth[positive]), float(worth[other])),
    )
