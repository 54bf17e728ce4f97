"""A bell curve that does not fit its column, or has no width.

A misfit must also lie beyond the Dvoretzky–Kiefer–Wolfowitz bound. A class with one value is
reported while the variance floor is below _FLOOR.
"""

import numpy as np
from scipy.special import ndtr

from nbviz.analysis.check.findings import (
    LEVEL,
    MINOR,
    MOST_OF_A_KIND,
    NOTABLE,
    Bars,
    Case,
    Finding,
    Fit,
    Fix,
    Outcome,
    severity,
)
from nbviz.analysis.heldout.sampling import sample_rows
from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.base import Bell
from nbviz.wording import counted, exact, listed, number

MISFIT = 0.1  # The least gap between a class's share of rows below a value and its curve's.
_FLOOR = 0.01


def _bells(case: Case) -> dict[str, Bell]:
    parts = (part.likelihood for part in case.model.terms.values() if part.weight())
    return {part.column: bell for part in parts if (bell := part.bell) and not part.doubt}


def bell_curves(case: Case) -> Outcome:
    check = "Bell curves that fit badly"
    bells, training = _bells(case), case.training
    if not bells:
        return Outcome(check, "The model has no bell curves.")
    rows = sample_rows(training.labels, case.most_rows)
    labels = training.labels[rows]
    # The bound of Dvoretzky, Kiefer and Wolfowitz on rows × gap², over all the curves.
    bound = np.log(2 * len(bells) * len(training.classes) / LEVEL) / 2
    misfits = []
    for name, bell in bells.items():
        values = case.amounts(name)[rows]
        known = ~np.isnan(values) & (bell.unfloored_sd > 0)[labels] & (bell.count > 0)[labels]
        values, classes = values[known], labels[known]
        gaps, sizes = _gaps(values, classes, bell)
        if (off := (gaps >= MISFIT) & (sizes * gaps**2 > bound)).any():
            at = int((gaps * off).argmax())
            misfits.append((float(gaps[at]), values[classes == at], name, bell, at))
    misfits.sort(key=lambda misfit: -misfit[0])
    measured = (
        f"The curve clearly fits badly in {len(misfits):,} of {counted(len(bells), 'column')}."
    )
    return Outcome(check, measured, [_misfit(case, *misfit) for misfit in misfits[:MOST_OF_A_KIND]])


def _gaps(values: Floats, labels: Ints, bell: Bell) -> tuple[Floats, Ints]:
    """For each class, Kolmogorov's distance from its curve, and its rows.

    It is taken at the middle of each step, so that rounding does not count.
    """
    order = np.argsort(values)
    order = order[np.argsort(labels[order], kind="stable")]
    values, labels = values[order], labels[order]
    sizes, gaps = np.bincount(labels, minlength=len(bell.mean)), np.zeros(len(bell.mean))
    new = (np.diff(values, prepend=np.nan) != 0) | (np.diff(labels, prepend=-1) != 0)
    steps = np.flatnonzero(new)
    classes, middles = labels[steps], (steps + np.append(steps[1:], len(values))) / 2
    below = (middles - (np.cumsum(sizes) - sizes)[classes]) / sizes[classes]
    np.maximum.at(
        gaps, classes, np.abs(below - ndtr((values[steps] - bell.mean[classes]) / bell.sd[classes]))
    )
    return gaps, sizes


def _misfit(case: Case, gap: float, values: Floats, column: str, bell: Bell, at: int) -> Finding:
    name, quoted = case.model.names[at], listed([column])
    sentence = (
        f"A bell curve fits {quoted} badly in the class {listed([name])}. At its worst, it puts "
        f"{gap:.0%} of those rows on the wrong side of a value."
    )
    spiked = np.unique(values, return_counts=True)[1].max() > len(values) / 4
    kind, what = ("binned", "ranges") if spiked else ("parzen", "a curve of any shape")
    if not spiked and any(
        profile.wants_logs for profile in case.profiles if profile.column == column
    ):
        kind, what = "lognormal", "a curve on a log scale"
    change = f"{quoted} as {what}"
    remedy = Fix(f"Model {change}", f"Modelled {change}", {column: kind})
    heights, edges = np.histogram(values, 30, density=True)
    reach = 2.5 * bell.sd[at]
    ends = min(edges[0], bell.mean[at] - reach), max(edges[-1], bell.mean[at] + reach)
    places = np.linspace(*ends, 200)
    curve = case.model.touching[column][0].likelihood.heights(places)[at]
    picture = Fit(
        column=column,
        name=name,
        position=at,
        edges=edges,
        heights=heights,
        places=places,
        curve=curve,
    )
    grade = severity(NOTABLE if gap >= 2 * MISFIT else MINOR, gap)
    return Finding("Shape", grade, sentence, (column,), picture, remedy)


def no_variance(case: Case) -> Outcome:
    check = "A class with no variance"
    bells, names = _bells(case), case.model.names
    if not bells:
        return Outcome(check, "The model has no bell curves.")
    flat = [
        (column, bell, int(at))
        for column, bell in bells.items()
        for at in np.flatnonzero((bell.unfloored_sd == 0) & (bell.count > 0))
    ]
    floor = case.model.settings.spec.variance_floor
    measured = f"{len(flat):,} of {counted(len(bells) * len(names), 'curve')} without any spread"
    if not flat or floor >= _FLOOR:
        return Outcome(check, measured + (", and the variance floor widens them." if flat else "."))
    column, bell, at = max(flat, key=lambda spike: spike[1].count[spike[2]])
    rows, more = bell.count[at], len(flat) - 1
    who = "The only row" if rows == 1 else f"All {rows:,.0f} rows"
    sentence = (
        f"{who} of the class {listed([names[at]])} {'has' if rows == 1 else 'have'} "
        f"{listed([column])} = {exact(bell.mean[at])}, so its curve is a spike and any other "
        "value all but rules the class out" + (f". So it is for {more:,} more." if more else ".")
    )
    shown = names.largest_first(-bell.unfloored_sd)[:12]
    values, title = bell.unfloored_sd[shown].tolist(), f"Standard deviation of {column}"
    picture = Bars(title, [names[k] for k in shown], values, list(map(number, values)), shown)
    what = f"the variance floor to {_FLOOR}"
    remedy = Fix(f"Raise {what}", f"Raised {what}", settings={"variance_floor": _FLOOR})
    finding = Finding("Shape", severity(NOTABLE, 0.9), sentence, (column,), picture, remedy)
    return Outcome(check, measured + ".", [finding])
