"""`nbviz fit`: count a table, of any size, into a saved model."""

import sys
from argparse import Namespace

from nbviz.analysis.heldout.assessment import score_on_the_day
from nbviz.commands.inputs import (
    project_of,
    require_new_output,
    require_table,
    tell,
)
from nbviz.commands.streaming import fit_file
from nbviz.model.trimming import Rare, revealed
from nbviz.storage import saved_model
from nbviz.wording import counted


def run(options: Namespace) -> None:
    require_new_output(options.output, options.file)
    require_table(options.file, "Give the table that it was fitted on.")
    if work := project_of(options):
        tell(work.notes)
        saved = work.saved
    else:
        saved = fit_file(options)
    saved_model.write(saved, options.output, options.everything)
    model = saved.model
    rows = counted(model.statistics.class_counts.sum(), "row")
    features = counted(len(model.used), "feature")
    print(
        f"Saved {options.output}: {rows}, {len(model.names)} classes, {features}.", file=sys.stderr
    )
    for sentence in revealed(saved, options.everything, Rare.of(model)):
        print(sentence, file=sys.stderr)
    if score := score_on_the_day(model.tuned):
        print(score, file=sys.stderr)
