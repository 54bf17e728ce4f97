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
from nbviz.model.settings import Settings
from nbviz.model.terms import Encoded
from nbviz.wording import listed

PREDICTION = "prediction"
_RIVAL = "runner-up"


@dataclass(frozen=True)
class ActionList:
    """Scored rows, the likeliest to be of the class `wanted` first.

    The `top` ones are acted on or, without that, those that the decision rule gives the class.
    `reasons` takes places among the scored rows, so that a page of a long list costs little.
    """

    classes: Sequence[str]
    verdict: Verdict
    wanted: int
    top: int | None
    numbers: Ints  # Of the rows in their file, from 1.
    reasons: Callable[[Ints], pd.DataFrame]
    observed: ObservedRates | None = None  # They get a column if any chance clearly misleads.

    @cached_property
    def order(self) -> Ints:
        return likeliest_first(self.verdict, self.wanted)[0]

    @cached_property
    def acts(self) -> Mask:
        """By rank."""
        if self.top is None:
            return np.asarray(self.verdict.decision[self.order] == self.wanted)
        return np.arange(len(self.order)) < self.top

    def frame(self, part: slice = slice(None)) -> pd.DataFrame:
        rows, classes = self.order[part], self.classes
        shares = {f"P({name})": self.verdict.posterior[at, rows] for at, name in enumerate(classes)}
        first = f"P({classes[self.wanted]})"
        reasons = self.reasons(rows).rename(columns={_RIVAL: "compared with"})
        rates = {}
        if self.observed and self.observed.ever_differs:
            rates["observed rate"] = self.observed.rates(self.verdict.take(rows))
        return pd.DataFrame({
            "rank": np.arange(1, len(self.order) + 1)[part],
            "row": self.numbers[rows],
            "act": np.where(self.acts[part], "yes", "no"),
            first: shares.pop(first),
            **rates,
            PREDICTION: pd.array(classes, dtype="str").take(self.verdict.decision[rows]),
            **(reasons if len(classes) > 2 else reasons.drop(columns="compared with")),
            **shares,
        })  # fmt: skip

    def with_cells(
        self, cells: pd.DataFrame, part: slice = slice(None)
    ) -> tuple[pd.DataFrame, list[Note]]:
        """`cells` are those of the scored rows, in their own order."""
        ours = self.frame(part)
        theirs, notes = giving_way(cells.iloc[self.order[part]], ours.columns)
        return pd.concat([ours, theirs], axis=1), notes


def held_out_reasons(
    folds: Folds, settings: Settings, verdict: Verdict, wanted: int, places: Ints
) -> pd.DataFrame:
    """Each row's reasons come from the model that scored it, which never saw it."""
    training, parts = folds.training, []
    for fold in np.unique(folds.fold_of[places]).tolist():
        lines = np.flatnonzero(folds.fold_of[places] == fold)
        rows = folds.rows[places[lines]]
        reasons = strongest_reasons(
            folds.model(fold, settings),
            training.features.take(rows),
            Encoded(training.encoded, rows),
            verdict.take(places[lines]),
            towards=wanted,
        )
        parts.append(reasons.set_axis(lines))
    return pd.concat(parts).sort_index()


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
