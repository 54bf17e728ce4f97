"""Each row's best move. A move changes few terms, so only those are scored again.

Shapes: K classes and n rows. Scores are natural logs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from nbviz.analysis.explain.inputs import NumberInput, inputs_of
from nbviz.analysis.explain.levers import changed, given_levers, repeated, with_values
from nbviz.analysis.explain.meetings import Meetings
from nbviz.arrays import Floats, Ints, Labels, Mask
from nbviz.errors import Count, Note, added_up, warn
from nbviz.model.estimators import Estimator, fitted
from nbviz.model.posterior import Verdict, ratios_against
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded, FittedTerm
from nbviz.table.columns import Column
from nbviz.table.encoded import Selection
from nbviz.table.features import Features
from nbviz.table.names import spell
from nbviz.table.target import class_position
from nbviz.threads import each, in_blocks

STAY = -1  # In place of a move's position.
_TIE = 1e-9  # A gain in log odds below this is rounding.
_VAST = 1e4  # Taking a larger term out of the total would cost it digits, or all of them at −∞.
_NOT_OFFERED = "not offered where training never has the combination, such as {values}."


@dataclass(frozen=True)
class Tried:
    """One move, made in all the rows."""

    feature: str
    change: Any
    column: pd.Series | None  # The new values, unless the change is one value for all.
    fixed: Floats  # (K, 1): what the terms add that are now the same in every row.
    varying: list[tuple[FittedTerm, Any]]  # The other terms that it changes, and their rows.
    barred: Mask | None  # Where it is not offered, if anywhere.
    notes: list[Note]

    def adds(self, rows: Selection) -> Floats:
        return sum((part.contribution(data[rows]) for part, data in self.varying), self.fixed)


class Trials:
    """Aligned rows, scored once, in which any number of moves can then be tried."""

    def __init__(
        self, model: Model, features: Features, encoded: Encoded, meetings: Meetings | None
    ) -> None:
        self.model, self.features, self.encoded, self._meetings = model, features, encoded, meetings
        self.total = model.log_likelihood(self.encoded)
        self.before = model.conclude(self.total)
        self._read: dict[str, list[tuple[FittedTerm, Any]]] = {}

    def tried(self, feature: str, changes: Sequence[Any]) -> list[Tried]:
        """A change is a value, or a function of the column."""
        names, parts = self._follow(feature), [part for part, _ in self._terms(feature)]
        # Except in a pair, a value adds the same in every row. So each is scored in one row.
        values = pd.Series([None if callable(one) else one for one in changes], dtype=object)
        once = with_values(self.model, Features.of(values.to_frame()[[]]), {feature: values})
        fixed = np.zeros((len(self.model.names), len(changes)))
        for part in parts:
            if not part.term.is_pair:
                fixed += part.contribution(_encoded(part, once, names))
        tried = [self._tried(feature, change, fixed[:, [at]]) for at, change in enumerate(changes)]
        if isinstance(number := inputs_of(self.model).get(feature), NumberInput):
            for move in tried:
                move.notes.extend(_far_out(number, move))
        return tried

    def _tried(self, feature: str, change: Any, fixed: Floats) -> Tried:
        terms, column = self._terms(feature), None
        if callable(change):
            fixed = np.zeros_like(fixed)
            if feature not in self.features:  # There is nothing to change.
                return Tried(feature, change, None, fixed, terms, None, [])
            column = changed(self.model, self.features, feature, change)
        varying = []
        if parts := [part for part, _ in terms if column is not None or part.term.is_pair]:
            new = repeated(change, len(self.features)) if column is None else column
            rows = with_values(self.model, self.features, {feature: new})
            varying = [(part, _encoded(part, rows, self._follow(feature))) for part in parts]
        barred, notes = self.barred(self.features, feature, change if column is None else column)
        return Tried(feature, change, column, fixed, varying, barred, notes)

    def barred(self, features: Features, name: str, new: Any) -> tuple[Mask | None, list[Note]]:
        """The rows in which a new value, or a column of them, is not offered: see `Meetings`."""
        if self._meetings is None or not self._meetings.covers(name):
            return None, []
        differs = isinstance(new, pd.Series)
        rows, examples = np.zeros(len(features), bool), []
        for value in new.dropna().unique() if differs else [new]:
            clashing, example = self._meetings.clashes(features, name, value)
            if example and differs:
                clashing &= (new == value).to_numpy(bool, na_value=False)
            if example and clashing.any():
                rows |= clashing
                examples.append(f"{spell(value)} with {example}")
        if not examples:
            return None, []
        return rows, [Count(_NOT_OFFERED, values=tuple(examples)).note(name)]

    def best(self, moves: Sequence[Tried], towards: int) -> tuple[Ints, Floats]:
        """Each row's best move towards a class, or STAY, and the class's probability after it.

        Of equal moves, the first is taken.
        """
        size = len(self.features)
        which, chances = np.empty(size, np.int32), np.empty(size)

        def search(rows: slice) -> None:
            which[rows], odds = _least(self._odds_against(moves, rows, towards), moves, rows)
            chances[rows] = 1 / (1 + odds)
            if len(extreme := np.flatnonzero(np.isnan(odds)) + rows.start):
                in_logs = self._log_odds_against(moves, extreme, towards)
                which[extreme], log_odds = _least(in_logs, moves, extreme)
                chances[extreme] = expit(-log_odds)

        in_blocks(search, size, len(self.model.names))
        return which, chances

    def _odds_against(self, moves: Sequence[Tried], rows: slice, at: int) -> Iterator[Floats]:
        """What a move must beat, and then each move's. They are NaN where they are extreme.

        Odds multiply, so a value that is the same in every row costs no exponential.
        """
        prior, tempered = self.model.log_prior[:, None], self.model.settings.tempered
        yield ratios_against(prior + tempered(self.total[:, rows]), at).sum(axis=0) * (1 - _TIE)
        for feature, group in groupby(moves, lambda move: move.feature):
            total, own = self._split(feature, rows)
            rest = ratios_against(prior + tempered(total - own), at)
            for move in group:
                yield (rest * ratios_against(tempered(move.adds(rows)), at)).sum(axis=0)

    def _log_odds_against(self, moves: Sequence[Tried], rows: Ints, at: int) -> Iterator[Floats]:
        """The same in logs, which is slower, but holds for any row."""

        def against(logs: Floats) -> Floats:
            posterior = self.model.conclude(logs).log_posterior
            return np.asarray(np.logaddexp.reduce(np.delete(posterior, at, 0)) - posterior[at])

        now = against(self.total[:, rows])
        yield now - _TIE * np.where(np.isfinite(now), 1 + np.abs(now), 0)
        for feature, group in groupby(moves, lambda move: move.feature):
            total, own = self._split(feature, rows)
            yield from (against(total + (move.adds(rows) - own)) for move in group)

    def after(self, moves: Sequence[Tried], which: Ints) -> Verdict:
        """When each row makes its own move, or stays."""
        logs = self.total.copy()
        for at in np.unique(which[which != STAY]).tolist():
            rows = np.flatnonzero(which == at)
            total, own = self._split(moves[at].feature, rows)
            logs[:, rows] = total + (moves[at].adds(rows) - own)
        return self.model.conclude(logs)

    def _follow(self, feature: str) -> list[str]:
        """The features that change with this one: itself and, of a date, its parts."""
        parts = self.model.settings.date_parts
        return [feature, *(name for name, part in parts.items() if part.column == feature)]

    def _terms(self, feature: str) -> list[tuple[FittedTerm, Any]]:
        """Those that read it, and the rows as each does. Of a pooled term, only its share."""
        if feature not in self._read:
            names, touching = self._follow(feature), self.model.touching
            parts = {part.term: part for name in names for part in touching.get(name, ())}
            self._read[feature] = [
                (part, _encoded(part, self.features, names))
                if part.likelihood.pooled
                else (part, self.encoded[term])
                for term, part in parts.items()
            ]
        return self._read[feature]

    def _split(self, feature: str, rows: Selection) -> tuple[Floats, Floats]:
        """The rows' total, and the part of it that a move of this feature replaces."""
        total, own = self.total[:, rows], np.zeros_like(self.total[:, rows])
        for part, data in self._terms(feature):
            own += part.contribution(data[rows])
        if own.size and own.min() < -_VAST:
            vast = np.flatnonzero(own.min(axis=0) < -_VAST)
            places = vast + rows.start if isinstance(rows, slice) else rows[vast]
            rest = self.features.take(places).replacing({}, self._follow(feature))
            total = total.copy()
            total[:, vast], own[:, vast] = self.model.log_likelihood(Encoded(rest)), 0
        return total, own


