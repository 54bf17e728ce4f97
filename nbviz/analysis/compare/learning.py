"""Error against training size: generative against discriminative, as in Ng and Jordan (2001)."""

from collections.abc import Iterable
from itertools import groupby
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.compare.design import Encoding
from nbviz.analysis.compare.names import BAYES, LOGISTIC
from nbviz.analysis.compare.rivals import Logistic, Strength, checked_strength, quietly
from nbviz.analysis.heldout.folds import hold_out, split
from nbviz.analysis.heldout.metrics import margin
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note, warn
from nbviz.model.estimators import Estimator, prepare
from nbviz.model.search import untuned
from nbviz.model.settings import Settings
from nbviz.model.training import Training
from nbviz.threads import FIT, each
from nbviz.wording import capitalised, counted

_SIZES = 9
UNTUNED = "This is naive Bayes before auto-tune, whose choices rest on all the rows."
_LARGEST_SHARE = 0.7  # Of the rows, by default, so that enough are left to test on.


def learning_curve(
    model: Estimator,
    X: Any,
    y: Any,
    sizes: Iterable[int] | None = None,
    repeats: int = 20,
    seed: int = 0,
    *,
    C: Strength = 1.0,
    shapes: bool = False,
    groups: Any = None,
    time: Any = None,
) -> pd.DataFrame:
    """The test `error` of each `model` at each training `size`, over so many random draws.

    Each draw holds every class, and the rest of the rows are the test. `low` and `high` bound a
    95% interval for the mean over draws from this table. `C` is as in `compare`. `shapes` adds
    naive Bayes with every numeric column Gaussian, and with every one Parzen. With `groups` or
    `time`, a third of the rows is the test: other groups, or the latest rows. A tuned model is
    taken as it was before tuning, with any edits since.
    """
    training, settings, notes = prepare(model, X, y, groups, time)
    if search := model.search_for(training.features.names, training.names):
        settings, notes = untuned(settings, search), (*notes, Note(None, UNTUNED))
    curve, more = learn(training, settings, sizes, repeats, seed, C, shapes=shapes)
    warn((*notes, *more))
    return curve


@quietly()
def learn(
    training: Training,
    settings: Settings,
    sizes: Iterable[int] | None = None,
    repeats: int = 20,
    seed: int = 0,
    c: Strength = 1.0,
    *,
    shapes: bool = False,
    progress: Progress = unwatched,
) -> tuple[pd.DataFrame, tuple[Note, ...]]:
    """`learning_curve` without warnings."""
    labels, classes = training.labels, len(training.classes)
    c = checked_strength(c)
    if not isinstance(repeats, Integral) or repeats < 2:
        raise InputError(f"repeats must be a whole number, 2 or more, not {repeats!r}.")
    sides = [_sides(training, seed + repeat) for repeat in range(repeats)] if training.units else []
    rows = min((len(pool) + 1 for pool, _ in sides), default=len(training))
    draw_sizes = _checked_sizes(sizes, classes, rows, 1 if sides else _LARGEST_SHARE)
    bayes = {BAYES: settings} | (shaped(settings) if shapes else {})
    kinds = training.for_unseen(settings).kinds
    design = Encoding(training.features, kinds, settings.codes).design(training.features)
    random = np.random.default_rng(seed)

    def drawn_and_rest(size: int, repeat: int) -> tuple[Ints, Ints]:
        if not sides:
            return draw(labels, size, random)
        pool, rest = sides[repeat]
        return pool[draw(labels[pool], size, random)[0]], rest

    def tested(rows: tuple[Ints, Ints]) -> tuple[dict[str, float], bool]:
        """Each model's error, and whether the regression converged."""
        drawn, rest = rows
        regression = Logistic(design[drawn], training.take(drawn), c)
        fold = hold_out(training, drawn, rest)
        verdicts = {name: fold.verdict(variant) for name, variant in bayes.items()}
        verdicts[LOGISTIC] = regression.verdict(design[rest], settings)
        errors = {name: float(np.mean(v.decision != labels[rest])) for name, v in verdicts.items()}
        return errors, regression.converged

    def at_size(at: int, size: int) -> list[tuple[dict[str, float], bool]]:
        draws = [drawn_and_rest(size, repeat) for repeat in range(repeats)]
        return each(
            tested, draws, FIT * len(training), lambda done: progress((at + done) / len(draw_sizes))
        )

    lines, failed = [], 0
    for at, size in enumerate(draw_sizes):
        errors, converged = zip(*at_size(at, size), strict=True)
        failed += converged.count(False)
        for name in dict.fromkeys((BAYES, LOGISTIC, *bayes)):
            by_draw = np.array([one[name] for one in errors])
            mean, half = float(by_draw.mean()), margin(by_draw)
            lines.append((size, name, mean, max(mean - half, 0.0), min(mean + half, 1.0)))
    stuck = f"Logistic regression did not converge in {counted(failed, 'fit')}. A smaller C helps."
    curve = pd.DataFrame(lines, columns=["size", "model", "error", "low", "high"])
    return curve, (Note(None, stuck),) if failed else ()


