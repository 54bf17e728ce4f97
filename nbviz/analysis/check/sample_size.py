"""Are there enough rows?

More would help if going from about half of the other folds to all of them gains accuracy, and log
loss falls significantly. That needs 50 rows and 5 folds, and is not tried with folds by time.
"""

import numpy as np
from scipy.special import ndtri

from nbviz.analysis.check.findings import (
    LEVEL,
    MINOR,
    NOTABLE,
    Bars,
    Case,
    Finding,
    Fix,
    Outcome,
    severity,
)
from nbviz.analysis.heldout.metrics import FEW_ROWS, grouped_p, held_out_interval, rate
from nbviz.analysis.heldout.validation import validate
from nbviz.table.kinds import IGNORE
from nbviz.wording import counted, exact, listed, percent, points

TOPIC = "Sample size"
SMALL_CLASS = 20
_GAIN = 0.02  # The least gain in accuracy from doubling the rows that is reported.
_BARS = 12


def small_classes(case: Case) -> Outcome:
    check = "Small classes"
    names, labels = case.model.names, case.training.labels
    sizes = np.bincount(labels, minlength=len(names))
    order = [at for at in names.largest_first(-sizes) if sizes[at]]
    small, least = [at for at in order if sizes[at] < SMALL_CLASS], order[0]
    measured = f"The smallest, {listed([names[least]])}, has {counted(sizes[least], 'row')}."
    if not small:
        return Outcome(check, measured)
    in_small = np.isin(case.folds.labels, small)
    hits, rows = int(case.held_out.right[in_small].sum()), int(in_small.sum())
    groups = None if case.folds.groups is None else case.folds.groups[in_small]
    low, high = held_out_interval(case.held_out.right[in_small], groups) if rows else (0.0, 1.0)
    if len(small) == 1:
        subject = f"The class {listed([names[least]])} has only {counted(sizes[least], 'row')}"
    else:
        which = listed((names[at] for at in small), 3)
        subject = f"The classes {which} have fewer than {SMALL_CLASS} rows each"
    sentence = (
        f"{subject}, too few to trust: {hits} of {rows} are right held out, and the true rate "
        f"could be anywhere from {low:.0%} to {percent(high)}."
    )
    shown = order[:_BARS]
    values = [int(sizes[at]) for at in shown]
    title = "Rows in each class" if len(order) <= _BARS else "Rows in the smallest classes"
    picture = Bars(title, [names[at] for at in shown], values, list(map(exact, values)), shown)
    remedy = None
    advice = "Collect more rows, or merge or drop a class on the Data page."
    outvoted = sizes.max() >= 3 * sizes[least] and hits < rows
    if outvoted and case.model.settings.priors is None:
        what = "every class the same prior"
        remedy = Fix(f"Give {what}", f"Gave {what}", settings={"priors": "uniform"})
    grade = severity(NOTABLE, 1 - sizes[least] / SMALL_CLASS)
    return Outcome(check, measured, [Finding(TOPIC, grade, sentence, (), picture, remedy, advice)])


def more_rows(case: Case) -> Outcome:
    """If the second half of the rows still helped, more would."""
    check = "Whether more rows would help"
    folds, now = case.folds, case.held_out.right
    if len(now) < FEW_ROWS or len(folds) < 5:
        return Outcome(check, f"With {counted(len(now), 'row')}, too few to tell.")
    if folds.timed:
        return Outcome(check, "Not tried: with folds by time, more rows are also later rows.")
    others = len(folds) - 1
    parts = [others // 4, others // 2]
    half = validate(folds.shortened(parts[1]), case.model.settings)
    sizes = [round(len(now) * part / len(folds)) for part in (*parts, others)]
    gain = now.mean() - half.right.mean()
    growth = f"from {sizes[1]:,} to {counted(sizes[2], 'training row')}"
    measured = f"Going {growth} changes held-out accuracy by {points(gain)}."
    # The log loss is tested, since it moves in every row and the prediction only in a few.
    saved = half.losses - case.held_out.losses
    if gain < _GAIN or saved.mean() <= ndtri(1 - LEVEL) * saved.std() / np.sqrt(len(saved)):
        return Outcome(check, measured)
    if folds.groups is not None and grouped_p(saved, folds.groups) > LEVEL:
        return Outcome(check, measured)
    sentence = (
        f"More rows would still help: going {growth} raises held-out accuracy from "
        f"{rate(half.right)} to {rate(now)}."
    )
    steps = [validate(folds.shortened(parts[0]), case.model.settings).right, half.right, now]
    names = [counted(size, "row") for size in sizes]
    rates = [float(right.mean()) for right in steps]
    picture = Bars("Held-out accuracy, by training rows", names, rates, list(map(percent, rates)))
    advice = "Collect more rows. Fewer features also need fewer rows."
    grade = severity(NOTABLE if gain >= 5 * _GAIN else MINOR, gain)
    finding = Finding(TOPIC, grade, sentence, (), picture, _fewer_features(case), advice)
    return Outcome(check, measured, [finding])


def _fewer_features(case: Case) -> Fix | None:
    terms = list(case.information)
    if len(terms) < 4:
        return None
    kept = (len(terms) + 1) // 2
    off = {name: IGNORE for term in terms[kept:] for name in term.columns}
    what = f"the {kept:,} most telling features"
    return Fix(f"Keep {what}", f"Kept {what}", kinds=off, optimistic=True)
