"""What would change a row's decision: the nearest value of each feature, or a few together."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.explain.candidates import FINE, candidates, nearest
from nbviz.analysis.explain.inputs import Input, NumberInput, TextInput, inputs_of
from nbviz.analysis.explain.levers import Levers, Range, changeable, changed, given_levers
from nbviz.analysis.explain.meetings import Meetings
from nbviz.arrays import Floats, Mask
from nbviz.errors import warn
from nbviz.model.estimators import Estimator, fitted
from nbviz.model.explanation import explain
from nbviz.model.kinds import column_named
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary
from nbviz.table.schema import base_type

MAX_COMBINED = 8
MAX_COMBINATIONS = 3
_RIVALS = 8  # Combinations are sought towards this many of the most probable other classes.
_TIE = 1e-9  # A flip must outlast this much rounding in favour of the decision.
_RULED_OUT = -1e9  # Stands for −∞ where changes are only ranked.


@dataclass(frozen=True)
class Flip:
    changes: Mapping[str, Any]
    verdict: Verdict  # Of the changed row.

    @property
    def decision(self) -> int:
        return int(self.verdict.decision[0])


def flips(
    model: Estimator,
    row: Any,
    locked: Iterable[Any] = (),
    *,
    levers: Any = None,
    training: Any = None,
) -> pd.DataFrame:
    """For each feature, the nearest value within the training range that changes the decision.

    If no feature does it alone, short combinations: their rows share an `option`. The other
    columns are `feature`, `value`, and the new `prediction` with its `probability`. The nearest
    option comes first: a number's change counts as a share of its range, and any other as 1.

    With `levers`, as in `moves`, only those features change, and only to those values. Features in
    `locked` stay as they are, and so do the parts of a locked date. A date whose parts are in use
    is changed only through them. With the `training` rows, no two categories are made to meet that
    never do there.

    Categories that are not numbers are all equally near, so the most convincing one is given.
    A text loses or gains as few words as it can. An unknown number starts from mid-range, and so
    does a code. A code is never offered as the new value.
    """
    scorer = fitted(model)
    columns, classes = Vocabulary(scorer.kinds), scorer.statistics.classes
    if isinstance(locked, str):
        locked = [locked]
    fixed = {column_named(columns, key, "lock") for key in locked}
    allowed: Levers = dict.fromkeys(scorer.used)
    notes = list(explain(scorer, row).notes)
    if levers is not None:
        allowed, unused = given_levers(scorer, levers)
        notes += unused
    free = {name: to for name, to in allowed.items() if not fixed & {name, scorer.source(name)}}
    known = None if training is None else scorer.align(Features.of(training))[0]
    warn(notes)
    options = find_flips(scorer, row, free, None if known is None else Meetings(scorer, known))
    rows = [
        (option, name, value, classes[flip.decision], flip.verdict.posterior[flip.decision, 0])
        for option, flip in enumerate(options, 1)
        for name, value in flip.changes.items()
    ]
    names = ["option", "feature", "value", "prediction", "probability"]
    frame = pd.DataFrame(rows, columns=names, dtype=object)
    types = {
        "option": int,
        "feature": str,
        "prediction": str if classes.dtype.kind == "U" else classes.dtype,
        "probability": float,
    }
    return frame.astype(types)


@dataclass(frozen=True)
class Rounding:
    """How a number that flips the decision is picked among those that do."""

    steps: int = FINE  # Its last decimal cuts its range into at least so many.
    whole: Collection[str] = ()  # The columns that take whole numbers.
    lead: float = 0.0  # In log odds: how far it goes beyond the tie, if it can.


_EXACT = Rounding()


def find_flips(
    model: Model, row: Any, levers: Levers, meetings: Meetings | None, rounding: Rounding = _EXACT
) -> list[Flip]:
    """Single flips, or else combinations, shortest first. Among those, the nearest come first."""
    search = _Search(model, row, levers, meetings, rounding)
    free = [
        name
        for name in changeable(model)
        if name in levers and not search.inputs[name].likelihood.constant
    ]
    values = {name: search.nearest(name, search.others[name], {}) for name in free}
    singles = [{name: value} for name, value in values.items() if value is not None]
    options = singles or search.combinations(free)
    return sorted(map(search.flip, options), key=search.rank)


class _Search:
    def __init__(
        self, model: Model, row: Any, levers: Levers, meetings: Meetings | None, rounding: Rounding
    ) -> None:
        why = explain(model, row)
        self.model, self.decision, self.row = model, why.decision, why.features
        self.levers, self.meetings, self.rounding = levers, meetings, rounding
        self.inputs = inputs_of(model, rounding.whole)
        self.now = {name: feature.read(why.cells[name]) for name, feature in self.inputs.items()}
        self.position = {name: at for at, name in enumerate(self.inputs)}
        self.logs = np.zeros((len(self.inputs), len(model.names)))
        for factor in why.factors:
            if not factor.pair:
                self.logs[self.position[factor.column]] += factor.log
        # Summed from both ends, as a term of −∞ cannot be subtracted from the total.
        padded = np.pad(self.logs, ((1, 1), (0, 0)))
        others = padded.cumsum(axis=0)[:-2] + padded[::-1].cumsum(axis=0)[::-1][2:]
        paired = {name for pair in model.pairs for name in pair.columns}
        pairs = self.pairs({})
        self.others = {
            name: unpaired + (self.pairs({name: None}) if name in paired else pairs)
            for name, unpaired in zip(self.inputs, others, strict=True)
        }
        order = np.argsort(-why.verdict.log_posterior[:, 0], kind="stable")
        self.rivals = [k for k in order.tolist() if k != self.decision][:_RIVALS]
        self._candidates: dict[str, Any] = {}

    def pairs(self, changes: Mapping[str, Any]) -> Floats:
        """(K,): what all the pairs add."""
        pairs, row = self.model.pairs, self.now | dict(changes)
        cells = Features.of_row({name: row[name] for pair in pairs for name in pair.columns})
        return self.model.log_likelihood(Encoded(cells), pairs)[:, 0]

    def feature(self, name: str, changes: Mapping[str, Any], alone: bool = False) -> Input:
        """A feature with its pairs, unless `alone`. Their other columns follow these changes."""
        row = {name: None} if alone else ChainMap(dict(changes), self.now)
        feature = replace(self.inputs[name], row=row)
        if isinstance(feature, NumberInput) and isinstance(allowed := self.levers[name], Range):
            return feature.within(allowed.low, allowed.high)
        return feature

    def candidates(self, name: str) -> Any:
        if name not in self._candidates:
            feature, now = self.feature(name, {}), self.now[name]
            if isinstance(allowed := self.levers[name], Sequence):
                new = (changed(self.model, self.row, name, change).iloc[0] for change in allowed)
                values = [value for value in map(feature.read, new) if value is not None]
            else:
                values = candidates(feature, now, self.decision, self.rivals)
            self._candidates[name] = values
        return self._candidates[name]

    def allows(self, name: str, value: Any, changes: Mapping[str, Any]) -> bool:
        row = ChainMap(dict(changes), self.now)
        return self.meetings is None or self.meetings.allows(row, name, value)

    def flipped(self, others: Floats, terms: Floats, lead: float = 0.0) -> Mask:
        """Whether another class wins, even if the decision is given this `lead`."""
        total, prior = others[:, None] + terms, self.model.log_prior.copy()
        total[self.decision] += _TIE
        prior[self.decision] += lead
        return np.asarray(self.model.conclude(total, prior).decision != self.decision)

    def nearest(self, name: str, others: Floats, changes: Mapping[str, Any]) -> Any:
        """The nearest value that flips the decision, given all other terms, or None."""
        feature, values = self.feature(name, changes), self.candidates(name)
        if isinstance(feature, NumberInput) and not isinstance(self.levers[name], Sequence):
            now, steps = feature.amount(self.now[name]), self.rounding.steps
            leads = dict.fromkeys([self.rounding.lead, 0.0])
            tests = (partial(self.flipped, others, lead=lead) for lead in leads)
            found = (nearest(feature, values, now, test, steps) for test in tests)
            return next((value for value in found if value is not None), None)
        if not len(values):
            return None
        terms = feature.terms(values)
        flipping = np.flatnonzero(self.flipped(others, terms))
        if len(flipping) and not isinstance(feature, TextInput):
            verdict = self.model.conclude(others[:, None] + terms[:, flipping])
            distances = self._distances(feature, [values[at] for at in flipping])
            flipping = flipping[np.lexsort([verdict.posterior[self.decision], distances])]
        return next((values[at] for at in flipping if self.allows(name, values[at], changes)), None)

    def _distances(self, feature: Input, names: list[Any]) -> Floats:
        held = base_type(self.model.statistics.schema[feature.column])
        if held != "number" and not isinstance(feature, NumberInput):
            return np.zeros(len(names))
        numbers = pd.to_numeric(pd.Series([self.now[feature.column], *names]), errors="coerce")
        return np.asarray((numbers[1:] - numbers[0]).abs().fillna(0))

    def total(self, changes: Mapping[str, Any], without: str | None = None) -> Floats:
        logs = self.logs.copy()
        for name, value in changes.items():
            logs[self.position[name]] = (
                self.feature(name, {}, alone=True).terms([value])[:, 0] if name != without else 0
            )
        return np.asarray(logs.sum(axis=0) + self.pairs(changes))

    def flip(self, changes: Mapping[str, Any]) -> Flip:
        return Flip(changes, self.model.conclude(self.total(changes)[:, None]))

    def rank(self, flip: Flip) -> tuple[int, float, float]:
        """Fewer changes first, then smaller ones, then those that leave least to the decision."""
        size = sum(self._size(name, value) for name, value in flip.changes.items())
        return len(flip.changes), size, float(flip.verdict.posterior[self.decision, 0])

    def _size(self, name: str, new: Any) -> float:
        """A number's change as a share of its range. Any other counts 1, as in Gower (1971)."""
        feature, old = self.inputs[name], self.now[name]
        if not isinstance(feature, NumberInput) or feature.amount(old) is None:
            return 1.0
        return float(abs(new - old) / ((feature.span.high - feature.span.low) or 1))

    def combinations(self, free: list[str]) -> list[dict[str, Any]]:
        """For each rival, the changes that help it most, each then eased as far as it can be."""
        moves: list[list[tuple[float, str, Any]]] = [[] for _ in self.rivals]
        for name in free:
            if not len(values := self.candidates(name)):
                continue
            feature = self.feature(name, {})
            terms = np.hstack([feature.terms(values), feature.terms([self.now[name]])])
            terms = np.maximum(terms, _RULED_OUT)
            leads_by_rival = terms[self.rivals] - terms[self.decision]
            for helpful, leads in zip(moves, leads_by_rival, strict=True):
                better = np.flatnonzero(leads > leads[-1])
                for at in better[np.argsort(-leads[better], kind="stable")]:
                    if self.allows(name, values[at], {}):
                        helpful.append((leads[at] - leads[-1], name, values[at]))
                        break
        combined = [self._combined(sorted(helpful, key=lambda move: -move[0])) for helpful in moves]
        distinct: dict[frozenset[str], dict[str, Any]] = {}
        for changes in filter(None, combined):
            distinct.setdefault(frozenset(changes), changes)
        return sorted(distinct.values(), key=len)[:MAX_COMBINATIONS]

    def _combined(self, moves: list[tuple[float, str, Any]]) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for _, name, value in moves[:MAX_COMBINED]:
            if not self.allows(name, value, changes):
                continue
            changes[name] = value
            if self.flipped(self.total(changes), np.zeros((1, 1)))[0]:
                for eased in changes:
                    others = self.total(changes | {eased: None}, without=eased)
                    nearer = self.nearest(eased, others, changes)
                    if nearer is not None:
                        changes[eased] = nearer
                return changes
        return {}
