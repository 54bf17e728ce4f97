"""`nbviz predict`: score a file of any size, with a saved model or a table to train on."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import pandas as pd

from nbviz.analysis.decide.drift import Watch, drift_notes
from nbviz.analysis.decide.scoring import Marks, Scoring
from nbviz.commands import inputs
from nbviz.commands.streaming import fit_file
from nbviz.errors import InputError, Note, Remedy, added_up
from nbviz.model.fitting import adjust
from nbviz.model.other_rows import Reader
from nbviz.model.saved import Reading, Saved
from nbviz.model.scorer import Model
from nbviz.project.workspace import Workspace
from nbviz.storage import saved_model
from nbviz.table.atomic import replacing
from nbviz.table.names import Vocabulary, loosely
from nbviz.table.reader import ReadOptions, read
from nbviz.table.target import class_position, find_column
from nbviz.table.writer import EXCEL_ROWS, csv_bytes, xlsx_bytes
from nbviz.views.assessing import observed_rates
from nbviz.views.levers import best_moves
from nbviz.wording import counted, listed

_LAYOUT = {"sheet", "header_row", "separator", "encoding", "decimal"}


@dataclass
class _Totals:
    """What outlives a chunk."""

    watch: Watch
    rows: int = 0
    notes: list[Note] = field(default_factory=list)
    marks: Marks | None = None

    def add(self, scoring: Scoring, more_notes: list[Note]) -> None:
        self.rows += len(scoring.encoded)
        self.notes = added_up([*self.notes, *scoring.notes, *more_notes])
        self.watch.add(scoring.rows.features, scoring.encoded, scoring.rows.cases)
        if scoring.marks:
            self.marks = self.marks.plus(scoring.marks) if self.marks else scoring.marks


def run(options: Namespace) -> None:
    _check(options)
    work = _work_for(options)
    model, reading, flags, kept = _model_for(options, work)
    asked = inputs.matched_by_hand(model, options.column or ())
    reader = Reader(model, reading, flags, inputs.laid_over(kept, asked))
    totals = _Totals(Watch(model))
    sorted_by = options.list or options.rank
    wanted = None if sorted_by is None else class_position(model.names, sorted_by)

    def frames() -> Iterator[pd.DataFrame]:
        new, how = options.new, reader.how
        typed = _is_excel(options.output)
        # Sorting needs all the rows at once.
        for table, _ in inputs.chunks(new, *how) if wanted is None else [(read(new, *how), 1)]:
            for name in asked.values():
                find_column(table.frame, name)
            scoring = Scoring.of(model, reader.rows(table))
            if wanted is not None and options.list:
                rates = observed_rates(work, wanted) if work else None
                listing = scoring.action_list(wanted, options.top, rates)
                listing = replace(listing, moves=best_moves(work, wanted) if work else None)
                frame, renamed = listing.with_cells(scoring.cells(typed))
            else:
                frame, renamed = scoring.output(options.reasons, typed, wanted)
            totals.add(scoring, renamed)
            yield frame

    try:
        _write(frames(), options.output, options.verbatim)
    except InputError as problem:
        raise InputError(problem.message, _for_new(problem.remedy, flags)) from problem
    notes = [*drift_notes(totals.watch.changes()), *totals.notes]
    inputs.tell(
        Note(None, _within(options.new, note), remedy=_for_new(note.remedy, flags))
        for note in notes
    )
    if totals.marks:
        print(f"Accuracy on {options.new}: {totals.marks}.", file=sys.stderr)
    if options.output:
        print(f"Wrote {options.output}: {counted(totals.rows, 'row')}.", file=sys.stderr)


def _check(options: Namespace) -> None:
    """A slip in typing should not have to wait for the fit."""
    if options.list and options.rank:
        raise InputError("--list ranks the rows itself. Leave out --rank.")
    if options.top is not None and not options.list:
        raise InputError("--top needs the class to act on. Add --list CLASS.")
    if (options.top or 0) < 0:
        raise InputError(f"--top takes a number of rows, from 0 up, and not {options.top}.")
    inputs.require_new_output(options.output, options.file, options.new)
    inputs.file_start(options.new, 0)


def _work_for(options: Namespace) -> Workspace | None:
    """A project's, or for a list a table's, since a list says what its chances are worth."""
    is_model = saved_model.is_saved_model(inputs.file_start(options.file))
    if options.list and options.target and not is_model:
        return inputs.work_of(options, nested=False)
    return inputs.project_of(options, nested=False)


def _model_for(
    options: Namespace, work: Workspace | None
) -> tuple[Model, Reading, ReadOptions | None, dict[str, str]]:
    """Also the flags for reading NEW, unless they were for a table, and a project's matches."""
    if work:
        inputs.tell(work.notes)
        return work.model, work.reading, None, work.pages.new.columns
    if saved_model.is_saved_model(inputs.file_start(options.file)):
        saved = saved_model.read(options.file)
        return _adjusted(saved, options), saved.reading, inputs.read_options(options), {}
    if options.target is None:
        raise InputError(
            f"'{options.file}' is not a saved model, so it is taken as a table to train on. "
            "Name the column to predict with --target."
        )
    saved = fit_file(options, nested=False)
    return saved.model, saved.reading, None, {}


