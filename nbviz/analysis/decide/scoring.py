"""New rows scored: their own cells, then the prediction, each probability and the reasons."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.decide.action_list import PREDICTION, ActionList, Scorer, giving_way
from nbviz.analysis.decide.gains import likeliest_first
from nbviz.analysis.explain.reasons import strongest_reasons
from nbviz.analysis.heldout.metrics import (
    confusion,
    describe_rate,
    log_losses,
    measure_all,
    worth_of_a_row,
)
from nbviz.analysis.heldout.observed import ObservedRates
from nbviz.arrays import Ints
from nbviz.errors import Note
from nbviz.model.other_rows import OtherRows
from nbviz.model.posterior import Verdict
from nbviz.model.roles import MAX_CASES
from nbviz.model.scorer import Model
from nbviz.model.terms import Encoded
from nbviz.wording import number

_MOST_BANDS, _ROWS_A_BAND = 10, 30


@dataclass(frozen=True)
class Marks:
    """How the predictions fare on rows whose class is known. Marks of separate rows add."""

    confusion: Ints  # [true, predicted]
    total_loss: float

    def plus(self, other: "Marks") -> "Marks":
        return Marks(self.confusion + other.confusion, self.total_loss + other.total_loss)

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def log_loss(self) -> float:
        return self.total_loss / self.rows

    def __str__(self) -> str:
        headline, backing = describe_rate(np.arange(self.rows) < np.trace(self.confusion))
        return f"{headline} ({backing}), log loss {number(self.log_loss)}"


@dataclass(frozen=True)
class Scoring:
    model: Model
    rows: OtherRows
    encoded: Encoded
    verdict: Verdict
    marks: Marks | None
    notes: tuple[Note, ...]

    @classmethod
    def of(cls, model: Model, rows: OtherRows) -> "Scoring":
        encoded = Encoded(rows.features)
        verdict = model.verdict(encoded)
        notes = (*rows.notes, *model.mismatches(rows.features, encoded, verdict))
        marks = None if rows.truth is None else _marks(verdict, rows.truth)
        return cls(model, rows, encoded, verdict, marks, notes)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        names = self.model.names
        shares = pd.DataFrame(self.verdict.posterior.T, columns=[f"P({name})" for name in names])
        shares.insert(0, PREDICTION, pd.array(names, dtype="str").take(self.verdict.decision))
        return shares

    @cached_property
    def reasons(self) -> pd.DataFrame:
        return strongest_reasons(self.model, self.rows.features, self.encoded, self.verdict)

    @cached_property
    def longest_cell(self) -> int:
        return max(int(cells.str.len().max()) for _, cells in self.rows.table.raw.items())

    def row(self, at: int) -> dict[str, Any]:
        """One row's values under the model's names."""
        features = self.rows.features
        columns = {name: features[name].values for name in self.model.kinds if name in features}
        return {name: getattr(cells, "iloc", cells)[at] for name, cells in columns.items()}

    def cells(self, typed: bool = False) -> pd.DataFrame:
        """As written or, if `typed`, with numbers and dates as a spreadsheet takes them."""
        return self.rows.table.spreadsheet_cells() if typed else self.rows.table.raw

    def output(
        self, reasons: bool, typed: bool = False, rank: int | None = None
    ) -> tuple[pd.DataFrame, list[Note]]:
        """The file's cells, then ours. With `rank`, the likeliest of that class come first."""
        added = self.predictions.join(self.reasons) if reasons else self.predictions
        cells, notes = giving_way(self.cells(typed), added.columns)
        whole = pd.concat([cells, added], axis=1)
        if rank is not None:
            order, _ = likeliest_first(self.verdict, rank)
            whole = whole.iloc[order]
        return whole, notes

    def action_list(
        self, wanted: int, top: int | None, observed: ObservedRates | None = None
    ) -> ActionList:
        def scorers(rows: Ints) -> list[Scorer]:
            features, encoded = self.rows.features.take(rows), Encoded(self.encoded, rows)
            return [Scorer(np.arange(len(rows)), self.model, features, encoded)]

        numbers = np.arange(1, len(self.encoded) + 1)
        return ActionList(self.model.names, self.verdict, wanted, top, numbers, scorers, observed)

    def figures(self) -> dict[str, float]:
        """Every score of the rows with an outcome, by measure. Empty if there are none.

        As in held-out scores, a row counts for each of its cases.
        """
        if self.rows.truth is None or self.marks is None:
            return {}
        known, settings = np.flatnonzero(self.rows.truth >= 0), self.model.settings
        if self.rows.cases is not None and (total := self.rows.cases[known].sum()):
            times = self.rows.cases[known] * min(max(MAX_CASES, len(known)) / total, 1)
            known = np.repeat(known, np.ceil(times).astype(np.intp))
        labels = self.rows.truth[known]
        worth = worth_of_a_row(labels, settings.priors) if settings.priors else None
        return measure_all(self.verdict.take(known), labels, settings.costs, worth)

    def bands(self, wanted: int) -> pd.DataFrame:
        """Of the rows with an outcome, in bands of about equal size, the likeliest first: the
        `least` and `most` probability of a class, the `rows`, and those `expected` and `actual`.
        """
        assert self.rows.truth is not None
        known = np.flatnonzero(self.rows.truth >= 0)
        order, odds = likeliest_first(self.verdict.take(known), wanted)
        rows = known[order]
        bands = min(max(len(known) // _ROWS_A_BAND, 1), _MOST_BANDS)
        first_of_tie = np.searchsorted(-odds, -odds)
        scored = pd.DataFrame(
            {"share": self.verdict.posterior[wanted, rows], "hit": self.rows.truth[rows] == wanted}
        )
        return scored.groupby(first_of_tie * bands // len(rows)).agg(
            least=("share", "min"), most=("share", "max"), rows=("hit", "size"),
            expected=("share", "sum"), actual=("hit", "sum"),
        )  # fmt: skip


def _marks(verdict: Verdict, truth: Ints) -> Marks | None:
    known, classes = truth >= 0, len(verdict.posterior)
    if not known.any():
        return None
    losses = log_losses(verdict.log_posterior[:, known], truth[known])
    return Marks(confusion(truth[known], verdict.decision[known], classes), float(losses.sum()))
