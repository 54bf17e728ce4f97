"""Error against training size: generative against discriminative, as in Ng and Jordan (2001)."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.compare.design import Encoding
from nbviz.analysis.compare.rivals import (
    BAYES,
    LOGISTIC,
    Logistic,
    Strength,
    checked_strength,
    quietly,
)
from nbviz.analysis.heldout.folds import hold_out, split
from nbviz.analysis.heldout.metrics import margin
from nbviz.analysis.heldout.sampling import Progress, unwatched
from nbviz.analysis.tune.nesting import record_of
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note, warn
from nbviz.model.fitting import prepare
from nbviz.model.settings import Arguments, Settings
from nbviz.model.training import Training
from nbviz.wording import counted

_SIZES = 9
AS_THEY_STAND = "Naive Bayes keeps what auto-tune chose on all rows, which flatters it."
_LARGEST_SHARE = 0.7  # Of the rows, by default, so that enough are left to test on.


def learning_curve(
    model: Arguments,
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
    `time`, a third of the rows is the test: other groups, or the latest rows. A tuned model's
    settings are taken as they stand.
    """
    training, settings, notes = prepare(model, X, y, groups, time)
    if record_of(model):
        notes += (Note(None, AS_THEY_STAND),)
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
    design = Encoding(training.features, settings.kinds).design(training.features)
    random = np.random.default_rng(seed)
    lines = []
    failed = 0
    for at, size in enumerate(draw_sizes):
        errors: dict[str, list[float]] = {name: [] for name in (BAYES, LOGISTIC, *bayes)}
        for repeat in range(repeats):
            progress((at + repeat / repeats) / len(draw_sizes))
            if sides:
                pool, rest = sides[repeat]
                drawn = pool[draw(labels[pool], size, random)[0]]
            else:
                drawn, rest = draw(labels, size, random)
            regression = Logistic(design[drawn], training.take(drawn), c)
            failed += not regression.converged
            fold = hold_out(training, drawn, rest)
            verdicts = {name: fold.verdict(variant) for name, variant in bayes.items()}
            verdicts[LOGISTIC] = regression.verdict(design[rest], settings)
            for name, verdict in verdicts.items():
                errors[name].append(float(np.mean(verdict.decision != labels[rest])))
        for name, by_draw in errors.items():
            mean, half = float(np.mean(by_draw)), margin(np.array(by_draw))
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
    free = replace(settings, monotone={})  # A direction would keep its column binned.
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


def crossover(curve: pd.DataFrame, early: str = BAYES, late: str = LOGISTIC) -> float | None:
    """The size from which `late` stays ahead, if `early` led before; interpolated in logs."""
    errors = curve.pivot_table(index="size", columns="model", values="error")
    if early not in errors or late not in errors:
        return None
    lead = (errors[late] - errors[early]).to_numpy()
    if lead[-1] >= 0 or not (lead > 0).any():
        return None
    at = int(np.flatnonzero(lead >= 0)[-1])
    smaller, larger = errors.index[at : at + 2]
    return float(smaller * (larger / smaller) ** (lead[at] / (lead[at] - lead[at + 1])))


def describe_lead(curve: pd.DataFrame, early: str = BAYES, late: str = LOGISTIC) -> str:
    """Who has the lower mean error at which sizes, in a sentence."""
    errors = curve.pivot_table(index="size", columns="model", values="error")
    lead, largest = errors[late] - errors[early], counted(errors.index[-1], "row")
    if (size := crossover(curve, early, late)) is not None:
        about = counted(float(f"{size:.2g}"), "row")
        bands = curve.pivot_table(index="size", columns="model", values=["low", "high"])
        if (bands["high", early] < bands["low", late]).any():
            sentence = f"{early} leads with few rows; {late} overtakes it at about {about}"
        else:
            sentence = f"{early} never clearly leads, and is behind from about {about}"
    elif not lead.any():
        sentence = f"{early} and {late} are level at every size, up to {largest}"
    elif (lead >= 0).all() or (lead <= 0).all():
        sentence = f"{early if lead.sum() > 0 else late} is never behind, up to {largest}"
    else:
        sentence = f"the lead changes hands, and {late} is not ahead at {largest}"
    return sentence[0].upper() + sentence[1:]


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
