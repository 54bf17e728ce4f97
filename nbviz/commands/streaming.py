"""A table's model, counted in chunks so that the file may be larger than memory."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from nbviz.commands import inputs
from nbviz.errors import InputError, Note, added_up
from nbviz.model import fitting
from nbviz.model.keywords import columns_listed, with_keywords
from nbviz.model.saved import Reading, Saved
from nbviz.model.scorer import Model
from nbviz.model.spec import Spec
from nbviz.model.streaming import Counted, Plan, as_the_whole, first_plan
from nbviz.model.survey import Survey
from nbviz.model.together import with_found_units
from nbviz.model.training import Training, require_classes
from nbviz.model.trimming import notes_needed
from nbviz.table.conditions import rows_where
from nbviz.table.framing import labels_of
from nbviz.table.names import Vocabulary
from nbviz.table.reading.notation import Notation
from nbviz.table.reading.overview import Overview
from nbviz.table.target import find_column
from nbviz.wording import listed


def fit_file(options: Namespace, nested: bool = True) -> Saved:
    if inputs.tunes(options):
        work = inputs.work_of(options, nested)
        summary = work.model.tuned.summary if work.model.tuned else ()
        inputs.tell([*work.notes, *(Note(None, sentence) for sentence in summary)])
        return work.saved
    if options.target is None:
        raise InputError("Name the column to predict with --target.")
    file = _TrainingFile(options)
    model = file.model()
    require_classes(model.statistics.classes, model.statistics.target)
    inputs.tell([*file.notes, *model.notes])
    flags = inputs.read_options(options)
    reading = Reading(
        flags.missing,
        flags.keep_case,
        missing_in=flags.missing_in,
        framing=file.framing,
        roles=file.roles,
        notation=file.notation.with_notes(notes_needed(file.notes, model)),
    )
    return Saved(model, {}, reading)


class _TrainingFile:
    """Its framing, its notation and the notes on reading it are those of the last pass."""

    def __init__(self, options: Namespace) -> None:
        self.roles, self.framing = inputs.roles(options), inputs.framing_of(options)
        self.notes: list[Note] = []
        self.notation = Notation()
        self._options, self._overview = options, Overview()
        self._is_one_chunk = False

    def model(self) -> Model:
        counted, tried = Counted(), None
        for number, part in enumerate(self._parts()):
            if self._is_one_chunk:
                continue
            if len(part) and counted.survey is None:
                tried = first_plan(part, self._plan)
            counted = counted.merge(Counted.of(part, number, tried))
        if self._overview.misled:
            return self.model()
        if self._is_one_chunk and len(part):
            return self._model_of_all(part)
        if counted.survey is None:
            if len(part.classes):
                raise InputError(f"The count {listed([self.roles.count])} is zero in every row.")
            require_classes(part.classes, part.target)
        spec, statistics, notes = as_the_whole(counted, tried, self._plan, self._count)
        return fitting.noted(fitting.estimate(statistics, spec), notes)

    def _model_of_all(self, rows: Training) -> Model:
        rows = rows if self.roles.given else with_found_units(rows)
        rows = rows.with_dates(self._dates(rows.features.names))
        return fitting.add_rows(None, self._spec(rows.features.names), rows)

    def _count(self, plan: Plan) -> Counted:
        counted = Counted()
        for number, part in enumerate(self._parts()):
            counted = counted.merge(Counted.of(part, number, plan))
        return counted

    def _parts(self) -> Iterator[Training]:
        """One pass over the file."""
        options, self.notes = self._options, []
        labels: dict[str, None] = {}
        rows = 0
        chunks = inputs.chunks(options.file, inputs.read_options(options), None, self._overview)
        for number, (table, done) in enumerate(chunks):
            if number == 0:
                self._is_one_chunk = done == 1
                self.framing = inputs.framing_of(inputs.with_numbers_read(options, table))
                inputs.require_columns(table, options)
            target = find_column(table.frame, options.target)
            self.notes, self.notation = added_up([*self.notes, *table.notes]), table.notation
            part = Training.framed(table.frame, target, self.framing)
            if self.framing:
                kept = table.frame[target][rows_where(self.framing.where, table.frame)]
                labels |= dict.fromkeys(labels_of(kept))
                rows += len(kept)
            part = self.roles.applied(part, held_out=False, dates=options.dates)
            yield replace(part, orders=table.orders)
        if not self._overview.misled:
            self.framing.require(labels, rows)

    def _plan(self, survey: Survey) -> Plan:
        dates = self._dates(Vocabulary(survey.columns))
        return Plan.of(survey, dates, self._spec, find_units=not self.roles.given)

    def _dates(self, columns: Vocabulary) -> tuple[str, ...]:
        return tuple(columns_listed(self._options.dates, columns, "dates"))

    def _spec(self, columns: Vocabulary) -> Spec:
        spec = with_keywords(Spec(), inputs.keywords(self._options), columns)
        return self.roles.switching_off(inputs.with_codes(spec, self._options, columns))
