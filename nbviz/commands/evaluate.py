"""`nbviz evaluate`: a table's held-out scores."""

import json
from argparse import Namespace
from collections import Counter
from typing import Any

from nbviz.analysis.compare.comparison import Setup, compare_folds
from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.metrics import describe_rate
from nbviz.analysis.heldout.validation import optimism, validate
from nbviz.commands.inputs import progress_bar, project_of, require_table, tell, with_rows
from nbviz.errors import Note
from nbviz.wording import counted, listed, number


def run(options: Namespace) -> None:
    require_table(options.file, "To test it on labelled rows, use nbviz predict MODEL FILE.")
    work = project_of(options)
    table, training, model = with_rows(options, work)
    folds = split(training)
    held_out, notes = validate(folds, model.settings), [*table.notes, *model.notes]
    score = model.nested or held_out.score()
    if not model.nested and (model.tuned or (work and work.recipe.optimistic)):
        notes.append(Note(None, optimism(model)))
    if work and work.foreign:
        notes.append(Note(None, work.foreign))
    summary: dict[str, Any] = {
        "rows": len(training),
        "classes": sorted(model.names),
        "kinds": model.kinds,
        "accuracy": score.hits / score.rows,
        "log_loss": score.log_loss,
        "majority_accuracy": float(held_out.majority_right.mean()),
    }
    kinds = ", ".join(f"{n:,} {kind}" for kind, n in Counter(model.kinds.values()).items())
    # A nested score keeps only its number of hits, and not their groups.
    right = (score.right, None) if model.nested else (held_out.right, folds.groups)
    lines = [
        f"{counted(len(training), 'row')}; classes {listed(model.names, 10)}; columns: {kinds}",
        f"Held out in {folds}{', auto-tuned anew in each' * bool(model.nested)}:",
        "  accuracy  {} ({})".format(*describe_rate(*right)),
        "  majority  {} ({})".format(*describe_rate(held_out.majority_right, folds.groups)),
        f"  log loss  {number(score.log_loss)}",
    ]
    summary["folds"] = str(folds)
    if costs := model.settings.costs:
        summary["cost"], summary["fixed_cost"] = own, fixed = held_out.priced(costs)
        said = f"  cost      {number(own)} a row; the cheapest fixed decision {number(fixed)}"
        lines.insert(2, said + " (optimistic, since it was tuned)" * bool(model.tuned))
    if model.nested and model.tuned and (before := model.tuned.before):
        untuned = {"accuracy": before.hits / before.rows, "log_loss": before.log_loss}
        summary["tuning"] = {"summary": model.tuning_summary, "untuned": untuned}
        was = f"{describe_rate(before.right)[0]}, log loss {number(before.log_loss)}"
        lines += [f"  untuned   {was}", "", *model.tuning_summary]
    if options.compare:
        with progress_bar("Comparing") as progress:
            found = compare_folds(folds, model.settings, Setup(tuned=model.tuned), progress)
        notes += found.notes
        scores = json.loads(found.scores.to_json(orient="index", double_precision=15))
        summary |= {"verdict": found.verdict, "scores": scores}
        table_of_scores = found.scores.rename_axis(None).to_string(float_format="{:.3f}".format)
        lines += ["", f"{found.verdict}.", table_of_scores]
    tell(notes)
    summary["warnings"] = [note.worded("command") for note in notes]
    print(json.dumps(summary, ensure_ascii=False, indent=2) if options.json else "\n".join(lines))
