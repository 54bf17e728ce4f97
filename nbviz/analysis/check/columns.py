"""A bell curve that does not fit its column, or has no width."""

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
    Outcome,
    Remedy,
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
    check, bells, training = "Bell curves that fit badly", _bells(case), case.training
    if not bells:
        return Outcome(check, "The model has no bell curves.")
    rows = sample_rows(training.labels, case.most_rows)
    labels = training.labels[rows]
    # The bound of Dvoretzky, Kiefer and Wolfowitz on rows × gap², over all the curves.
    bound = np.log(2 * len(bells) * len(training.classes) / LEVEL) / 2
    misfits = []
    for name, bell in bells.items():
        values = training.features[name].numbers[rows]
        known = ~np.isnan(values) & (bell.own_sd > 0)[labels] & (bell.count > 0)[labels]
        values, own = values[known], labels[known]
        gaps, sizes = _gaps(values, own, bell)
        if (off := (gaps >= MISFIT) & (sizes * gaps**2 > bound)).any():
            at = int((gaps * off).argmax())
            misfits.append((float(gaps[at]), values[own == at], name, bell, at))
    misfits.sort(key=lambda misfit: -misfit[0])
    measured = (
        f"The curve clearly fits badly in {len(misfits):,} of {counted(len(bells), 'column')}."
    )
    return Outcome(check, measured, [_misfit(case, *each) for each in misfits[:MOST_OF_A_KIND]])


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
    own, middles = labels[steps], (steps + np.append(steps[1:], len(values))) / 2
    below = (middles - (np.cumsum(sizes) - sizes)[own]) / sizes[own]
    np.maximum.at(gaps, own, np.abs(below - ndtr((values[steps] - bell.mean[own]) / bell.sd[own])))
    return gaps, sizes


def _misfit(case: Case, gap: float, values: Floats, own: str, bell: Bell, at: int) -> Finding:
    name, column = case.model.names[at], listed([own])
    sentence = (
        f"A bell curve fits {column} badly in the class {listed([name])}. At its worst, it puts "
        f"{gap:.0%} of those rows on the wrong side of a value."
    )
    spiked = np.unique(values, return_counts=True)[1].max() > len(values) / 4
    kind, what = ("binned", "ranges") if spiked else ("parzen", "a curve of any shape")
    if not spiked and any(p.wants_logs for p in case.profiles if p.column == own):
        kind, what = "lognormal", "a curve on a log scale"
    change = f"{column} as {what}"
    remedy = Remedy(f"Model {change}", f"Modelled {change}", {own: kind})
    heights, edges = np.histogram(values, 30, density=True)
    reach = 2.5 * bell.sd[at]
    ends = min(edges[0], bell.mean[at] - reach), max(edges[-1], bell.mean[at] + reach)
    places = np.linspace(*ends, 200)
    curve = case.model.touching[own][0].likelihood.heights(places)[at]
    picture = Fit(own, name, at, edges, heights, places, curve)
    grade = severity(NOTABLE if gap >= 2 * MISFIT else MINOR, gap)
    return Finding("Shape", grade, sentence, (own,), picture, remedy)


def no_variance(case: Case) -> Outcome:
    check, bells, names = "A class with no variance", _bells(case), case.model.names
    if not bells:
        return Outcome(check, "The model has no bell curves.")
    flat = [
        (own, bell, int(at))
        for own, bell in bells.items()
        for at in np.flatnonzero((bell.own_sd == 0) & (bell.count > 0))
    ]
    floor = case.model.settings.variance_floor
    measured = f"{len(flat):,} of {counted(len(bells) * len(names), 'curve')} without any spread"
    if not flat or floor >= _FLOOR:
        return Outcome(check, measured + (", and the variance floor widens them." if flat else "."))
    own, bell, at = max(flat, key=lambda each: each[1].count[each[2]])
    rows, more = bell.count[at], len(flat) - 1
    who = "The only row" if rows == 1 else f"All {rows:,.0f} rows"
    sentence = (
        f"{who} of the class {listed([names[at]])} {'has' if rows == 1 else 'have'} "
        f"{listed([own])} = {exact(bell.mean[at])}, so its curve is a spike and any other "
        "value all but rules the class out" + (f". So it is for {more:,} more." if more else ".")
    )
    shown = np.argsort(bell.own_sd, kind="stable")[:12].tolist()
    values, title = bell.own_sd[shown].tolist(), f"Standard deviation of {own}"
    picture = Bars(title, [names[k] for k in shown], values, list(map(number, values)), shown)
    what = f"the variance floor to {_FLOOR}"
    remedy = Remedy(f"Raise {what}", f"Raised {what}", settings={"variance_floor": _FLOOR})
    found = Finding("Shape", severity(NOTABLE, 0.9), sentence, (own,), picture, remedy)
    return Outcome(check, measured + ".", [found])
