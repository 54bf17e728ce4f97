"""The one list, for a table's held-out rows and for another file alike: whom to act on, and why."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
import pandas as pd

from nbviz.analysis.decide.gains import likeliest_first
from nbviz.analysis.explain.reasons import strongest_reasons
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.observed import ObservedRates
from nbviz.arrays import Ints, Mask
from nbviz.errors import Note
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.settings import Settings
from nbviz.model.terms import Encoded
from nbviz.table.encoded import Selection
from nbviz.table.features import Features
from nbviz.wording import listed

PREDICTION, OBSERVED = "prediction", "observed rate"
_RIVAL = "runner-up"


@dataclass(frozen=True)
class Scorer:
    """A model, and those of some rows that it scores. `lines` are their places among them."""

    lines: Ints
    model: Model
    features: Features
    encoded: Encoded


@dataclass(frozen=True)
class ActionList:
    """Scored rows, the likeliest to be of the class `wanted` first.

    The `top` ones are acted on or, without that, those that the decision rule gives the class.
    `scorers` takes places among the scored rows, so that a page of a long list costs little.
    """

    classes: Sequence[str]
    verdict: Verdict
    wanted: int
    top: int | None
    numbers: Ints  # Of the rows in their file, from 1.
    scorers: Callable[[Ints], Sequence[Scorer]]
    observed: ObservedRates | None = None  # They get a column if any chance clearly misleads.
    moves: Callable[[Sequence[Scorer]], pd.DataFrame] | None = None  # If there are levers.

    @cached_property
    def order(self) -> Ints:
        return likeliest_first(self.verdict, self.wanted)[0]

    @cached_property
    def acts(self) -> Mask:
        """By rank."""
        if self.top is None:
            return np.asarray(self.verdict.decision[self.order] == self.wanted)
        return np.arange(len(self.order)) < self.top

    def frame(self, part: Selection = slice(None)) -> pd.DataFrame:
        rows, classes = self.order[part], self.classes
        shares = {f"P({name})": self.verdict.posterior[at, rows] for at, name in enumerate(classes)}
        first = f"P({classes[self.wanted]})"
        scorers = self.scorers(rows)
        reasons = self._reasons(rows, scorers).rename(columns={_RIVAL: "compared with"})
        rates = {}
        if self.observed and self.observed.ever_differs:
            rates[OBSERVED] = self.observed.rates(self.verdict.take(rows))
        return pd.DataFrame({
            "rank": np.arange(1, len(self.order) + 1)[part],
            "row": self.numbers[rows],
            "act": np.where(self.acts[part], "yes", "no"),
            first: shares.pop(first),
            **rates,
            PREDICTION: pd.array(classes, dtype="str").take(self.verdict.decision[rows]),
            **(self.moves(scorers) if self.moves else {}),
            **(reasons if len(classes) > 2 else reasons.drop(columns="compared with")),
            **shares,
        })  # fmt: skip

    def _reasons(self, rows: Ints, scorers: Sequence[Scorer]) -> pd.DataFrame:
        parts = (
            strongest_reasons(
                one.model, one.features, one.encoded, self.verdict.take(rows[one.lines]),
                towards=self.wanted,
            ).set_axis(one.lines)
            for one in scorers
        )  # fmt: skip
        return pd.concat(parts).sort_index()

    def with_cells(
        self, cells: pd.DataFrame, part: Selection = slice(None)
    ) -> tuple[pd.DataFrame, list[Note]]:
        """`cells` are those of the scored rows, in their own order."""
        ours = self.frame(part)
        theirs, notes = giving_way(cells.iloc[self.order[part]], ours.columns)
        return pd.concat([ours, theirs], axis=1), notes


def held_out_scorers(folds: Folds, settings: Settings, places: Ints) -> list[Scorer]:
    """Each row has the model that scored it, which never saw it."""
    training, scorers = folds.training, []
    for fold in np.unique(folds.fold_of[places]).tolist():
        lines = np.flatnonzero(folds.fold_of[places] == fold)
        rows = folds.rows[places[lines]]
        features, encoded = training.features.take(rows), Encoded(training.encoded, rows)
        scorers.append(Scorer(lines, folds.model(fold, settings), features, encoded))
    return scorers


def giving_way(cells: pd.DataFrame, ours: pd.Index) -> tuple[pd.DataFrame, list[Note]]:
    """A file's cells, to stand beside our columns. Scripts rely on our names, so theirs change."""

    def free(name: str) -> str:
        names = (f"{name} (input {nth})" if nth > 1 else f"{name} (input)" for nth in count(1))
        return next(candidate for candidate in names if candidate not in cells.columns)

    renamed = {name: free(name) for name in ours if name in cells.columns}
    notes = [
        Note(old, f"the file has such a column already, which is kept as {listed([new])}.")
        for old, new in renamed.items()
    ]
    return cells.rename(columns=renamed).reset_index(drop=True), notes