def _far_out(feature: NumberInput, move: Tried) -> list[Note]:
    """A note, if the move leaves the training range by more than a tenth of its width."""
    span, statistics = feature.span, feature.model.statistics
    amounts = Column("", pd.Series([move.change]) if move.column is None else move.column).numbers
    room = (span.high - span.low) / 10
    outside = amounts[(amounts < span.low - room) | (amounts > span.high + room)]
    if statistics.stated or np.isin(outside, feature.codes).all():
        return []
    return [Note(feature.column, "a move takes it far beyond what training saw, so it is a guess.")]


def _least(
    scores: Iterator[Floats], moves: Sequence[Tried], rows: Selection
) -> tuple[Ints, Floats]:
    """In each row, the move with the least score, and that score. The first is for staying."""
    least = next(scores)
    which = np.full(len(least), STAY, np.int32)
    for at, (move, score) in enumerate(zip(moves, scores, strict=True)):
        if move.barred is not None:
            score[move.barred[rows]] = np.inf
        # Positions only rise, and arithmetic is quicker than picking by a mask.
        np.maximum(which, (score < least) * np.int32(at + 1) - 1, out=which)
        np.minimum(least, score, out=least)
    return which, least


def _encoded(part: FittedTerm, rows: Features, changing: Sequence[str]) -> Any:
    share = [name for name in changing if name in part.term.columns]
    return part.term.encode(rows, share if part.likelihood.pooled else ())


