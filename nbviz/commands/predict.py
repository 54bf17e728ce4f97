"""`nbviz predict`: score a file of any size, with a saved model or a table to train on."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import pandas as pd

from nbviz.analysis.decide.scoring import Marks, Scoring, reading_new_rows, score_table
from nbviz.commands import inputs
from nbviz.errors import InputError, Note, added_up
from nbviz.model import saving
from nbviz.model.fitting import adjust
from nbviz.model.scorer import Model
from nbviz.table.atomic import replacing
from nbviz.table.names import loosely
from nbviz.table.reader import ReadOptions, read
from nbviz.table.target import class_position
from nbviz.table.writer import EXCEL_ROWS, csv_bytes, xlsx_bytes
from nbviz.wording import counted, listed


@dataclass
class _Totals:
    """What outlives a chunk."""

    rows: int = 0
    notes: list[Note] = field(default_factory=list)
    marks: Marks | None = None

    def output(self, scoring: Scoring, options: Namespace, rank: int | None) -> pd.DataFrame:
        frame, renamed = scoring.output(options.reasons, _is_excel(options.output), rank)
        self.rows += len(frame)
        self.notes = added_up([*self.notes, *scoring.notes, *renamed])
        if scoring.marks:
            self.marks = self.marks.plus(scoring.marks) if self.marks else scoring.marks
        return frame


def run(options: Namespace) -> None:
    inputs.require_new_output(options.output, options.file, options.new)
    inputs.file_start(options.new, 0)  # A mistyped name should not have to wait for the fit.
    given = inputs.read_options(options)
    if work := inputs.project_of(options, nested=False):
        inputs.tell(work.notes)
        model, reading = work.model, work.reading
        given = ReadOptions(missing=work.reading.missing, missing_in=work.reading.missing_in)
    elif saving.is_saved_model(inputs.file_start(options.file)):
        saved = saving.read(options.file)
        model, reading = _adjusted(saved, options), saved.reading
        given = replace(given, missing=given.missing or saved.reading.missing)
        given = replace(given, missing_in=given.missing_in + saved.reading.missing_in)
    elif options.target is None:
        raise InputError(
            f"'{options.file}' is not a saved model, so it is taken as a table to train on. "
            "Name the column to predict with --target."
        )
    else:
        # Separators and the like differ from file to file; what means "missing" does not.
        saved = inputs.fit_file(options, nested=False)
        model, reading = saved.model, saved.reading
        given = ReadOptions(missing=given.missing, missing_in=given.missing_in)
    totals, how = _Totals(), reading_new_rows(model, given)
    rank = None if options.rank is None else class_position(model.names, options.rank)
    # Sorting needs all the rows at once.
    tables = inputs.chunks(options.new, *how) if rank is None else [read(options.new, *how)]
    frames = (totals.output(score_table(model, table, reading), options, rank) for table in tables)
    _write(frames, options.output, options.verbatim)
    inputs.tell(_within(options.new, note) for note in totals.notes)
    if totals.marks:
        print(f"Accuracy on {options.new}: {totals.marks}.", file=sys.stderr)
    if options.output:
        print(f"Wrote {options.output}: {counted(totals.rows, 'row')}.", file=sys.stderr)


def _adjusted(saved: saving.Saved, options: Namespace) -> Model:
    model, own = saved.model, saved.model.statistics.target
    if inputs.framing_of(options):
        raise InputError("--where, --merge and --positive need the rows. Fit the model with them.")
    if inputs.tunes(options):
        raise InputError("--tune needs the rows. Give the table, or use nbviz fit --tune first.")
    if options.count or options.group or options.time:
        raise InputError("--count, --group and --time need the rows. Give them to nbviz fit.")
    if options.target and own and loosely(options.target) != loosely(own):
        raise InputError(
            f"This model predicts {listed([own])}, not {listed([options.target])}. "
            "Leave out --target, or fit another model."
        )
    if options.target and not own:
        model = replace(model, statistics=replace(model.statistics, target=options.target))
    arguments = inputs.model_arguments(options)
    if "kinds" in arguments:  # They change the kinds as saved, and not those first counted.
        arguments["kinds"] = {**(saved.arguments.kinds or {}), **arguments["kinds"]}
    return adjust(model, saved.arguments, arguments)[0]


def _within(path: str, note: Note) -> Note:
    said = note.message
    said = f"{note.column}: {said}" if note.column else said[0].lower() + said[1:]
    return Note(None, f"in {path}, {said}", remedy=note.remedy)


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
