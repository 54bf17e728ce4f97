"""For whom is the model wrong? Held-out results within each value or range of a column.

A slice is `worse` by Fisher's exact test, one-sided, or with costs by Chernoff's bound, and then
slices are ranked by cost. It is `off` by a normal test. Two kinds of mistake can cancel in an
accuracy or a cost, so a slice is `uneven` if Fisher's test finds one class's rows wrong more often.
Bonferroni's correction covers all the slices, and with groups a cluster-robust t test must agree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from nbviz.analysis.check.shortfall import by_groups, shortfall
from nbviz.analysis.heldout.metrics import held_out_interval
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.nesting import folds_for
from nbviz.arrays import Floats, Ints, Mask
from nbviz.errors import InputError, warn
from nbviz.likelihoods.code import CODE
from nbviz.likelihoods.edges import equal_frequency_cuts
from nbviz.model.estimators import Estimator
from nbviz.model.kinds import CodesByColumn
from nbviz.model.settings import Costs
from nbviz.table.columns import Column
from nbviz.table.date_parts import holds_dates, is_part_name
from nbviz.table.dates import moment_of
from nbviz.table.features import Features
from nbviz.table.kinds import FEW_VALUES, role_of
from nbviz.table.names import spell
from nbviz.table.ranges import range_names
from nbviz.table.target import class_position
from nbviz.wording import counted, listed, number, percent, shortened, suggestion

LEVEL = 0.05  # The chance that any slice at all is named by luck.
GAP = 0.05  # The least difference that is named, in a rate or in a class's share.
COST_GAP = 0.25  # With costs: the least excess that is named, as a share of the mean cost.
FEWEST_ROWS, MOST_VALUES, RANGES = 10, 30, 6
_SKILL = 3.0  # Standard errors by which the probabilities must follow the classes at all.
COLUMNS = (
    "feature", "value", "rows", "accuracy", "low", "high", "log_loss", "rest", "worse", "p_value",
    "label", "predicted", "observed", "observed_low", "observed_high", "off", "off_p_value",
    "wronged", "wronged_rows", "wrong", "wrong_elsewhere", "uneven", "uneven_p_value",
)  # fmt: skip
_RATES = ("flagged", "positives", "missed", "falsely_flagged")
_COSTS = ("cost", "rest_cost")


def cut(column: Column, special: Sequence[float] = ()) -> tuple[Ints, list[str]]:
    """Each row's slice, and their names. Rare values share one, and gaps have their own.

    So has each `special` number, which is a code and no amount.
    """
    dated = role_of(column) == "date" or (
        column.is_period and len(column.distinct[1]) > MOST_VALUES
    )
    if dated or (column.type == "number" and len(column.distinct[1]) > FEW_VALUES):
        numbers = column.without(special).numbers
        values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
        edges = values[equal_frequency_cuts(counts.astype(np.float64), RANGES)]
        codes = np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers, "right"))
        names = range_names(edges, column.is_duration)
        if dated and len(edges):
            days = list(map(spell, _moments(edges)))
            names = [f"before {days[0]}", *(f"from {day}" for day in days)]
        for code in special:
            codes[column.holds(code)] = len(names)
            names.append(spell(code) + CODE)
    else:
        codes, names = column.codes.codes.astype(np.intp), list(column.codes.vocabulary.names)
        if column.is_period:  # Q1 1982 comes after Q4 1981.
            order = np.argsort(Column("", np.array(names, object)).days)
            codes, names = np.append(np.argsort(order), -1)[codes], [names[at] for at in order]
        elif len(names) > MOST_VALUES:
            sizes = np.bincount(codes[codes >= 0], minlength=len(names))
            kept = np.sort(np.argsort(-sizes, kind="stable")[: MOST_VALUES - 1])
            places = np.append(np.full(len(names), len(kept)), -1)
            places[kept] = np.arange(len(kept))
            codes = places[codes]
            names = [*(names[at] for at in kept), f"({len(names) - len(kept):,} rarer values)"]
    return np.where(codes < 0, len(names), codes), [*names, "(missing)"]


def _moments(days: Floats) -> list[pd.Timestamp]:
    return [*map(moment_of, days)]


@dataclass(frozen=True)
class Slicer:
    held_out: Validation
    features: Features  # Of all the training rows. They may hold columns that the model lacks.
    positive: int = 1  # Of two classes, the one that is flagged.
    costs: Costs | None = None
    special: CodesByColumn = field(default_factory=dict)  # The model's codes.

    @cached_property
    def skilled(self) -> bool:
        """Whether the probabilities follow the classes. If not, no slice is worse than guessing."""
        posterior, labels = self.held_out.verdict.posterior, self.held_out.folds.labels
        centred = posterior - posterior.mean(axis=1, keepdims=True)
        shares = np.bincount(labels, minlength=len(posterior)) / len(labels)
        excess = centred[labels, np.arange(len(labels))] - shares @ centred
        spread = (shares @ centred**2 - (shares @ centred) ** 2).sum()
        return bool(excess.sum() > _SKILL * np.sqrt(max(spread, 1e-12)))

    def rows_in(self, feature: str, value: str) -> Ints:
        """Positions among the training rows, the worst predicted first."""
        codes, names = cut(self.features[feature], self.special.get(feature, ()))
        scored = self.held_out.folds.rows
        rows = np.flatnonzero(codes[scored] == names.index(value))
        return scored[rows[np.argsort(-self.held_out.losses[rows], kind="stable")]]

    def table(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """All slices of these columns, or of all but texts and IDs. Clear ones come first,
        but the slices of one date, or of a part of one, keep the calendar's order.
        """
        # Any feature that tells something shifts the mistakes. That is news only to someone who
        # asks about that column, or who has said that one mistake is worse than another.
        by_kind = columns is not None or bool(self.costs)
        if columns is None:
            usable = ("words", "numbers", "date")
            columns = [
                name for name in self.features.names.names if role_of(self.features[name]) in usable
            ]
        two = len(self.held_out.verdict.posterior) == 2
        names = [*COLUMNS, *(_RATES if two else ()), *(_COSTS if self.costs else ())]
        lines = [line for name in columns for line in self._of(name, by_kind)]
        table = pd.DataFrame(lines, columns=names)
        # Where no class was tested, pandas would turn the other slices' labels into floats.
        table["wronged"] = pd.Series([line.get("wronged") for line in lines], dtype=object)
        tests = (3 if by_kind else 2) * int((table["rows"] >= FEWEST_ROWS).sum())
        for p in ("p_value", "off_p_value", "uneven_p_value"):  # Bonferroni's correction.
            table[p] = (
                (table[p] * max(tests, 1)).clip(upper=1).where(table["rows"] >= FEWEST_ROWS, 1)
            )
        gap = (table["predicted"] - table["observed"]).abs()
        large = table["rest"] - table["accuracy"] >= GAP
        if self.costs:
            large = table["cost"] - table["rest_cost"] >= COST_GAP * self._mean_cost
        table["worse"] = (table["p_value"] <= LEVEL) & large & self.skilled
        table["off"] = (table["off_p_value"] <= LEVEL) & (gap >= GAP) & self.skilled
        wide = table["wrong"] - table["wrong_elsewhere"] >= GAP
        table["uneven"] = (table["uneven_p_value"] <= LEVEL) & wide & self.skilled
        if len(columns) == 1 and (
            holds_dates(self.features[columns[0]]) or is_part_name(columns[0])
        ):
            return table
        # By cost, or by the interval's better end, so that a few unlucky rows do not come first.
        worst = (
            -table["cost"].where(table["rows"] >= FEWEST_ROWS, 0) if self.costs else table["high"]
        )
        fault = np.select([table["worse"], table["uneven"], table["off"]], [0, 1, 2], 3)
        order = np.lexsort((worst, fault))
        return table.iloc[order].reset_index(drop=True)

    def _of(self, feature: str, by_kind: bool) -> Iterator[dict[str, Any]]:
        codes, names = cut(self.features[feature], self.special.get(feature, ()))
        codes = codes[self.held_out.folds.rows]
        for at in np.unique(codes).tolist():
            rows = np.flatnonzero(codes == at)
            line = {"feature": feature, "value": names[at]}
            line |= self._accuracy(rows) | self._shares(rows)
            yield line | self._kind_of_mistake(rows) if by_kind else line

    def _groups(self, rows: Ints) -> Ints | None:
        return None if self._all_groups is None else self._all_groups[rows]

    @cached_property
    def _all_groups(self) -> Ints | None:
        return self.held_out.folds.groups

    @cached_property
    def _by_row(self) -> Floats:
        """The posterior as (n, K), from which a slice's rows are quick to pick."""
        return np.ascontiguousarray(self._posterior.T)

    def _accuracy(self, rows: Ints) -> dict[str, Any]:
        right = self.held_out.right[rows]
        rest, p = shortfall(self.held_out.right, rows, self._all_groups)
        low, high = held_out_interval(right, self._groups(rows))
        figures = {"rows": len(rows), "accuracy": float(right.mean()), "low": low, "high": high}
        figures |= {
            "log_loss": float(self.held_out.losses[rows].mean()),
            "rest": rest,
            "p_value": p,
        }
        labels, decided = self.held_out.folds.labels[rows], self.held_out.verdict.decision[rows]
        if self.costs:
            figures |= self._cost(rows)
        flagged, positive = decided == self.positive, labels == self.positive
        rates = flagged.mean(), positive.sum(), _mean(~flagged[positive]), _mean(flagged[~positive])
        return figures | dict(zip(_RATES, rates, strict=True))

    @cached_property
    def _rows_by_class(self) -> list[Ints]:
        labels = self.held_out.folds.labels
        return [np.flatnonzero(labels == at) for at in range(len(self.held_out.class_rows))]

    @cached_property
    def _recalls(self) -> Floats:
        held_out, sizes = self.held_out, self.held_out.class_rows
        hits = np.bincount(held_out.folds.labels, held_out.right, len(sizes))
        return np.asarray(hits / sizes.clip(1))

    def _kind_of_mistake(self, rows: Ints) -> dict[str, Any]:
        """For the class whose rows here are wrong by the most standard errors more than usual."""
        held_out, recalls = self.held_out, self._recalls
        labels = held_out.folds.labels[rows]
        sizes = np.bincount(labels, minlength=len(recalls))
        tested = np.flatnonzero((sizes >= FEWEST_ROWS) & (sizes < held_out.class_rows))
        if not len(tested):
            return {}
        hits = np.bincount(labels, held_out.right[rows], len(recalls))
        outside = 1 - sizes / held_out.class_rows.clip(1)
        error = np.sqrt(sizes * recalls * (1 - recalls) * outside).clip(1e-12)
        at = tested[((sizes * recalls - hits) / error)[tested].argmax()]
        among = self._rows_by_class[at]
        inside = among.searchsorted(rows[labels == at])
        rest, p = shortfall(held_out.right[among], inside, self._groups(among))
        return {
            "wronged": held_out.folds.training.classes[at], "wronged_rows": sizes[at],
            "wrong": 1 - hits[at] / sizes[at], "wrong_elsewhere": 1 - rest,
            "uneven_p_value": p * len(tested),
        }  # fmt: skip

    @cached_property
    def _row_costs(self) -> Floats:
        labels, decision = self.held_out.folds.labels, self.held_out.verdict.decision
        return np.asarray(np.array(self.costs)[labels, decision], np.float64)

    @cached_property
    def _worths(self) -> Floats:
        """How much each row counts towards a cost: 1, unless the priors are stated."""
        worth, labels = self.held_out.worth, self.held_out.folds.labels
        return np.ones(len(labels)) if worth is None else worth[labels] / worth[labels].mean()

    @cached_property
    def _mean_cost(self) -> float:
        return float((self._worths * self._row_costs).mean())

    @cached_property
    def _excesses(self) -> Floats:
        return self._worths * (self._row_costs - self._mean_cost)

    @cached_property
    def _cost_moments(self) -> tuple[Floats, Floats]:
        """Some values of t, and the log of the mean of exp(t × a row's excess) at each."""
        values, counts = np.unique(self._excesses, return_counts=True)
        slopes = np.geomspace(1e-3, 30, 80) / (np.abs(values).max() or 1)
        return slopes, np.log(np.exp(np.outer(slopes, values)) @ counts / counts.sum())

    def _cost(self, rows: Ints) -> dict[str, float]:
        """Costs are skewed, so the p-value is Chernoff's bound for as many rows drawn at random."""
        worths, costs = self._worths, self._row_costs
        excess, inside = self._excesses[rows].sum(), worths[rows].sum()
        outside = len(costs) - inside if len(rows) < len(costs) else 0
        cost = self._mean_cost + excess / inside if inside else np.nan
        rest = self._mean_cost - excess / outside if outside else np.nan
        slopes, moments = self._cost_moments
        p = float(np.exp(min((len(rows) * moments - slopes * excess).min(), 0)))
        if self._all_groups is not None and p < 1 and inside and outside:
            pulls = worths * (rest - costs) / outside
            pulls[rows] = worths[rows] * (costs[rows] - cost) / inside
            p = max(p, by_groups(cost - rest, pulls, self._all_groups, self._all_groups[rows]))
        # Rounding could leave a slice without a mistake just off 0.
        cost, rest = (round(float(value), 12) + 0.0 for value in (cost, rest))
        return {"cost": cost, "rest_cost": rest, "p_value": p}

    @cached_property
    def _posterior(self) -> Floats:
        """For the table's shares of the classes. Stated priors make every slice look off."""
        posterior, worth = self.held_out.verdict.posterior, self.held_out.worth
        if worth is None or not worth.all():
            return posterior
        undone = posterior / worth[:, None]
        return np.asarray(undone / undone.sum(axis=0))

    def _shares(self, rows: Ints) -> dict[str, Any]:
        """For the class whose observed share is furthest from its mean probability."""
        posterior, labels = self._posterior, self.held_out.folds.labels[rows]
        at, classes = self.positive, len(posterior)
        if classes > 2:
            expected = self._by_row.take(rows, axis=0).sum(axis=0)
            at = int(np.abs(np.bincount(labels, minlength=classes) - expected).argmax())
        chance, truth = posterior[at, rows], labels == at
        error = truth - chance
        variance = max((chance * (1 - chance)).sum(), np.square(error).sum(), 1e-12)
        p = float(ndtr(-max(abs(error.sum()) - 0.5, 0) / np.sqrt(variance)))
        if (groups := self._groups(rows)) is not None:
            pulls = (error - error.mean()) / len(rows)
            p = max(p, by_groups(abs(error.mean()), pulls, groups, groups))
        low, high = held_out_interval(truth, groups)
        return {
            "label": self.held_out.folds.training.classes[at],
            "predicted": float(chance.mean()), "observed": float(truth.mean()),
            "observed_low": low, "observed_high": high,
            "off_p_value": 2 * p * (classes if classes > 2 else 1),
        }  # fmt: skip