def new_values(moves: Sequence[Tried], which: Ints) -> Labels:
    """What each row's move sets its feature to, or None."""
    values = np.fromiter([*(move.change for move in moves), None], object).take(which)
    for at, move in enumerate(moves):
        if move.column is not None:
            rows = np.flatnonzero(which == at)
            values[rows] = move.column.iloc[rows].to_numpy(object)
    return values


def moves(
    model: Estimator, X: Any, towards: Any, levers: Any, *, training: Any = None
) -> pd.DataFrame:
    """Each row's best move: the one change that most raises the probability of `towards`.

    `levers` maps a column to what it may become: values, or functions of the column such as
    `lambda charge: 0.9 * charge`, which leave codes as they are. The result is under X's index,
    with the move's `feature` and `value`, and the probability `before` and `after` it. Where no
    move helps, the feature is missing.

    A move is not offered if it makes two categories meet that never do in the `training` rows,
    though independence expects 5 rows or more. A model keeps no rows, so by default X stands in
    for them.

    This is what the model would say, and not what would happen.
    """
    scorer = fitted(model)
    wanted = class_position(scorer.names, towards)
    allowed, notes = given_levers(scorer, levers)
    features, absent = scorer.align(Features.of(X))
    known = features if training is None else scorer.align(Features.of(training))[0]
    trials = Trials(scorer, features, Encoded(features), Meetings(scorer, known))
    notes += absent + scorer.mismatches(features, trials.encoded, trials.before)
    by_lever = each(lambda lever: trials.tried(*lever), allowed.items(), len(features))
    tried = [move for of_lever in by_lever for move in of_lever]
    which, after = trials.best(tried, wanted)
    warn(notes + added_up(note for move in tried for note in move.notes))
    before = trials.before.posterior[wanted]
    columns = {
        "feature": pd.array([*(move.feature for move in tried), None], dtype="str").take(which),
        "value": pd.Series(new_values(tried, which), features.index, object, copy=False),
        "before": before,
        "after": np.where(which == STAY, before, after),
    }
    return pd.DataFrame(columns, features.index, copy=False)
