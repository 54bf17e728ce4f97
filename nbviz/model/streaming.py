"""Counting a table in parts, so that it gives the model that the whole would.

The parts are counted with the first one's kinds, and surveyed meanwhile. Only if the survey comes
to other kinds are they counted again.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from nbviz.errors import InputError, Note, added_up
from nbviz.model.fitting import settle
from nbviz.model.scorer import number_notes
from nbviz.model.settings import Settings
from nbviz.model.spec import RULE, Spec
from nbviz.model.statistics import Statistics
from nbviz.model.survey import Survey
from nbviz.model.together import with_found_units
from nbviz.model.training import Training
from nbviz.table.date_parts import parts_of, with_parts
from nbviz.table.names import Vocabulary
from nbviz.table.schema import Schema


@dataclass(frozen=True)
class Plan:
    """How every part is to be counted."""

    spec: Spec
    settings: Settings
    schema: Schema
    notes: tuple[Note, ...]

    @classmethod
    def of(
        cls,
        survey: Survey,
        dates: Collection[str],
        spec_for: Callable[[Vocabulary], Spec],
        find_units: bool = False,
    ) -> "Plan":
        """`spec_for` is given the columns, with the parts of the `dates`."""
        rows, likenesses = survey.training, survey.likenesses
        rows = with_found_units(rows) if find_units else rows
        dated = (likenesses[name] for name in survey.columns if name in dates)
        parts = [part for column in dated for part in parts_of(column)]
        likenesses = with_parts(likenesses, parts)
        rows = replace(rows, features=with_parts(rows.features, parts))
        spec = spec_for(likenesses.names)
        # Priors and costs may name classes that these few rows lack.
        settings, notes = settle(spec.without(RULE), rows, likenesses)
        return cls(spec, settings, {n: likenesses[n].full_type for n in settings.kinds}, notes)

    def counts_like(self, other: "Plan") -> bool:
        return (self.settings.spec, self.schema) == (other.settings.spec, other.schema)


@dataclass(frozen=True)
class Counted:
    """Of some parts. There are no statistics without a plan, and no survey without a row."""

    statistics: Statistics | None = None
    survey: Survey | None = None
    notes: tuple[Note, ...] = ()
    refusal: InputError | None = None  # Why a part could not be counted under the plan.

    @classmethod
    def of(cls, part: Training, number: int, plan: Plan | None) -> "Counted":
        if not len(part):
            return cls(notes=part.notes)
        survey = Survey.of(part, number)
        if plan is None:
            return cls(None, survey, part.notes)
        settings = plan.settings
        features = with_parts(part.features.typed(plan.schema), settings.date_parts.values())
        try:
            statistics = Statistics.count(replace(part, features=features), settings)
        except InputError as refusal:
            return cls(None, survey, part.notes, refusal)
        return cls(statistics, survey, (*part.notes, *number_notes(settings, features)))

    def merge(self, later: "Counted") -> "Counted":
        statistics, survey = self.statistics or later.statistics, self.survey or later.survey
        if self.statistics and later.statistics:
            statistics = self.statistics.merge(later.statistics)
        if self.survey and later.survey:
            survey = self.survey.merge(later.survey)
        notes = tuple(added_up([*self.notes, *later.notes]))
        return Counted(statistics, survey, notes, self.refusal or later.refusal)


def first_plan(part: Training, plan_for: Callable[[Survey], Plan]) -> Plan | None:
    """None if this part alone allows none. The whole table may, and says why if it does not."""
    try:
        return plan_for(Survey.of(part, 0))
    except InputError:
        return None


def as_the_whole(
    counted: Counted,
    tried: Plan | None,
    plan_for: Callable[[Survey], Plan],
    count_again: Callable[[Plan], Counted],
) -> tuple[Spec, Statistics, tuple[Note, ...]]:
    """What was `counted` under the plan that was `tried`, or again under the whole table's."""
    assert counted.survey is not None
    plan = plan_for(counted.survey)
    if tried is None or not plan.counts_like(tried):
        counted = count_again(plan)
    if counted.refusal:
        raise counted.refusal
    assert counted.statistics is not None
    return plan.spec, counted.statistics, (*counted.notes, *plan.notes)
