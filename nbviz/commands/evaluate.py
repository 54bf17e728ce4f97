"""`nbviz evaluate`: a table's held-out scores."""

import json
from argparse import Namespace
from collections import Counter
from typing import Any

from nbviz.analysis.compare.comparison import compare_folds
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.validation import Validation, describe_rate
from nbviz.commands.inputs import labelled, model_arguments, progress_bar, read_options, tell
from nbviz.model.core import Model, fit_quietly, fitted_of
from nbviz.table.reader import read
from nbviz.wording import counted, listed, number


def run(options: Namespace) -> None:
    table = read(options.file, read_options(options))
    training = labelled(table, options.target)
    model = fit_quietly(Model(**model_arguments(options)), training)
    fitted, folds, notes = fitted_of(model), Folds.of(training), [*table.notes, *model.notes_]
    held_out = Validation(folds, folds.verdict(fitted.kinds, fitted.settings))
    summary: dict[str, Any] = {
        "rows": len(training),
        "classes": sorted(fitted.names),
        "kinds": fitted.kinds,
        "accuracy": held_out.accuracy,
        "log_loss": held_out.log_loss,
        "majority_accuracy": float(held_out.majority_right.mean()),
    }
    kinds = ", ".join(f"{n:,} {kind}" for kind, n in Counter(fitted.kinds.values()).items())
    lines = [
        f"{counted(len(training), 'row')}; classes {listed(fitted.names, 10)}; columns: {kinds}",
        f"Held out in {len(folds)} folds:",
        "  accuracy  {} ({})".format(*describe_rate(held_out.right)),
        "  majority  {} ({})".format(*describe_rate(held_out.majority_right)),
        f"  log loss  {number(held_out.log_loss)}",
    ]
    if options.compare:
        with progress_bar("Comparing") as progress:
            found = compare_folds(folds, fitted.kinds, fitted.settings, progress=progress)
        notes += found.notes
        scores = json.loads(found.scores.to_json(orient="index", double_precision=15))
        summary |= {"verdict": found.verdict, "scores": scores}
        table_of_scores = found.scores.rename_axis(None).to_string(float_format="{:.3f}".format)
        lines += ["", f"{found.verdict}.", table_of_scores]
    tell(notes)
    summary["warnings"] = list(map(str, notes))
    print(json.dumps(summary, ensure_ascii=False, indent=2) if options.json else "\n".join(lines))
