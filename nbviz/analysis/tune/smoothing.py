"""Held-out scores along λ and along the variance floor, and the λ to advise."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import log_losses
from nbviz.analysis.tune.nesting import folds_for
from nbviz.arrays import Ints
from nbviz.errors import InputError, warn
from nbviz.model.amounts import amount
from nbviz.model.estimators import Estimator
from nbviz.model.posterior import Verdict
from nbviz.model.scorer import Model
from nbviz.model.settings import Settings

LARGE_SMOOTHING = 5.0
USUAL_SMOOTHINGS = (0.1, 10.0)  # The range over which a curve is judged to be flat.
_FLAT_LOSS, _FLAT_ACCURACY = 0.01, 0.005  # A share of the log loss, and of the rows.
_MOST_EFFORT = 10  # Each λ is a step of its own, so in small folds threads would only wait.
FLOORS = (1e-9, 1e-6, 1e-4, 0.001, 0.01, 0.03, 0.1, 0.3, 1.0)


@dataclass(frozen=True)
class Advice:
    smoothing: float  # The λ nearest 1 within one standard error of the least log loss.
    best: float  # The λ of least log loss.
    softens: bool  # The best λ is large, and lowers the log loss without raising the accuracy.


def advise_smoothing(curve: pd.DataFrame) -> Advice:
    """From the result of `smoothing_curve`. Nearness to 1 is on a log scale."""
    with np.errstate(divide="ignore"):
        ordered = curve.iloc[
            np.argsort(np.abs(np.log(curve["smoothing"].to_numpy())), kind="stable")
        ]
    usual, best = ordered.iloc[0], ordered.iloc[ordered["log_loss"].round(12).argmin()]
    good = ordered[ordered["log_loss"] <= best["log_loss"] + best["log_loss_se"]]
    no_sharper = best["accuracy"] <= usual["accuracy"] + usual["accuracy_se"]
    softens = best["smoothing"] >= LARGE_SMOOTHING and no_sharper
    return Advice(float(good["smoothing"].iloc[0]), float(best["smoothing"]), bool(softens))


def is_flat(curve: pd.DataFrame) -> bool:
    """Whether the scores hardly move over the usual values of λ, and no other is advised."""
    usual = curve[curve["smoothing"].between(*USUAL_SMOOTHINGS)]
    return bool(
        np.ptp(usual["log_loss"]) <= _FLAT_LOSS * usual["log_loss"].min()
        and np.ptp(usual["accuracy"]) <= _FLAT_ACCURACY
        and advise_smoothing(curve).smoothing == 1
    )


def smoothing_curve(
    model: Estimator,
    X: Any,
    y: Any,
    values: Iterable[float],
    folds: Any = 10,
    seed: int = 0,
    *,
    groups: Any = None,
    time: Any = None,
) -> pd.DataFrame:
    """Held-out `accuracy` and `log_loss` at each `smoothing`, all on the same folds.

    `accuracy_se` and `log_loss_se` are standard errors across the folds.
    """
    split, settings, notes = folds_for(model, X, y, folds, seed, groups, time)
    warn(notes)
    return sweep(split, settings, values)


def sweep(folds: Folds, settings: Settings, values: Iterable[float]) -> pd.DataFrame:
    """`smoothing_curve` on folds that are counted already."""
    smoothings = [amount(value, "Each smoothing λ") for value in values]
    if not smoothings:
        raise InputError("Give at least one value of the smoothing λ.")

    def scores(at: int, model: Model) -> list[list[float]]:
        tried = smoothings
        if search := folds.search:  # The search's λ is no edit, so there a fold keeps its own.
            whole, of_fold = search.result.smoothing, search.by_fold[at].smoothing
            tried = [of_fold if value == whole and of_fold else value for value in smoothings]
        verdicts = model.along_smoothing(folds.test_rows(at), tried)
        return _scores(verdicts, folds.labels[folds.places[at]])

    by_fold = folds.each(scores, settings, effort=min(len(smoothings), _MOST_EFFORT))
    return _curve("smoothing", smoothings, folds, by_fold)


def floor_curve(folds: Folds, settings: Settings) -> pd.DataFrame:
    """Like `smoothing_curve`, for the `variance_floor`."""
    floors = sorted({*FLOORS, settings.spec.variance_floor})

    def scores(at: int, model: Model) -> list[list[float]]:
        rows, moving = folds.test_rows(at), model.settings.using("variance")
        fixed = model.log_likelihood(
            rows, [term for term in model.terms if "variance" not in term.likelihood.uses]
        )
        floored = (model.settings.but(variance_floor=floor) for floor in floors)
        bells = (Model.of(model.statistics, variant, moving) for variant in floored)
        verdicts = (model.conclude(fixed + bell.log_likelihood(rows)) for bell in bells)
        return _scores(verdicts, folds.labels[folds.places[at]])

    return _curve("variance_floor", floors, folds, folds.each(scores, settings))


def _scores(verdicts: Iterable[Verdict], labels: Ints) -> list[list[float]]:
    return [
        [
            np.count_nonzero(verdict.decision == labels) / len(labels),
            log_losses(verdict.log_posterior, labels).mean(),
        ]
        for verdict in verdicts
    ]


def _curve(setting: str, values: list[float], folds: Folds, by_fold: Any) -> pd.DataFrame:
    means = np.average(by_fold, axis=0, weights=[len(rows) for rows in folds.tests])
    errors = np.std(by_fold, axis=0, ddof=1) / np.sqrt(len(folds))
    columns = [setting, "accuracy", "log_loss", "accuracy_se", "log_loss_se"]
    return pd.DataFrame(np.column_stack([values, means, errors]), columns=columns)
