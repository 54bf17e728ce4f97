"""What a report is about. Each result is worked out when a section first asks for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import pandas as pd

from nbviz.analysis.check.checkup import Checkup
from nbviz.analysis.check.findings import Finding
from nbviz.analysis.check.guessing import worse_than_guessing
from nbviz.analysis.check.slices import clear
from nbviz.analysis.compare.scores import Comparison
from nbviz.analysis.heldout.assessment import Assessment
from nbviz.analysis.heldout.observed import ObservedRates
from nbviz.analysis.heldout.validation import Validation
from nbviz.analysis.structure.points import Scorecard
from nbviz.analysis.structure.profiles import Profile
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note
from nbviz.markup.view import View
from nbviz.model.explanation import Explanation
from nbviz.model.scorer import Model
from nbviz.model.terms import Term
from nbviz.report.discretion import without_rare_names, without_unused_names
from nbviz.table.framing import Framing
from nbviz.table.reader import Table
from nbviz.wording import apart, shortened

LONGEST_TITLE, LONGEST_NOTE = 120, 600  # In characters, so that the first page holds them.


@dataclass(frozen=True)
class Budget:
    """Acting on the likeliest rows, as set in Decide."""

    rule: str
    result: str


@dataclass(frozen=True)
class Subject:
    source: str  # The file or the example.
    model: Model
    row_name: str  # With any what-if: "Row 12, with age changed from 30 to 45".
    why: Explanation
    positive: int  # Of two classes, the one that is looked for.
    ranking: Mapping[Term, float]  # Each feature's bits, in the Model page's order.
    # The slow results, each worked out by the project when a section first asks for it.
    compared: Callable[[], Comparison]
    checked: Callable[[], Checkup]
    sliced: Callable[[], pd.DataFrame]
    mistakes: Callable[[], Ints]  # (K, K): held-out rows by true class, then by predicted class.
    scorecard: Callable[[], Scorecard]
    views: Mapping[str, Callable[[], View]]  # The dashboard's own, by section.
    title: str = ""  # The user's own,
    note: str = ""  # and what they wrote under it.
    profiles: Sequence[Profile] = ()
    groups: pd.DataFrame | None = None  # The slices of the column that was picked in Slices,
    group: str | None = None  # and the value that was clicked.
    scenarios: Sequence[str] = ()  # Their names.
    assessment: Assessment | None = None
    table: Table | None = None  # Its cells are shown only if they are asked for.
    notes: Sequence[Note] = ()
    credit: str = ""
    framing: Framing = field(default_factory=Framing)
    doubts: Sequence[Finding] = ()  # Why the score may be too good to be true.
    found_together: Note | None = None  # What was done about rows that belong together.
    observed: Callable[[int], ObservedRates | None] = lambda _: None  # By class.
    budget: Budget | None = None

    @property
    def held_out(self) -> Validation | None:
        return self.assessment.held_out if self.assessment else None

    @property
    def validation(self) -> Validation:
        if self.held_out is None:
            raise InputError("This needs the model's table, which was not open.")
        return self.held_out

    @property
    def heading(self) -> str:
        return self.title or self._predicting

    @property
    def subheading(self) -> str:
        today = date.today()
        model = f"{self._predicting} with naive Bayes" if self.title else "A naive Bayes model"
        return f"{model} · {shortened(self.source, 60)} · {today.day} {today:%B %Y}"

    @property
    def _predicting(self) -> str:
        return f"Predicting {shortened(self.model.statistics.target or 'the class', 60)}"

    @cached_property
    def short_names(self) -> list[str]:
        return apart(self.model.names, 30)

    def quoted(self, position: int) -> str:
        """A class's name within a sentence."""
        return f"'{self.short_names[position]}'"

    @cached_property
    def worse_than_guessing(self) -> Finding | None:
        return worse_than_guessing(self.model, self.validation)

    @cached_property
    def comparison(self) -> Comparison:
        return self.compared()

    @cached_property
    def slices(self) -> pd.DataFrame:
        """The clear ones, worst first."""
        return without_unused_names(without_rare_names(clear(self.sliced())), self.model)

    @cached_property
    def checkup(self) -> Checkup:
        return self.checked()
