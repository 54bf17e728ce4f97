"""Whether new rows differ from the training rows, told from the model's statistics alone.

The measure is the population stability index, PSI = Σ (p − q) ln(p / q), over a feature's cells.
Under no change, PSI × nm / (n + m) follows χ² (Yurdakul 2018).
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri

from nbviz.analysis.decide.gauges import Comparison, gauge_of
from nbviz.arrays import Floats
from nbviz.errors import InputError, Note, warn
from nbviz.model.estimators import fitted
from nbviz.model.scorer import Model, number_notes
from nbviz.model.terms import Encoded, Term
from nbviz.table.features import Features
from nbviz.wording import counted, listed, number

LEAST_PSI = 0.1
LARGE_PSI = 0.25
FALSE_ALARMS = 0.01  # For all the features together.
FEWEST_ROWS = 20  # With fewer, χ² is far off, and a single odd row could raise an alarm.
_MOST_NOTES = 5


@dataclass(frozen=True)
class Change:
    """One feature, then against now."""

    term: Term
    comparison: Comparison
    changed: bool
    could_hide: bool  # The rows are so few that even a large change might not show.

    @property
    def feature(self) -> str:
        return self.term.name

    @property
    def psi(self) -> float:
        return self.comparison.psi


class Watch:
    """Adds up new rows, a chunk at a time, in memory that does not grow with them."""

    def __init__(self, model: Model) -> None:
        terms = () if model.statistics.stated else model.settings.features
        watched = (term for feature in terms for term in feature.with_its_codes)
        self._gauges = {term: gauge_of(model, term) for term in watched}
        self._sums: dict[Term, Floats] = {}
        self._rows = 0.0

    def add(self, features: Features, encoded: Encoded, weights: Floats | None = None) -> None:
        """The features are aligned. One that the table lacks is not measured."""
        self._rows += len(features) if weights is None else weights.sum()
        for term, gauge in self._gauges.items():
            if any(name in features for name in term.columns):
                times = _without_codes(term, features, weights)
                self._sums[term] = self._sums.get(term, 0) + gauge.sums(encoded[term], times)

    def changes(self) -> list[Change]:
        """The greatest first."""
        if not self._rows:
            return []
        too_few = bool(self._rows < FEWEST_ROWS)
        changes = []
        for term, sums in self._sums.items():
            comparison = self._gauges[term].compare(sums, self._rows)
            by_chance = chdtri(max(comparison.freedom, 1), FALSE_ALARMS / len(self._sums))
            changed = comparison.psi >= LEAST_PSI and comparison.chi_squared > by_chance
            could_hide = too_few or bool(LARGE_PSI * self._rows < by_chance)
            changes.append(Change(term, comparison, bool(changed) and not too_few, could_hide))
        return sorted(changes, key=lambda change: -change.psi)


def little_seen(changes: list[Change]) -> str:
    """A caution, if nothing has changed and the rows are too few for that to mean much."""
    if any(change.changed for change in changes) or not any(c.could_hide for c in changes):
        return ""
    return "With so few rows, even a large change since training might not show."


def _without_codes(term: Term, features: Features, weights: Floats | None) -> Floats | None:
    """A row with a code is no gap among the amounts: the term for the codes counts it."""
    for code in term.codes_of(term.name):
        weights = np.where(features[term.name].holds(code), 0, 1.0 if weights is None else weights)
    return weights


def drift_notes(changes: list[Change]) -> list[Note]:
    changed = [change for change in changes if change.changed]
    notes = [
        Note(
            change.feature,
            f"has changed since training (PSI {number(change.psi, 2)}): "
            f"{change.comparison.largest_change}.",
        )
        for change in changed[:_MOST_NOTES]
    ]
    if rest := [change.feature for change in changed[_MOST_NOTES:]]:
        more = counted(len(rest), "more feature has", "more features have")
        notes.append(Note(None, f"{more} changed: {listed(rest, 20)}."))
    return notes


def drift(model: Any, X: Any) -> pd.DataFrame:
    """How far each feature of `X` is from the rows that `model` was fitted on, greatest first.

    The columns are `feature`; its `psi`; `changed`, which holds if that is 0.1 or more and beyond
    chance, on 20 rows or more; and `change`, the largest difference in words. A loaded model needs
    no table for this.
    """
    scorer = fitted(model)
    if scorer.statistics.stated:
        raise InputError("A model with stated parameters has no training rows to compare with.")
    features, notes = scorer.align(Features.of(X))
    if not len(features):
        raise InputError("X has no rows to compare with the training rows.")
    watch = Watch(scorer)
    watch.add(features, Encoded(features))
    changes = watch.changes()
    if caution := little_seen(changes):
        notes.append(Note(None, caution))
    warn([*notes, *number_notes(scorer.settings, features)])
    lines = [
        (change.feature, change.psi, change.changed, change.comparison.largest_change)
        for change in changes
    ]
    return pd.DataFrame(lines, columns=["feature", "psi", "changed", "change"]).astype(
        {"psi": np.float64, "changed": bool}
    )
