"""What the held-out rows say about one setting at a time: λ, variance, priors and temperature."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar

from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.validation import Validation, log_losses
from nbviz.likelihoods.gaussian import Gaussian
from nbviz.model.posterior import conclude
from nbviz.model.settings import Settings
from nbviz.model.terms import Term, terms_of

LARGE_SMOOTHING = 5.0
FLOORS = (1e-9, 1e-6, 1e-4, 0.001, 0.01, 0.03, 0.1, 0.3, 1.0)
COLDEST, HOTTEST = 0.2, 100.0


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


def bell_curves(kinds: Mapping[str, str]) -> list[Term]:
    """The terms that the variance settings act on."""
    return [term for term in terms_of(kinds) if issubclass(term.likelihood, Gaussian)]


def floor_curve(folds: Folds, kinds: Mapping[str, str], settings: Settings) -> pd.DataFrame:
    """Like `smoothing_curve`, for the `variance_floor`."""
    moving, labels, rows = bell_curves(kinds), folds.training.labels, []
    fixed = folds.log_likelihood([t for t in terms_of(kinds) if t not in set(moving)], settings)
    prior = folds.log_prior(settings)
    for floor in sorted({*FLOORS, settings.variance_floor}):
        total = fixed + folds.log_likelihood(moving, replace(settings, variance_floor=floor))
        verdict = conclude(prior, total, settings.temperature, settings.costs)
        by_row = (verdict.decision == labels, log_losses(verdict.log_posterior, labels))
        errors = map(folds.standard_error, by_row)
        rows.append([floor, *(each.mean() for each in by_row), *errors])
    columns = ["variance_floor", "accuracy", "log_loss", "accuracy_se", "log_loss_se"]
    return pd.DataFrame(rows, columns=columns)


def with_share(priors: Sequence[float], at: int, share: float) -> list[float]:
    """Priors in which one class has this share, and the others keep their proportions."""
    others = np.delete(priors, at)
    others = others if others.any() else np.ones(len(others))
    return [float(each) for each in np.insert(others * (1 - share) / others.sum(), at, share)]


def reweighted(held_out: Validation, priors: tuple[float, ...]) -> dict[str, float]:
    """The scores to expect where the classes come in these shares, and not in the table's."""
    labels = held_out.folds.training.labels
    weights = np.array(priors) / np.maximum(np.bincount(labels, minlength=len(priors)), 1)
    return metrics.measure(held_out.verdict, labels, weights[labels])


def fit_temperature(folds: Folds, kinds: Mapping[str, str], settings: Settings) -> float:
    """The temperature of least held-out log loss, to three digits."""
    prior, labels = folds.log_prior(settings), folds.training.labels
    likelihood = folds.log_likelihood(terms_of(kinds), settings)

    def loss(log_temperature: float) -> float:
        verdict = conclude(prior, likelihood, float(np.exp(log_temperature)))
        return float(log_losses(verdict.log_posterior, labels).mean())

    # Clipping gives the loss more than one dip, so a grid finds the deepest first.
    grid = np.linspace(np.log(COLDEST), np.log(HOTTEST), 16)
    at = int(np.argmin([loss(point) for point in grid]))
    bounds = (grid[max(at - 1, 0)], grid[min(at + 1, len(grid) - 1)])
    found = minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 1e-4})
    return float(f"{np.exp(found.x):.3g}") if found.fun < loss(0.0) - 1e-9 else 1.0
