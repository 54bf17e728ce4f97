"""`nbviz fit`: count a table, of any size, into a saved model."""

import sys
from argparse import Namespace
from dataclasses import replace

from nbviz.commands.inputs import fit_file, require_new_output
from nbviz.model import saving
from nbviz.model.core import fitted_of, saved_of
from nbviz.wording import counted


def run(options: Namespace) -> None:
    require_new_output(options.output, options.file)
    model = fit_file(options)
    missing = None if options.missing is None else tuple(options.missing)
    reading = saving.Reading(missing, options.keep_case)
    saving.write(replace(saved_of(model), reading=reading), options.output)
    fitted = fitted_of(model)
    rows = counted(fitted.statistics.class_counts.sum(), "row")
    features = counted(len(fitted.used), "feature")
    print(
        f"Saved {options.output}: {rows}, {len(fitted.names)} classes, {features}.", file=sys.stderr
    )
