"""`nbviz fit`: count a table, of any size, into a saved model."""

import sys
from argparse import Namespace

from nbviz.commands.inputs import fit_file, model_arguments, require_new_output
from nbviz.model import saving
from nbviz.model.settings import Arguments
from nbviz.wording import counted


def run(options: Namespace) -> None:
    require_new_output(options.output, options.file)
    model = fit_file(options)
    missing = None if options.missing is None else tuple(options.missing)
    reading = saving.Reading(missing, options.keep_case)
    saved = saving.Saved.of(model, Arguments(**model_arguments(options)), {}, reading)
    saving.write(saved, options.output)
    rows = counted(model.statistics.class_counts.sum(), "row")
    features = counted(len(model.used), "feature")
    print(
        f"Saved {options.output}: {rows}, {len(model.names)} classes, {features}.", file=sys.stderr
    )
