"""`nbviz report`: one HTML file that works offline."""

import sys
from argparse import Namespace
from dataclasses import replace

from nbviz.commands import inputs
from nbviz.errors import InputError
from nbviz.model.explanation import explain
from nbviz.project.workspace import Workspace
from nbviz.report.document import render
from nbviz.report.sections import SECTIONS, available
from nbviz.report.subject import LONGEST_NOTE, LONGEST_TITLE, Subject
from nbviz.table.atomic import replacing
from nbviz.views.regions import chosen_grid
from nbviz.views.reporting import is_ticked, rows_held, subject_of
from nbviz.wording import listed, suggestion


def run(options: Namespace) -> None:
    inputs.require_new_output(options.output, options.file)
    for name in options.sections or ():
        if name not in SECTIONS:
            raise InputError(f"There is no section {listed([name])}. {suggestion(name, SECTIONS)}")
    for flag, longest in (("title", LONGEST_TITLE), ("note", LONGEST_NOTE)):
        if (length := len(getattr(options, flag) or "")) > longest:
            raise InputError(
                f"--{flag} has {length:,} characters, and the first page has room for {longest}."
            )
    inputs.require_table(
        options.file, "Open the model in the dashboard, whose Share page writes the report."
    )
    work = inputs.work_with_rows(options)
    if options.title is not None:
        work.pages.share.title = options.title
    if options.note is not None:
        work.pages.share.note = options.note
    work.pages.compare.full |= options.full
    work.pages.check.full |= options.full
    subject = about_rows(subject_of(work), work, options.row) if options.row else subject_of(work)
    subject = replace(subject, grid=chosen_grid(work))
    usual = [name for name in available(subject) if is_ticked(work, name)]
    sections = options.sections or usual
    inputs.tell(work.notes)
    with replacing(options.output) as file:
        file.write(render(subject, sections))
    print(f"Wrote {options.output}. {rows_held(subject, sections)}".strip(), file=sys.stderr)


def about_rows(subject: Subject, work: Workspace, numbers: list[int]) -> Subject:
    """The first of these rows is explained, and several are compared as scenarios."""
    assert work.table is not None
    frame = work.table.frame
    for number in numbers:
        if not 1 <= number <= len(frame):
            raise InputError(
                f"There is no row {number}. Give --row a number from 1 to {len(frame)}."
            )
    rows = {f"Row {n:,}": frame.iloc[n - 1][list(work.model.inputs)].to_dict() for n in numbers}
    whys = {name: explain(subject.why.model, row) for name, row in rows.items()}
    first = next(iter(rows))
    scenarios = whys if len(whys) > 1 else {}
    return replace(subject, row_name=first, why=whys[first], scenarios=scenarios)