def _mean(marks: Mask) -> float:
    return float(marks.mean()) if len(marks) else np.nan


def clear(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["worse"] | table["uneven"] | table["off"]].reset_index(drop=True)


def name_of(line: Any) -> str:
    return f"{shortened(line.feature, 40)}: {shortened(line.value, 40)}"


def _where(line: Any) -> str:
    return f"Where {shortened(line.feature, 40)} is {shortened(line.value, 40)}"


def unevenness(line: Any) -> str:
    """The kind of mistake that is commoner in one row of `Slicer.table`."""
    rows = counted(line.wronged_rows, f"{listed([spell(line.wronged)])} row")
    return (
        f"{_where(line)}, the model gets {percent(line.wrong)} of the {rows} wrong, against "
        f"{percent(line.wrong_elsewhere)} elsewhere."
    )


def sentence(line: Any) -> str:
    """What is amiss in one row of `Slicer.table`."""
    where = _where(line)
    if line.worse and hasattr(line, "cost"):
        return (
            f"{where}, a row costs {number(line.cost)}, against {number(line.rest_cost)} "
            f"for the rest. That is {counted(line.rows, 'row')}."
        )
    if line.worse:
        return (
            f"{where}, the model gets {percent(line.accuracy)} of {counted(line.rows, 'row')} "
            f"right ({percent(line.low)} to {percent(line.high)}), against {percent(line.rest)} "
            "of the rest."
        )
    if line.uneven:
        return unevenness(line)
    return (
        f"{where}, the model expects {percent(line.predicted)} of {counted(line.rows, 'row')} to "
        f"be {listed([spell(line.label)])}, but {percent(line.observed)} are."
    )


