"""Old against new, once a file's rows have joined the table, for the page and the command alike."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from nbviz.analysis.decide.action_list import giving_way
from nbviz.analysis.decide.moved import moved_steps
from nbviz.analysis.decide.scoring import Scoring
from nbviz.analysis.heldout.assessment import name_of, written
from nbviz.analysis.structure.points import why_no_points
from nbviz.arrays import Mask
from nbviz.errors import InputError
from nbviz.project.files import File
from nbviz.project.recipe import Recipe
from nbviz.project.workspace import Workspace, build, of_model
from nbviz.views.deciding import typed_budget
from nbviz.views.new_rows import OtherFile, has_training_rows
from nbviz.views.structure import points_scale
from nbviz.wording import counted, joined, listed, multiplier, number

MOST_MOVED = 6


def place_of(work: Workspace, file: File) -> int | None:
    """Where it stands among the files that were added, if the table has its rows."""
    place = None
    for at, entry in enumerate(work.recipe.added):
        if entry.digest == file.digest or entry.instead:
            place = at if entry.digest == file.digest else None
    return place


def refreshed(work: Workspace, file: File) -> "Refreshed | None":
    """None unless the model has this file's rows, and Undo leads back to one without them."""
    if (place := place_of(work, file)) is None:
        return None
    entry = work.recipe.added[place]
    trail = work.project.history.trail()
    before = next((step for step in trail if entry not in step.recipe.added[place:]), None)
    with suppress(InputError):
        if before and (old := build(work.project, before.recipe)).target == work.target:
            change = Refreshed(old, work, file, place)
            _ = change.then, change.now
            return change
    return None


@dataclass(frozen=True)
class Refreshed:
    old: Workspace
    new: Workspace
    file: File
    place: int  # Among the files that were added.

    @cached_property
    def then(self) -> Scoring:
        return self._scoring(self.old)

    @cached_property
    def now(self) -> Scoring:
        return self._scoring(self.new)

    def _scoring(self, work: Workspace) -> Scoring:
        entry = self.new.recipe.added[self.place]
        return OtherFile(work, self.file, entry.read, entry.columns).scored().scoring

    @property
    def _repeated(self) -> Mask:
        return self.new.parsed.later[self.place].repeated

    @property
    def headline(self) -> str:
        rows = counted(len(self.new.training), "row")
        if self.new.recipe.added[self.place].instead:
            return f"The model now learns from the {rows} of {self.file.name}"
        added = self.new.rows_added(self.place)
        return f"The model now learns from {rows}, after adding {added:,} from {self.file.name}"

    @property
    def sentences(self) -> list[str]:
        """The rows that came twice, the search, and how the two models score."""
        new, sentences = self.new, []
        if (there := int(self._repeated.sum())) and not new.recipe.added[self.place].instead:
            sentences.append(f"{counted(there, 'row was', 'rows were')} there already.")
        sentences.append(self._old_score)
        if new.search:
            sentences.append("Auto-tune has searched again.")
        score = new.assessment
        sentences.append(f"The new model's {name_of(score.measure)} is {score.value}, held out.")
        return [sentence for sentence in (*sentences, score.caveat) if sentence]

    @property
    def _old_score(self) -> str:
        """On the rows that it never saw."""
        rows, measure = self.then.rows, self.new.assessment.measure
        if rows.truth is None or not (unseen := (rows.truth >= 0) & ~self._repeated).any():
            return ""
        new_rows = replace(rows, truth=np.where(unseen, rows.truth, -1))
        figures = replace(self.then, rows=new_rows).figures()
        measure = "accuracy" if np.isnan(figures.get(measure, np.nan)) else measure
        count = int(unseen.sum())
        sentence = (
            f"On the {counted(count, 'new row')}, the old model's {name_of(measure)} is "
            f"{written(measure, figures[measure], count)}"
        )
        if not has_training_rows(self.old):
            return f"{sentence}. That flatters it if it was fitted on any of them."
        if measure not in self.old.held_out.measures:
            return f"{sentence}."
        return f"{sentence}, against {replace(self.old.assessment, wanted=measure).value} held out."

    @property
    def wanted(self) -> str:
        return self.new.model.names[self.new.interest]

    @cached_property
    def _contrast(self) -> tuple[str, str] | None:
        """The class of interest and the commonest other one, if both models know them."""
        model, known = self.new.model, self.old.model.names
        largest = (model.names[at] for at in np.argsort(-model.statistics.class_counts))
        other = next((name for name in largest if name != self.wanted and name in known), None)
        return (self.wanted, other) if other and self.wanted in known else None

    def moved(self) -> tuple[str, pd.DataFrame]:
        """A title, and the steps that moved most, in words. A scorecard's are in points."""
        if self._contrast is None:
            return "", pd.DataFrame()
        steps = _moved(self.new, self.old.recipe, self._contrast).head(MOST_MOVED)
        if why_no_points(self.old.model) or why_no_points(self.new.model):
            odds = " against ".join(listed([name]) for name in self._contrast)
            title = f"The steps that moved most, by what they do to the odds of {odds}"
            said: Callable[[float], str] = multiplier
        else:
            title, said = "The points that moved most", self._points
        return title, pd.DataFrame({
            "Feature": steps["feature"], "Step": steps["value"],
            "Rows": steps["rows"].map("{:,}".format),
            "Before": steps["before"].map(said), "Now": steps["after"].map(said),
        })  # fmt: skip

    def _points(self, log_ratio: float) -> str:
        logs = np.zeros(2)
        logs[self.new.interest] = log_ratio
        return number(round(float(points_scale(self.new).points(logs)), 1) + 0.0)

    @cached_property
    def turnover(self) -> tuple[str, pd.DataFrame]:
        """In words and by row: who entered the file's list, and then who left it."""
        if self.wanted not in self.old.model.names:
            return "", pd.DataFrame()
        top = typed_budget(self.new.pages.new, len(self.now.encoded))
        ranks, acts, chances = [], [], []
        for scoring in (self.then, self.now):
            at = scoring.model.names.index(self.wanted)
            listing = scoring.action_list(at, top)
            ranks.append(np.argsort(listing.order) + 1)
            acts.append(listing.acts[ranks[-1] - 1])
            chances.append(scoring.verdict.posterior[at])
        rows = np.flatnonzero(acts[0] != acts[1])
        rows = rows[np.lexsort((np.minimum(*ranks)[rows], acts[0][rows]))]
        ours = pd.DataFrame({
            "row": rows + 1, "list": np.where(acts[1][rows], "entered", "left"),
            "rank before": ranks[0][rows], "rank": ranks[1][rows],
            f"P({self.wanted}) before": chances[0][rows], f"P({self.wanted})": chances[1][rows],
        })  # fmt: skip
        cells, _ = giving_way(self.now.cells().iloc[rows], ours.columns)
        which = f"those predicted {listed([self.wanted])}" if top is None else f"the top {top:,}"
        entered, stayed = int(acts[1][rows].sum()), int(np.count_nonzero(acts[0] & acts[1]))
        moves = [
            f"{counted(entered, 'row')} entered",
            f"{len(rows) - entered:,} left",
            f"{stayed:,} stayed",
        ]
        told = joined(moves) if len(rows) else "no row entered or left"
        return f"In the list of {which} in this file, {told}.", pd.concat([ours, cells], axis=1)


@of_model()
def _moved(work: Workspace, old: Recipe, contrast: tuple[str, str]) -> pd.DataFrame:
    return moved_steps(build(work.project, old).model, work.model, work.training, contrast)
