"""What would change a row's decision: the nearest value of each feature, or a few together."""

from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.explain.candidates import FINE, candidates, nearest
from nbviz.analysis.explain.inputs import CategoryInput, Input, NumberInput, inputs_of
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


def flips(model: Estimator, row: Any, locked: Iterable[Any] = ()) -> pd.DataFrame:
    """For each feature, the nearest value within the training range that changes the decision.

    If no feature does it alone, short combinations: their rows share an `option`. The other
    columns are `feature`, `value`, and the new `prediction` with its `probability`. The nearest
    option comes first: a number's change counts as a share of its range, and any other as 1.

    Features in `locked` stay as they are, and so do the parts of a locked date. A date whose
    parts are in use is changed only through them.
    Categories that are not numbers are all equally near, so the most convincing one is given.
    A text loses or gains as few words as it can. An unknown number starts from mid-range, and so
    does a code. A code is never offered as the new value.
    """
    scorer = fitted(model)
    columns, classes = Vocabulary(scorer.kinds), scorer.statistics.classes
    if isinstance(locked, str):
        locked = [locked]
    warn(explain(scorer, row).notes)
    options = find_flips(scorer, row, [column_named(columns, key, "lock") for key in locked])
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


def find_flips(
    model: Model,
    row: Any,
    locked: Iterable[str] = (),
    steps: int = FINE,
    whole: Collection[str] = (),
) -> list[Flip]:
    """Single flips, or else combinations, shortest first. Among those, the nearest come first.

    A number is rounded to a decimal that cuts its range into at least `steps` steps, or in
    the `whole` columns to a whole number.
    """
    search, fixed = _Search(model, row, steps, whole), set(locked)
    # A date cannot move while its weekday, month and hour stay as they are.
    with_parts = {model.source(name) for name in search.inputs if name != model.source(name)}
    free = [
        name
        for name, feature in search.inputs.items()
        if not fixed & {name, model.source(name)}
        and name not in with_parts
        and not feature.likelihood.constant
    ]
    values = {name: search.nearest(name, search.others[name], {}) for name in free}
    singles = [{name: value} for name, value in values.items() if value is not None]
    options = singles or search.combinations(free)
    return sorted(map(search.flip, options), key=search.rank)


class _Search:
    def __init__(self, model: Model, row: Any, steps: int, whole: Collection[str]) -> None:
        why = explain(model, row)
        self.model, self.steps, self.decision = model, steps, why.decision
        self.inputs = inputs_of(model, whole)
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
        return replace(self.inputs[name], row=row)

    def candidates(self, name: str) -> Any:
        if name not in self._candidates:
            feature, now = self.feature(name, {}), self.now[name]
            self._candidates[name] = candidates(feature, now, self.decision, self.rivals)
        return self._candidates[name]

    def flipped(self, others: Floats, terms: Floats) -> Mask:
        total = others[:, None] + terms
        total[self.decision] += _TIE
        return np.asarray(self.model.conclude(total).decision != self.decision)

    def nearest(self, name: str, others: Floats, changes: Mapping[str, Any]) -> Any:
        """The nearest value that flips the decision, given all other terms, or None."""
        feature, values = self.feature(name, changes), self.candidates(name)
        test: Callable[[Floats], Mask] = partial(self.flipped, others)
        if isinstance(feature, NumberInput):
            return nearest(feature, values, feature.amount(self.now[name]), test, self.steps)
        terms = feature.terms(values)
        flipping = np.flatnonzero(test(terms))
        if not len(flipping):
            return None
        if isinstance(feature, CategoryInput):
            verdict = self.model.conclude(others[:, None] + terms[:, flipping])
            distances = self._distances(feature, [values[at] for at in flipping])
            flipping = flipping[np.lexsort([verdict.posterior[self.decision], distances])]
        return values[flipping[0]]

    def _distances(self, feature: Input, names: list[str]) -> Floats:
        if base_type(self.model.statistics.schema[feature.column]) != "number":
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
                best = int(leads[:-1].argmax())
                if leads[best] > leads[-1]:
                    helpful.append((leads[best] - leads[-1], name, values[best]))
        combined = [self._combined(sorted(helpful, key=lambda move: -move[0])) for helpful in moves]
        distinct: dict[frozenset[str], dict[str, Any]] = {}
        for changes in filter(None, combined):
            distinct.setdefault(frozenset(changes), changes)
        return sorted(distinct.values(), key=len)[:MAX_COMBINATIONS]

    def _combined(self, moves: list[tuple[float, str, Any]]) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        for _, name, value in moves[:MAX_COMBINED]:
            changes[name] = value
            if self.flipped(self.total(changes), np.zeros((1, 1)))[0]:
                for eased in changes:
                    others = self.total(changes | {eased: None}, without=eased)
                    nearer = self.nearest(eased, others, changes)
                    if nearer is not None:
                        changes[eased] = nearer
                return changes
        return {}