def _sides(training: Training, seed: int) -> tuple[Ints, Ints]:
    """The rows to draw from and the third to test on, which share no group and no time."""
    assert training.units is not None
    thirds = split(training, 2 if training.units.timed else 3, seed)
    return thirds.train(len(thirds) - 1), thirds.tests[-1]


def shaped(settings: Settings) -> dict[str, Settings]:
    """Settings with every measurement a bell curve, and a free one. Empty without any."""
    measured = [
        term.name
        for term in settings.features
        if term.likelihood.numeric and not term.likelihood.pooled
    ]
    free = settings.with_spec(settings.spec.without(["direction"]))  # Or it would stay binned.
    return {
        f"all {kind.capitalize()}": free.with_kinds(dict.fromkeys(measured, kind))
        for kind in ("gaussian", "parzen")
        if measured
    }


def draw(labels: Ints, size: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """One random row of each class, more at random up to `size`; and the rest."""
    shuffled = random.permutation(len(labels))
    firsts = np.unique(labels[shuffled], return_index=True)[1]
    order = np.concatenate([shuffled[firsts], np.delete(shuffled, firsts)])
    return order[:size], np.sort(order[size:])


def _leads(curve: pd.DataFrame, one: str, other: str) -> pd.Series:
    """By size: the model whose band lies wholly below the other's, or "" where they overlap."""
    low, high = (curve.pivot(index="size", columns="model", values=end) for end in ("low", "high"))
    ahead = [high[one] < low[other], high[other] < low[one]]
    return pd.Series(np.select(ahead, [one, other], ""), low.index)


def crossover(curve: pd.DataFrame, early: str = BAYES, late: str = LOGISTIC) -> float | None:
    """The size at which `late` takes a clear lead from `early` for good; interpolated in logs."""
    if not {early, late} <= set(curve["model"]):
        return None
    leads = _leads(curve, early, late)
    if _in_turn(leads) != [early, late]:
        return None
    errors = curve.pivot(index="size", columns="model", values="error")
    lead = (errors[late] - errors[early]).loc[: (leads == late).idxmax()].to_numpy()
    at = int(np.flatnonzero(lead >= 0)[-1])
    smaller, larger = errors.index[at : at + 2]
    return float(smaller * (larger / smaller) ** (lead[at] / (lead[at] - lead[at + 1])))


def _in_turn(leads: pd.Series) -> list[str]:
    return [name for name, _ in groupby(filter(None, leads))]


def describe_lead(curve: pd.DataFrame, one: str = BAYES, other: str = LOGISTIC) -> str:
    """Who has the lower error at which sizes, in a sentence. A lead inside the bands is none."""
    leads = _leads(curve, one, other)
    match _in_turn(leads):
        case []:
            return f"Neither clearly leads at any size, up to {counted(leads.index[-1], 'row')}"
        case [name]:
            return f"{capitalised(name)} leads {_sizes_led(leads == name)}"
        case [early, late]:
            about = counted(float(f"{crossover(curve, early, late):.2g}"), "row")
            return f"{capitalised(early)} leads with few rows; {late} overtakes it at about {about}"
        case turns:
            return f"The lead changes hands more than once, and {turns[-1]} has it last"


def _sizes_led(is_ahead: pd.Series) -> str:
    """For a model that is never clearly behind."""
    sizes = is_ahead.index[is_ahead]
    first, last = sizes[0], sizes[-1]
    if is_ahead.all():
        return f"at every size, up to {counted(last, 'row')}"
    if is_ahead.loc[first:].all() and len(sizes) > 1:
        where = f"from {counted(first, 'row')} on"
    elif is_ahead.loc[first:last].all() and len(sizes) > 1:
        where = f"from {first:,} to {counted(last, 'row')}"
    else:
        where = f"at {len(sizes)} of the {len(is_ahead)} sizes"
    return f"{where}, and is never clearly behind"


def _checked_sizes(sizes: Iterable[int] | None, classes: int, rows: int, share: float) -> list[int]:
    if rows <= classes:
        raise InputError("A learning curve needs more rows than classes, to have some to test on.")
    if sizes is None:
        largest = max(min(int(rows * share), rows - 1), classes)
        sizes = np.geomspace(min(2 * classes, max(largest // 2, classes)), largest, _SIZES)
        sizes = np.round(sizes).astype(int).tolist()
    wanted = list(sizes) if isinstance(sizes, Iterable) else []
    if not wanted or not all(isinstance(n, Integral) and classes <= n < rows for n in wanted):
        raise InputError(
            f"sizes must list whole numbers from {classes}, so that a draw holds every class, to "
            f"{rows - 1:,}, so that a row is left to test on."
        )
    return sorted({int(size) for size in wanted})
