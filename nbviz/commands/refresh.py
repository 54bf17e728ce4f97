"""`nbviz refresh`: give a project next month's rows, and print what changed."""

import sys
from argparse import Namespace

from nbviz.commands import inputs
from nbviz.errors import InputError
from nbviz.project.files import File
from nbviz.project.refreshing import refresh
from nbviz.project.workspace import build, settle
from nbviz.storage import archive
from nbviz.table.atomic import replacing
from nbviz.views.new_rows import take_file
from nbviz.views.refreshed import Refreshed, refreshed

_NAMED_ROWS = 20


def run(options: Namespace) -> None:
    inputs.require_new_output(options.output, options.file, options.new)
    if not options.output.lower().endswith(archive.SUFFIX):
        raise InputError(f"This writes a project, so give -o a name that ends in {archive.SUFFIX}.")
    project = archive.opened(File.read(options.file))
    if not (project.model or inputs.is_project(options.file)):
        raise InputError(
            f"'{options.file}' is not a project. Open it in the dashboard, and press Save project."
        )
    work, file = settle(project), File.read(options.new)
    choices = work.pages.new
    take_file(work, file, inputs.given_read_options(options))
    asked = inputs.matched_by_hand(work.model, options.column or ())
    choices.columns = inputs.laid_over(choices.columns, asked)
    with inputs.progress_bar("Auto-tuning") as progress:
        notes = refresh(work, file, options.replace, choices.read, choices.columns, progress)
    work = build(project)
    inputs.tell([*work.notes, *notes])
    if change := refreshed(work, file):
        _print(change)
    with replacing(options.output) as output:
        output.write(archive.dumps(project))
    print(f"Wrote {options.output}.", file=sys.stderr)


def _print(change: Refreshed) -> None:
    print(f"{change.headline}.", *change.sentences, sep="\n")
    title, steps = change.moved()
    if len(steps):
        print(f"\n{title}:\n{steps.to_string(index=False)}")
    sentence, rows = change.turnover
    if sentence:
        print(f"\n{sentence}")
        for way, numbers in rows.groupby("list")["row"]:
            more = f" and {len(numbers) - _NAMED_ROWS:,} more" if len(numbers) > _NAMED_ROWS else ""
            print(f"Rows that {way}: {', '.join(map(str, numbers[:_NAMED_ROWS]))}{more}.")