def _for_new(advice: Remedy | None, flags: ReadOptions | None) -> Remedy | None:
    """Beside a table or a project, the flags for a file's layout are for that, and not for NEW."""
    if advice is None or flags is not None or not _LAYOUT.intersection(advice.options):
        return advice
    return replace(advice, advice=f"{advice.advice}, with a model that nbviz fit has saved")


def _adjusted(saved: Saved, options: Namespace) -> Model:
    model, target = saved.model, saved.model.statistics.target
    if inputs.framing_of(options):
        raise InputError("--where, --merge and --positive need the rows. Fit the model with them.")
    if inputs.tunes(options):
        flag = "--scorecard" if options.scorecard else "--tune"
        raise InputError(f"{flag} needs the rows. Give the table, or use nbviz fit {flag} first.")
    if options.count or options.group or options.time or options.copies or options.shuffle:
        raise InputError(
            "--count, --group, --time, --copies and --shuffle need the rows. Use nbviz fit."
        )
    if options.target and target and loosely(options.target) != loosely(target):
        raise InputError(
            f"This model predicts {listed([target])}, not {listed([options.target])}. "
            "Leave out --target, or fit another model."
        )
    if options.target and not target:
        model = replace(model, statistics=replace(model.statistics, target=options.target))
    keywords = inputs.keywords(options)
    if "kinds" in keywords:  # They change the kinds as saved, and not those first counted.
        keywords["kinds"] = model.spec.kinds | keywords["kinds"]
    if options.codes:
        coded = inputs.with_codes(model.spec, options, Vocabulary(model.kinds))
        keywords["codes"] = coded.codes
    return adjust(model, keywords)


def _within(path: str, note: Note) -> str:
    if note.column:
        return f"in {path}, {note.column}: {note.message}"
    return f"in {path}, {note.message[0].lower()}{note.message[1:]}"


def _is_excel(output: str | None) -> bool:
    return (output or "").lower().endswith(".xlsx")


def _write(frames: Iterable[pd.DataFrame], output: str | None, verbatim: bool) -> None:
    pieces = (csv_bytes(frame, verbatim=verbatim, header=not at) for at, frame in enumerate(frames))
    if output is None:
        sys.stdout.buffer.writelines(pieces)
        sys.stdout.buffer.flush()
        return
    with replacing(output) as file:
        if _is_excel(output):
            file.write(xlsx_bytes(pd.concat(_while_excel_has_room(frames))))
        else:
            file.writelines(pieces)


def _while_excel_has_room(frames: Iterable[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    rows = 0
    for frame in frames:
        if (rows := rows + len(frame)) >= EXCEL_ROWS:
            raise InputError(f"Excel holds {EXCEL_ROWS - 1:,} rows. Write to a .csv file instead.")
        yield frame
