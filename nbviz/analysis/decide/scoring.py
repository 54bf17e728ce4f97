"""New rows scored: their own cells, then the prediction, each probability and the reasons."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.decide.gains import likeliest_first
from nbviz.analysis.explain.reasons import strongest_reasons
from nbviz.analysis.heldout.metrics import confusion, describe_rate, log_losses
from nbviz.arrays import Ints, Mask
from nbviz.errors import Count, Note
from nbviz.model.posterior import Verdict
from nbviz.model.saving import Reading
from nbviz.model.scorer import Model
from nbviz.model.settings import Costs
from nbviz.model.terms import Encoded
from nbviz.model.training import Training
from nbviz.table.features import Features
from nbviz.table.names import Vocabulary
from nbviz.table.reader import ReadOptions, Table
from nbviz.table.schema import Schema
from nbviz.table.target import match_labels
from nbviz.wording import chances, listed, number

PREDICTION = "prediction"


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

    def cost(self, costs: Costs) -> float:
        return float((self.confusion * np.array(costs)).sum() / self.rows)

    def __str__(self) -> str:
        headline, backing = describe_rate(np.arange(self.rows) < np.trace(self.confusion))
        return f"{headline} ({backing}), log loss {number(self.log_loss)}"


@dataclass(frozen=True)
class Scoring:
    model: Model
    table: Table
    features: Features  # Under the model's own names.
    rows: Encoded
    verdict: Verdict
    marks: Marks | None
    notes: tuple[Note, ...]
    truth: Ints | None  # Each row's own class, or -1.

    @property
    def labelled(self) -> Training | None:
        """The rows that the marks are about."""
        if self.truth is None or self.marks is None:
            return None
        rows = np.flatnonzero(self.truth >= 0)
        return Training(self.features.take(rows), self.truth[rows], self.model.statistics.classes)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        names = self.model.names
        shares = pd.DataFrame(self.verdict.posterior.T, columns=[f"P({name})" for name in names])
        shares.insert(0, PREDICTION, pd.array(names, dtype="str").take(self.verdict.decision))
        return shares

    @cached_property
    def reasons(self) -> pd.DataFrame:
        return strongest_reasons(self.model, self.features, self.rows, self.verdict)

    @cached_property
    def longest_cell(self) -> int:
        return max(int(cells.str.len().max()) for _, cells in self.table.raw.items())

    def chances(self) -> list[tuple[str, ...]]:
        """For each class, its posteriors as text. Meant for a few rows."""
        return list(zip(*map(chances, self.verdict.log_posterior.T), strict=True))

    def part(self, rows: slice) -> "Scoring":
        table = replace(self.table, raw=self.table.raw[rows], frame=self.table.frame[rows])
        return score_table(self.model, table)

    def row(self, at: int) -> dict[str, Any]:
        """One row's values under the model's names."""
        columns = {n: self.features[n].values for n in self.model.kinds if n in self.features}
        return {name: getattr(cells, "iloc", cells)[at] for name, cells in columns.items()}

    def output(
        self, reasons: bool, typed: bool = False, rank: int | None = None
    ) -> tuple[pd.DataFrame, list[Note]]:
        """The file's cells, then ours. Scripts rely on our names, so the file's give way.

        Cells are as written or, if `typed`, numbers and dates as a spreadsheet takes them. With
        `rank`, the rows that are likeliest to be of that class come first.
        """
        added = self.predictions.join(self.reasons) if reasons else self.predictions
        raw = (self.table.spreadsheet_cells() if typed else self.table.raw).reset_index(drop=True)
        renamed = {name: _free_name(name, raw.columns) for name in added if name in raw.columns}
        notes = [
            Note(old, f"the file has such a column already, which is kept as {listed([new])}.")
            for old, new in renamed.items()
        ]
        whole = pd.concat([raw.rename(columns=renamed), added], axis=1)
        return whole if rank is None else whole.iloc[likeliest_first(self.verdict, rank)[0]], notes


def reading_new_rows(model: Model, options: ReadOptions) -> tuple[ReadOptions, Schema]:
    """How to read rows for this model: its columns keep their types.

    Spellings stay apart: the model matches them loosely itself, but may know both "Yes" and "yes".
    """
    statistics = model.statistics
    schema = dict(statistics.schema)
    if statistics.target and statistics.classes.dtype == object:
        schema[statistics.target] = "word"
    return replace(options, keep_case=True), schema


def score_table(model: Model, table: Table, reading: Reading | None = None) -> Scoring:
    """`reading` says how the training table's target became the model's classes."""
    reading = reading or Reading()
    features, notes = model.align(Features.of(table.frame))
    verdict = model.verdict(encoded := Encoded(features))
    inside = reading.framing.covers(features)
    truth, strangers = _true_classes(model, features, reading, inside)
    if outside := int(np.count_nonzero(~inside)):
        template = "The model's conditions leave out {count}: predicted, but not in any score."
        strangers.append(Count(template, "row", outside).note(None))
    notes += [*strangers, *model.mismatches(features, encoded, verdict)]  # The gravest come first.
    used = set(model.inputs)
    names = zip(table.frame.columns, model.names_for(Features.of(table.frame)), strict=True)
    unused = {written for written, own in names if own not in used}
    read = [note for note in table.notes if note.column not in unused]
    marks = None if truth is None else _marks(verdict, truth)
    return Scoring(model, table, features, encoded, verdict, marks, (*notes, *read), truth)


def _true_classes(
    model: Model, features: Features, reading: Reading, inside: Mask
) -> tuple[Ints | None, list[Note]]:
    """Each row's position among the classes, or -1, if the table has the target."""
    target, names = model.statistics.target, features.names
    spare = Vocabulary(model.kinds).locate(names.names) < 0
    at = -1 if target is None else int(names.match(Vocabulary([target]), among=spare)[0])
    if at < 0:
        return None, []
    column = features[names.names[at]]
    if reading.cut_edges is not None:
        ranges = np.searchsorted(reading.cut_edges, column.numbers, side="right")
        # Each class starts with its range's number.
        order = Vocabulary(model.names).locate(Vocabulary.ordered(model.names).names)
        return np.where(np.isnan(column.numbers) | ~inside, -1, order[ranges]), []
    codes = np.where(inside, column.codes.codes, -1)
    spelled = Vocabulary(reading.framing.names(column.codes.vocabulary))
    found, notes = match_labels(Vocabulary(model.names), spelled, str(target))
    truth = np.append(found, -1)[codes]
    if not (rows := int(np.count_nonzero((truth < 0) & (codes >= 0)))):
        return truth, notes
    unknown = tuple(spelled.names[code] for code in np.unique(codes[(truth < 0) & (codes >= 0)]))
    template = "not a class of the model, so {count} left out of the scores: {values}."
    template += (
        " Its classes are " + listed(model.names).replace("{", "{{").replace("}", "}}") + "."
    )
    return truth, [Count(template, "row", rows, unknown).note(target), *notes]


def _marks(verdict: Verdict, truth: Ints) -> Marks | None:
    known, classes = truth >= 0, len(verdict.posterior)
    if not known.any():
        return None
    losses = log_losses(verdict.log_posterior[:, known], truth[known])
    return Marks(confusion(truth[known], verdict.decision[known], classes), float(losses.sum()))


def _free_name(name: str, taken: pd.Index) -> str:
    names = (f"{name} (input{f' {nth}' if nth > 1 else ''})" for nth in count(1))
    return next(candidate for candidate in names if candidate not in taken)
