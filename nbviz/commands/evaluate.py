"""`nbviz evaluate`: a table's held-out scores."""

import json
import math
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from typing import Any

from nbviz.analysis.check.findings import Finding
from nbviz.analysis.heldout.assessment import Assessment, name_of, written
from nbviz.commands.inputs import progress_bar, require_table, tell, work_with_rows
from nbviz.errors import Note, remedy
from nbviz.project.workspace import Workspace
from nbviz.views.assessing import doubts, found_together, missed_class
from nbviz.wording import counted, listed


def run(options: Namespace) -> None:
    require_table(options.file, "To test it on labelled rows, use nbviz predict MODEL FILE.")
    work = work_with_rows(options)
    assessment = work.assessment
    caveats = (assessment.auc_absence, assessment.other_table, assessment.caveat)
    notes = [
        *work.notes,
        *filter(None, [found_together(work)]),
        *map(_noted, doubts(work)),
        *(Note(None, caveat) for caveat in caveats if caveat),
    ]
    summary, lines = _summary(work), list(_lines(work))
    if work.search:
        from nbviz.project.tuning import before_tuning, price_of_a_scorecard

        before = before_tuning(work)
        sentences = [*work.search.summary, *filter(None, [price_of_a_scorecard(work)])]
        summary["tuning"] = {"summary": sentences, "untuned": _figures(before)}
        lines += [
            "",
            f"Before auto-tune, its {name_of(before.measure)} was {before.value}.",
            *sentences,
        ]
    if options.compare:
        from nbviz.views.comparing import compared_in_folds  # It loads scikit-learn.

        work.pages.compare.full = True
        with progress_bar("Comparing") as progress:
            comparison = compared_in_folds(work, progress)
        notes += comparison.notes
        scores = json.loads(comparison.scores.to_json(orient="index", double_precision=15))
        summary |= {"verdict": comparison.verdict, "scores": scores}
        table = comparison.scores.rename_axis(None).to_string(float_format="{:.3f}".format)
        lines += ["", f"{comparison.verdict}.", table]
    tell(notes)
    summary["warnings"] = [note.worded("command") for note in dict.fromkeys(notes)]
    print(json.dumps(summary, ensure_ascii=False, indent=2) if options.json else "\n".join(lines))


def _noted(finding: Finding) -> Note:
    fix = finding.remedy
    if fix is None:
        return Note(None, finding.sentence)
    return Note(None, finding.sentence, remedy=remedy(fix.action, "kinds"))


def _figures(assessment: Assessment) -> dict[str, float | None]:
    held_out = assessment.held_out
    figures = {name: held_out.value(name) for name in ("accuracy", "auc", "log_loss")}
    if held_out.costs:
        figures |= {"cost": held_out.value("cost"), "fixed_cost": held_out.baseline("cost")}
    return {name: None if math.isnan(value) else value for name, value in figures.items()}


def _summary(work: Workspace) -> dict[str, Any]:
    assessment = work.assessment
    return {
        "rows": len(work.training),
        "classes": list(work.model.names),
        "kinds": work.model.kinds,
        "headline": assessment.headline,
        **_figures(assessment),
        "majority_accuracy": assessment.held_out.baseline("accuracy"),
        "folds": str(work.folds),
        "nested": assessment.nested,
    }


def _lines(work: Workspace) -> Iterator[str]:
    model, assessment, held_out = work.model, work.assessment, work.held_out
    kinds = ", ".join(f"{n:,} {kind}" for kind, n in Counter(model.kinds.values()).items())
    rows = counted(len(work.training), "row")
    yield f"{rows}; classes {listed(model.names.shown, 10)}; columns: {kinds}"
    yield " ".join(filter(None, [f"{assessment.headline}.", assessment.gloss, missed_class(work)]))
    yield assessment.method
    yield f"  {'':30}{'model':>10}{'baseline':>10}"
    for measure in held_out.measures:
        values = (held_out.value(measure), held_out.baseline(measure))
        shown = "".join(f"{written(measure, value, len(held_out.right)):>10}" for value in values)
        yield f"  {name_of(measure):30}{shown}"
