"""`nbviz report`: one HTML file that works offline."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.validation import validate
from nbviz.commands import inputs
from nbviz.errors import InputError
from nbviz.model.explanation import explain
from nbviz.model.training import Training
from nbviz.project.regions import chosen_grid
from nbviz.project.reporting import is_ticked, subject_of
from nbviz.report.document import render
from nbviz.report.sections import ONLY_IF_ASKED, SECTIONS, available
from nbviz.report.subject import Subject
from nbviz.table.atomic import replacing
from nbviz.wording import listed, suggestion


def run(options: Namespace) -> None:
    inputs.require_new_output(options.output, options.file)
    for name in set(options.sections or ()) - SECTIONS.keys():
        raise InputError(f"There is no section {listed([name])}. {suggestion(name, SECTIONS)}")
    inputs.require_table(
        options.file, "Open the model in the dashboard, whose Share page writes the report."
    )
    work = inputs.project_of(options)
    table, training, model = inputs.with_rows(options, work)
    notes = (*table.notes, *model.notes)
    rows = {
        f"Row {number:,}": table.frame.iloc[number - 1][list(model.inputs)].to_dict()
        for number in _checked_rows(options.row, training, len(table.frame))
    }
    whys, first = {name: explain(model, row) for name, row in rows.items()}, next(iter(rows))
    about: dict[str, Any] = {"row": rows[first], "row_name": first, "why": whys[first]}
    about["scenarios"] = whys if len(whys) > 1 else {}
    if work:
        work.pages.compare.full |= options.full
        work.pages.check.full |= options.full
        subject = replace(subject_of(work), grid=chosen_grid(work), **about if options.row else {})
        usual = [name for name in available(subject) if is_ticked(work, name)]
    else:
        held_out, title = validate(split(training), model.settings), Path(options.file).name
        subject = Subject(title, model, **about, held_out=held_out, cells=table.raw, notes=notes)
        subject = replace(subject, framing=inputs.framing_of(options), full=options.full)
        usual = [name for name in available(subject) if name not in ONLY_IF_ASKED]
    inputs.tell(notes)
    with replacing(options.output) as file:
        file.write(render(subject, options.sections or usual))
    print(f"Wrote {options.output}.", file=sys.stderr)


def _checked_rows(numbers: list[int] | None, training: Training, rows: int) -> list[int]:
    """By default, the first row that the model learns from."""
    if not numbers:
        return [int(training.features.index[0]) + 1]
    for number in numbers:
        if not 1 <= number <= rows:
            raise InputError(f"There is no row {number}. Give --row a number from 1 to {rows}.")
    return numbers
