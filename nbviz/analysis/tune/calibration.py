"""The temperature that makes the probabilities mean what they say."""

import numpy as np
from scipy.optimize import minimize_scalar

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.validation import Validation
from nbviz.model.posterior import conclude
from nbviz.model.settings import Settings

COLDEST, HOTTEST = 0.2, 100.0


def fit_temperature(folds: Folds, settings: Settings) -> float:
    """The temperature of least held-out log loss, to three digits.

    Stated priors are taken as true, so the rows are reweighted to those shares.
    """
    prior, total = folds.log_prior(settings), folds.log_likelihood(settings)

    def loss(log_temperature: float) -> float:
        tried = settings.but(temperature=float(np.exp(log_temperature)), costs=None)
        held_out = Validation(folds, conclude(prior, total, tried), priors=settings.priors)
        return float(np.average(held_out.losses, weights=held_out.row_worths))

    # Clipping gives the loss more than one dip, so a grid finds the deepest first.
    grid = np.linspace(np.log(COLDEST), np.log(HOTTEST), 16)
    at = int(np.argmin([loss(point) for point in grid]))
    bounds = (grid[max(at - 1, 0)], grid[min(at + 1, len(grid) - 1)])
    optimum = minimize_scalar(loss, bounds=bounds, method="bounded", options={"xatol": 1e-4})
    return float(f"{np.exp(optimum.x):.3g}") if optimum.fun < loss(0.0) - 1e-9 else 1.0
