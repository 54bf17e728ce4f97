"""Other files in a project: how they are read and matched, what has drifted, and their list."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from cachetools import LRUCache

from nbviz.analysis.compare.overlap import seen_rows
from nbviz.analysis.decide.action_list import ActionList
from nbviz.analysis.decide.drift import Change, Watch, little_seen
from nbviz.analysis.decide.scoring import Scoring
from nbviz.analysis.heldout.assessment import name_of, written
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.arrays import Floats, Ints
from nbviz.errors import InputError
from nbviz.model.other_rows import OtherRows, Reader
from nbviz.project.caches import Memo, Result, key_of, read_options
from nbviz.project.choices import Compare, NewRows
from nbviz.project.files import File
from nbviz.project.workspace import Workspace, of_rows
from nbviz.table.reader import ReadOptions, Table, read
from nbviz.table.schema import Schema
from nbviz.views.assessing import observed_rates
from nbviz.views.deciding import typed_budget, typed_share
from nbviz.views.levers import best_moves
from nbviz.wording import counted, listed, number, percent, shortened

_LATEST = 4  # Results kept. Their rows may be far more than the table's own cache allows for.
_SHOWN_CLASSES = 4


@dataclass(frozen=True)
class OtherFile:
    """A file to score or to test on, as the user has it read."""

    work: Workspace
    file: File
    read_fields: Mapping[str, Any]  # Of `ReadOptions`.
    columns: Mapping[str, str]

    @classmethod
    def of(cls, work: Workspace, file: File, choices: NewRows | Compare) -> "OtherFile":
        return cls(work, file, choices.read, choices.columns)

    @property
    def _reader(self) -> Reader:
        return Reader(
            self.work.model, self.work.reading, read_options(self.read_fields), self.columns
        )

    def table(self) -> Table:
        return self._latest(_read, self.file, *self._reader.how)

    def rows(self) -> OtherRows:
        return self._reader.rows(self.table())

    def scored(self) -> "Scored":
        def score(*_: object) -> Scored:
            with self.work.waiting("Scoring the file"):
                return Scored.of(self.work, self.rows())

        return self._latest(score, self.file, self.read_fields, self.columns, self.work.model_key)

    def unmatched(self) -> dict[str, list[str]]:
        """For each column that is absent or was matched by hand, the file's that it could be."""
        model, table = self.work.model, self.table()
        matched = {meant: name for name, meant in table.matches.certain.items()}
        spare = [name for name in table.frame if name not in table.matches.certain]
        choices = {}
        for name in [*model.inputs, *filter(None, [model.statistics.target])]:
            if name not in matched and spare:
                choices[name] = spare
            elif name in matched and self.columns.get(name) == matched[name]:
                choices[name] = [matched[name], *spare]
        return choices

    def _latest(self, function: Callable[..., Result], *arguments: Any) -> Result:
        key = (function.__qualname__, key_of(arguments))
        return _few_results(self.work).get(key, lambda: function(*arguments))


def take_file(work: Workspace, file: File, read_fields: Mapping[str, Any] | None = None) -> None:
    """Make this the file to score. Its budget is the share that the last file had, or the table.

    A number of rows was meant for that file alone, and might be all the rows of this one.
    """
    choices, earlier = work.pages.new, work.project.new

    def rows_in(one: File) -> int:
        return len(OtherFile.of(work, one, choices).table().frame)

    last = choices if earlier or work.rows is None else work.pages.decide
    share, in_rows = last.budget if last.in_percent else None, not last.in_percent
    if in_rows and last.budget is not None and (earlier or work.rows):
        with suppress(InputError):
            share = typed_share(last, rows_in(earlier) if earlier else len(work.folds.rows))
    work.project.new, choices.read, choices.first = file, dict(read_fields or {}), 1
    choices.budget, choices.in_percent = share, share is not None
    if in_rows and share is not None:  # Its box keeps the unit that the user types in.
        with suppress(InputError):
            choices.budget, choices.in_percent = typed_budget(choices, rows_in(file)), False


def list_of(work: Workspace, scoring: Scoring) -> ActionList:
    """The scored file's, under its own budget."""
    wanted, top = work.interest, typed_budget(work.pages.new, len(scoring.encoded))
    listing = scoring.action_list(wanted, top, observed_rates(work, wanted))
    return replace(listing, moves=best_moves(work, wanted))


def _read(file: File, options: ReadOptions, schema: Schema) -> Table:
    return read(file.content, options, schema)


@of_rows()
def _few_results(work: Workspace) -> Memo:
    return Memo(LRUCache(_LATEST))


