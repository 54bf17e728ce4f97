"""What the levers would do for some rows: each lever's tally, and each row's best move.

Shapes: K classes and n rows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pandas as pd

from nbviz.analysis.decide.action_list import Scorer
from nbviz.analysis.decide.moves import STAY, Trials, Tried, new_values
from nbviz.analysis.explain.inputs import CategoryInput, Input, NumberInput, inputs_of
from nbviz.analysis.explain.levers import Levers, Range, Step, changed, with_values
from nbviz.analysis.explain.meetings import Meetings
from nbviz.arrays import Floats, Ints, Labels
from nbviz.errors import Note, added_up
from nbviz.model.posterior import Verdict, side_by_side
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded
from nbviz.table.dates import moment_of
from nbviz.table.names import spell
from nbviz.table.ranges import written
from nbviz.wording import exact

CAVEAT = "This is what the model would say, and not what would happen."
BEST, TOGETHER = "Each row's best move", "All of them at once"
MOST_CATEGORIES = 30  # Of a lever that may take any, the commonest so many are tried.
FEWEST_ROWS = 20  # And only those with so many rows.
STOPS = 20  # A range is tried at its ends, its edges, and about so many round values.


@dataclass(frozen=True)
class Option:
    """One line of the ranking: a move, or a range in which each row takes its best value."""

    label: str
    feature: str
    changes: tuple[object, ...]
    is_range: bool = False
    is_named: bool = True  # Or else it is one category of a lever that may take any.


def options_of(model: Model, levers: Levers, whole: Iterable[str] = ()) -> list[Option]:
    """The `whole` columns take whole numbers only. A text has only the values that were named."""
    inputs = inputs_of(model, set(whole))
    options: dict[str, Option] = {}
    for name, allowed in levers.items():
        feature = inputs[name]
        if allowed is None and isinstance(feature, CategoryInput):
            allowed = _common(feature)
        if isinstance(feature, NumberInput) and (allowed is None or isinstance(allowed, Range)):
            new = [_ranging(feature, allowed or Range(-np.inf, np.inf))]
        else:
            changes = allowed if isinstance(allowed, Sequence) else ()
            named = levers[name] is not None
            new = [Option(_label(feature, one), name, (one,), is_named=named) for one in changes]
        options |= {option.label: option for option in new if option.changes}
    return list(options.values())


def _common(feature: CategoryInput) -> list[str]:
    """Advice must not rest on a handful of rows, unless the whole table is a handful."""
    rows = feature.members.counts.sum(axis=0)
    enough = rows >= min(FEWEST_ROWS, rows.sum() / FEWEST_ROWS)
    commonest = feature.options(MOST_CATEGORIES)
    return [name for name in commonest if enough[feature.known.position[name]]]


def _ranging(feature: NumberInput, allowed: Range) -> Option:
    within = feature.within(allowed.low, allowed.high)
    if (span := within.span).low > span.high:
        return Option("", feature.column, ())
    values = np.concatenate([within.stops(STOPS), span.edges])
    values = np.unique(np.ceil(values) if span.whole else values)
    values = np.setdiff1d(values[(span.low <= values) & (values <= span.high)], feature.codes)
    ends = (_written(feature.model, feature.column, end, 6) for end in (span.low, span.high))
    label = f"{feature.column} within {' to '.join(ends)}"
    return Option(label, feature.column, tuple(values.tolist()), is_range=True)


def _label(feature: Input, change: object) -> str:
    if isinstance(change, Step):
        size = f"{'+' * (change.size > 0)}{exact(change.size)}{'%' * change.in_percent}"
        return f"{feature.column} {size}"
    return _setting(feature.model, feature.column, change)


def _setting(model: Model, name: str, value: object) -> str:
    return f"{name} = {_written(model, name, value, 10) if isinstance(value, float) else value}"


def _written(model: Model, name: str, value: float, digits: int) -> str:
    if model.statistics.schema[name] == "date":
        return spell(moment_of(value))
    return written(float(f"{value:.{digits}g}"), model.is_duration(name))


@dataclass(frozen=True)
class Tally:
    """What a change does to some rows. Tallies of separate rows add."""

    moved: int  # The rows whose chances it changes,
    turned: int  # those that it turns to the class that is wanted,
    lost: int  # and those that it turns away from it.
    expected: Floats  # (K,): the sum of the probabilities after it.

    @classmethod
    def of(cls, before: Verdict, after: Verdict, towards: int) -> "Tally":
        was, now = before.decision == towards, after.decision == towards
        same = np.isclose(before.log_posterior, after.log_posterior, 1e-9, 1e-12).all(axis=0)
        moved, turned, lost = (int(rows.sum()) for rows in (~same, now & ~was, was & ~now))
        return cls(moved, turned, lost, after.posterior.sum(axis=1))

    def plus(self, other: "Tally") -> "Tally":
        return Tally(*(own + vars(other)[name] for name, own in vars(self).items()))


@dataclass(frozen=True)
class Advice:
    """For some rows, in the order in which they were asked for."""

    before: Verdict
    after: Verdict  # Once each has made its best move.
    moves: Labels  # Each in words, or None.
    tallies: dict[str, Tally]  # By the option's label.
    notes: Sequence[Note]

    def columns(self, names: Sequence[str], wanted: int) -> pd.DataFrame:
        """For the list of one class."""
        return pd.DataFrame({
            "best move": pd.array(self.moves, dtype="str"),
            f"P({names[wanted]}) after": self.after.posterior[wanted],
            "prediction after": pd.array(names, dtype="str").take(self.after.decision),
        })  # fmt: skip


def advise(
    scorers: Iterable[Scorer],
    options: Sequence[Option],
    towards: int,
    meetings: Meetings | None,
    tallies: bool = False,
) -> Advice:
    """With `tallies`, also what each option would do if every row took it."""
    lines, parts = [], []
    for scorer in scorers:
        trials = Trials(scorer.model, scorer.features, scorer.encoded, meetings)
        lines.append(scorer.lines)
        parts.append(_advice(trials, options, towards, tallies))
    order = np.argsort(np.concatenate(lines))
    return Advice(
        side_by_side(part.before for part in parts).take(order),
        side_by_side(part.after for part in parts).take(order),
        np.concatenate([part.moves for part in parts])[order],
        {
            label: reduce(Tally.plus, (part.tallies[label] for part in parts))
            for label in parts[0].tallies
        },
        added_up(note for part in parts for note in part.notes),
    )


def _advice(trials: Trials, options: Sequence[Option], towards: int, tallies: bool) -> Advice:
    tried = [trials.tried(option.feature, option.changes) for option in options]
    moves = [move for of_option in tried for move in of_option]
    which = trials.best(moves, towards)[0]
    afters = {}
    if tallies:
        for option, its in zip(options, tried, strict=True):
            made = trials.best(its, towards)[0] if option.is_range else _offered(trials, its[0])
            afters[option.label] = Tally.of(trials.before, trials.after(its, made), towards)
        if 1 < len(moves) == len({move.feature for move in moves}):
            afters[TOGETHER] = Tally.of(trials.before, _together(trials, moves), towards)
    notes = [note for move in moves for note in move.notes]
    words = _in_words(trials.model, moves, which)
    return Advice(trials.before, trials.after(moves, which), words, afters, notes)


def _offered(trials: Trials, move: Tried) -> Ints:
    """The one move for every row that may make it, whether or not it helps."""
    barred = np.zeros(len(trials.features), bool) if move.barred is None else move.barred
    return np.where(barred, STAY, 0)


def _together(trials: Trials, moves: Sequence[Tried]) -> Verdict:
    """Every move in every row. A row stays as it is if they make categories meet that never do."""
    model, features = trials.model, trials.features
    new = {move.feature: changed(model, features, move.feature, move.change) for move in moves}
    rows = with_values(model, features, new)
    logs = model.log_likelihood(Encoded(rows))
    for move in moves:
        if (barred := trials.barred(rows, move.feature, move.change)[0]) is not None:
            logs[:, barred] = trials.total[:, barred]
    return model.conclude(logs)


def _in_words(model: Model, moves: Sequence[Tried], which: Ints) -> Labels:
    words, values = np.full(len(which), None, object), new_values(moves, which)
    for at in np.unique(which[which != STAY]).tolist():
        rows = np.flatnonzero(which == at)
        codes, distinct = pd.factorize(values[rows])
        settings = [_setting(model, moves[at].feature, value) for value in distinct]
        words[rows] = np.array(settings, object)[codes]
    return words
