"""What a report is about. Each result is worked out when a section first asks for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from nbviz.analysis.check.checkup import Checkup
from nbviz.analysis.check.findings import Finding
from nbviz.analysis.check.slices import clear
from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.heldout.assessment import Assessment
from nbviz.analysis.heldout.validation import Validation
from nbviz.analysis.regions.cell_models import CellBayes, Ladder
from nbviz.analysis.regions.grid import Grid
from nbviz.analysis.regions.heat import Heat
from nbviz.analysis.regions.informative import informative_grid
from nbviz.analysis.structure.information import information
from nbviz.analysis.structure.points import Scale, Scorecard, scorecard
from nbviz.errors import InputError, Note
from nbviz.model.explanation import Explanation
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.table.framing import Framing


@dataclass(frozen=True)
class Subject:
    title: str
    model: Model
    row: Mapping[str, Any]
    row_name: str  # As the subject of a sentence, such as "Row 12".
    why: Explanation
    # The slow results, each worked out by the project when a section first asks for it.
    compared: Callable[[], Comparison]
    checked: Callable[[], Checkup]
    sliced: Callable[[], pd.DataFrame]
    scenarios: Mapping[str, Explanation] = field(default_factory=dict)
    assessment: Assessment | None = None
    cells: pd.DataFrame | None = None  # The table as written. Shown only if it is asked for.
    grid: Grid | None = None  # By default, that of the most telling pair.
    first: Sequence[str] = ()  # The classes that lead in the grid's ratios.
    scale: Scale | None = None  # Of the points table. By default, the usual one.
    notes: Sequence[Note] = ()
    credit: str = ""
    framing: Framing = field(default_factory=Framing)
    doubts: Sequence[Finding] = ()  # Why the score may be too good to be true.
    budget: str = ""  # What acting on the top rows finds, if a budget was set.

    @property
    def held_out(self) -> Validation | None:
        return self.assessment.held_out if self.assessment else None

    @property
    def validation(self) -> Validation:
        if self.held_out is None:
            raise InputError("This needs the model's table, which was not open.")
        return self.held_out

    @cached_property
    def ranked(self) -> list[tuple[Term, float]]:
        """The terms with their information in bits, most telling first."""
        return sorted(information(self.model).items(), key=lambda pair: -pair[1])

    @cached_property
    def scorecard(self) -> Scorecard:
        rows = self.held_out.folds.training.encoded if self.held_out else None
        return scorecard(self.model, self.scale or Scale.usual(self.model), rows)

    @cached_property
    def regions(self) -> tuple[Heat, CellBayes, Ladder | None]:
        folds = self.validation.folds
        grid = self.grid or informative_grid(folds.training, self.model)
        if grid is None:
            raise InputError("Regions need two features that occur in the same rows.")
        bayes = CellBayes(grid, self.model.settings)
        return Heat.of(grid, self.first), bayes, bayes.ladder(folds)

    @property
    def telling(self) -> bool:
        """Whether the grid's pair was picked for its score."""
        return self.grid is None and len(self.model.used) != 2

    @cached_property
    def comparison(self) -> Comparison:
        return self.compared()

    @cached_property
    def slices(self) -> pd.DataFrame:
        """The clear ones, worst first."""
        return clear(self.sliced())

    @cached_property
    def checkup(self) -> Checkup:
        return self.checked()