@dataclass(frozen=True)
class Scored:
    scoring: Scoring
    changes: list[Change]
    seen: int  # How many of the rows the model was fitted on, beyond chance.
    figures: dict[str, float]  # Every score, if the file has outcomes.

    @classmethod
    def of(cls, work: Workspace, rows: OtherRows) -> "Scored":
        scoring = Scoring.of(work.model, rows)
        watch = Watch(work.model)
        watch.add(rows.features, scoring.encoded, rows.cases)
        seen = 0
        if has_training_rows(work) and (labelled := rows.labelled(work.model)):
            seen = seen_rows(work.training, labelled, work.model.used)
        return cls(scoring, watch.changes(), seen, scoring.figures())

    @property
    def changed(self) -> list[str]:
        return [change.feature for change in self.changes if change.changed]


def has_training_rows(work: Workspace) -> bool:
    return work.rows is not None and not work.other_table_caveat


def answer(work: Workspace, scored: Scored, name: str) -> tuple[str, str]:
    """Which features changed, and how the share of each decision moved."""
    count = f"{counted(len(scored.scoring.rows.features), 'row')} of {name} scored"
    decisions = _decisions(work, scored.scoring)
    features = scored.scoring.rows.features
    if absent := [column for column in work.model.inputs if column not in features]:
        headline = f"The file lacks {listed(absent, 3)}, so its rows are scored with less evidence"
        drifted = f" Since training, {listed(scored.changed, 3)} changed." if scored.changed else ""
        return headline, f"{count}.{drifted} {decisions}"
    if not scored.changes:
        return count, decisions
    if changed := scored.changed:
        headline = f"{listed(changed, 3)} {'have' if changed[1:] else 'has'} changed since training"
    elif caution := little_seen(scored.changes):
        return count, f"{decisions} {caution}"
    else:
        headline = "No feature has clearly changed since training"
    return headline, f"{count}. {decisions}"


def _decisions(work: Workspace, scoring: Scoring) -> str:
    names = [shortened(name, 40) for name in work.model.names]
    cases = scoring.rows.cases
    now = _shares(scoring.verdict.decision, len(names), cases)
    if not has_training_rows(work):
        order = work.model.names.largest_first(now)[: np.count_nonzero(now)]
        parts = [f"{names[at]} {percent(now[at])}" for at in order[:_SHOWN_CLASSES]]
        if len(rest := order[_SHOWN_CLASSES:]):
            parts.append(f"other classes {percent(now[rest].sum())}")
        return f"Predicted: {', '.join(parts)}."
    then = _shares(work.held_out.verdict.decision, len(names))
    moved = np.abs(now - then).round(9)  # The greatest move comes first, and a rise before a fall.
    order = sorted(work.model.names.order, key=lambda at: (-moved[at], now[at] < then[at]))
    first, *others = order[:_SHOWN_CLASSES]
    greatest_move = (
        f"{listed([names[first]])} is predicted for {percent(now[first])} of them, against "
        f"{percent(then[first])} of the training rows, held out"
    )
    moves = [(listed([names[at]]), now[at], then[at]) for at in others]
    if len(rest := order[_SHOWN_CLASSES:]):
        moves.append(("the other classes", now[rest].sum(), then[rest].sum()))
    parts = [f"{name} for {percent(new)}, against {percent(old)}" for name, new, old in moves]
    return "; ".join([greatest_move, *parts]) + "."


def _shares(decisions: Ints, classes: int, cases: Floats | None = None) -> Floats:
    counts = np.bincount(decisions, cases if cases is not None and cases.any() else None, classes)
    return np.asarray(counts / counts.sum())


def outcome(work: Workspace, scored: Scored) -> str:
    """How the predictions fare against the file's own target, beside the held-out headline."""
    marks, figures = scored.scoring.marks, scored.figures
    assert marks is not None
    accuracy = f"Accuracy against the file's own target: {marks}."
    if not has_training_rows(work):
        cost = f" A row costs {number(figures['cost'])}." if "cost" in figures else ""
        return accuracy + cost
    assessment = work.assessment
    measure, name = assessment.measure, name_of(assessment.measure)
    if np.isnan(figures[measure]):
        return f"{accuracy} Its rows are of one class, so there is no {name} to compare."
    if work.recipe.count and scored.scoring.rows.cases is not None:
        here = written(measure, figures[measure], FEW_ROWS)
        sentence = (
            f"Over this file's cases the {name} is {here}, against {assessment.value} held out."
        )
    elif measure == "accuracy":
        sentence = f"{accuracy} Held out, it is {assessment.value}."
    else:
        here = written(measure, figures[measure], marks.rows)
        sentence = (
            f"On this file the {name} is {here}, against {assessment.value} held out. {accuracy}"
        )
    return f"{sentence} {assessment.caveat}".strip()
