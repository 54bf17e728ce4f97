"""`nbviz report`: one HTML file that works offline."""

import sys
from argparse import Namespace

from nbviz.commands import inputs
from nbviz.errors import InputError
from nbviz.markup.slides import Slide
from nbviz.project import whatif
from nbviz.project.files import File
from nbviz.project.workspace import Workspace
from nbviz.report import talk
from nbviz.report.document import render
from nbviz.report.sections import SECTIONS, available
from nbviz.report.subject import LONGEST_NOTE, LONGEST_TITLE
from nbviz.storage import archive
from nbviz.table.atomic import replacing
from nbviz.views.lecture import ready_talk
from nbviz.views.reporting import is_ticked, rows_held, subject_of
from nbviz.wording import counted, listed, suggestion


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
    if options.talk:
        _write_talk(options)
    else:
        _write_report(options)


def _write_talk(options: Namespace) -> None:
    """The slides that a project carries, or else the ready talk."""
    if options.sections:
        raise InputError("A talk has slides, and no sections. Leave out --sections or --talk.")
    is_project = inputs.is_project(options.file)
    carried = archive.opened(File.read(options.file)).talk if is_project else []
    if carried and options.row:
        raise InputError("This project's slides are kept as they were, so leave out --row.")
    slides = [item.slide for item in carried] or _ready_talk(options)
    if options.title or options.note:
        slides = [Slide(options.title or "", note=options.note or ""), *slides]
    with replacing(options.output) as file:
        file.write(talk.render(slides))
    which = "the project's talk" if carried else "the ready talk"
    print(
        f"Wrote {options.output}: {which}, in {counted(len(slides), 'slide')}. It holds no rows "
        "but those shown.",
        file=sys.stderr,
    )


def _ready_talk(options: Namespace) -> list[Slide]:
    work = _work(options)
    if options.row:
        if len(options.row) > 1:
            raise InputError("The ready talk is about one row, so give --row one number.")
        _require_rows(work, options.row)
        whatif.start_from(work, options.row[0])
    inputs.tell(work.notes)
    return ready_talk(work, work.title)


def _work(options: Namespace) -> Workspace:
    inputs.require_table(
        options.file, "Open the model in the dashboard, whose Share page writes the report."
    )
    work = inputs.work_with_rows(options)
    work.pages.compare.full |= options.full
    work.pages.check.full |= options.full
    return work


def _write_report(options: Namespace) -> None:
    work = _work(options)
    if options.title is not None:
        work.pages.share.title = options.title
    if options.note is not None:
        work.pages.share.note = options.note
    if options.row:
        _choose_rows(work, options.row)
    subject = subject_of(work)
    usual = [name for name in available(subject) if is_ticked(work, name)]
    sections = options.sections or usual
    inputs.tell(work.notes)
    with replacing(options.output) as file:
        file.write(render(subject, sections))
    print(f"Wrote {options.output}. {rows_held(subject, sections)}".strip(), file=sys.stderr)


def _choose_rows(work: Workspace, numbers: list[int]) -> None:
    """The first of these rows is explained, and several are compared as scenarios."""
    _require_rows(work, numbers)
    work.pages.explain.scenarios = {}
    for number in numbers if len(numbers) > 1 else ():
        whatif.start_from(work, number)
        whatif.pin(work, f"Row {number:,}", whatif.current_row(work))
    whatif.start_from(work, numbers[0])


def _require_rows(work: Workspace, numbers: list[int]) -> None:
    assert work.table is not None
    size = len(work.table.frame)
    for number in numbers:
        if not 1 <= number <= size:
            raise InputError(f"There is no row {number}. Give --row a number from 1 to {size}.")
