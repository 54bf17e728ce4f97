"""Priors that differ from the table's own shares of the classes."""

from collections.abc import Sequence

import numpy as np

from nbviz.analysis.heldout import metrics
from nbviz.analysis.heldout.validation import Validation


def with_share(priors: Sequence[float], at: int, share: float) -> list[float]:
    """Priors in which one class has this share, and the others keep their proportions."""
    others = np.delete(priors, at)
    others = others if others.any() else np.ones(len(others))
    scaled = others * (1 - share) / others.sum()
    return [float(prior) for prior in np.insert(scaled, at, share)]


def reweighted(held_out: Validation, priors: tuple[float, ...]) -> dict[str, float]:
    """The scores to expect where the classes come in these shares, and not in the table's."""
    labels = held_out.folds.labels
    return metrics.measure(held_out.verdict, labels, metrics.worth_of_a_row(labels, priors)[labels])