def slices(
    model: Estimator,
    X: Any,
    y: Any,
    by: Any = None,
    folds: Any = 10,
    seed: int = 0,
    *,
    positive: Any = None,
    groups: Any = None,
    time: Any = None,
) -> pd.DataFrame:
    """The values and ranges where held-out rows clearly do `worse`, or their shares are `off`.

    With `by` or with costs, a slice is `uneven` if the rows of one class, the `wronged`, are
    `wrong` clearly more often than `wrong_elsewhere`.

    With `by`, every slice of it is given, clear or not: a column's name, a list of names, or a
    value for each row. For two classes, `flagged`, `missed` and `falsely_flagged` are about the
    `positive` class: the threshold's, or else the rarer. The rest is as in `cross_validate`.
    """
    split, settings, notes = folds_for(model, X, y, folds, seed, groups, time)
    training = split.training
    features, columns = training.features, None
    if isinstance(by, str) or (isinstance(by, list | tuple) and len(by) < len(training)):
        columns = [by] if isinstance(by, str) else list(map(spell, by))
        for name in columns:
            if name not in features:
                known = features.names.names
                raise InputError(f"There is no column {listed([name])}. {suggestion(name, known)}")
    elif by is not None:
        values = training.aligned(by, "by")
        features = Features.of(values.to_frame("by" if values.name is None else values.name))
        columns = list(features.names.names)
    at = settings.flagged(training.names, np.bincount(training.labels))
    if positive is not None:
        at = class_position(tuple(map(spell, training.classes)), positive)
    held_out = validate(split, settings)
    table = Slicer(held_out, features, at, settings.costs, settings.codes).table(columns)
    warn(notes)
    return clear(table) if by is None else table
