"""`nbviz fit`: count a table, of any size, into a saved model."""

import sys
from argparse import Namespace

from nbviz.commands.inputs import (
    fit_file,
    is_project,
    model_arguments,
    opened,
    require_new_output,
    tell,
)
from nbviz.model import saving
from nbviz.model.settings import Arguments
from nbviz.wording import counted


def run(options: Namespace) -> None:
    require_new_output(options.output, options.file)
    if is_project(options.file):
        tell((work := opened(options)).notes)
        saved = work.saved
    else:
        missing = None if options.missing is None else tuple(options.missing)
        reading = saving.Reading(missing, options.keep_case)
        arguments = Arguments(**model_arguments(options))
        saved = saving.Saved.of(fit_file(options), arguments, {}, reading)
    saving.write(saved, options.output)
    model = saved.model
    rows = counted(model.statistics.class_counts.sum(), "row")
    features = counted(len(model.used), "feature")
    print(
        f"Saved {options.output}: {rows}, {len(model.names)} classes, {features}.", file=sys.stderr
    )
