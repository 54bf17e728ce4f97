"""A number as a scorecard takes it: a few round steps that rise, fall or are free."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from nbviz.arrays import Floats, Ints
from nbviz.likelihoods.edges import entropy_left, equal_frequency_cuts, round_edges
from nbviz.likelihoods.monotone import first_bins

Edges = tuple[float, ...]
Direction = int | None  # The position of the class whose share never falls. None is free.

MOST_STEPS = 10
FREEDOM = 3.0  # The summed log loss that a number must gain to go without a direction.
_COARSE = 5
_TAILS = (0.02, 0.05, 0.95, 0.98)
FEWEST_ROWS = 20  # In a step, or missing. Points that rest on fewer could not be defended.
_DISTINCT = 0.5  # The log likelihood by which two steps must differ, to stay apart.


def choose_steps(
    numbers: Floats,
    directions: Sequence[Direction],
    loss: Callable[[Edges, Direction], float],
) -> tuple[Edges, Direction]:
    """The direction is tried on ten steps, and then fewer steps and finer tails are.

    `loss` is the number's summed log loss on its own, out of fold.
    """
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    usual = round_edges(values, counts, equal_frequency_cuts(counts.astype(float), MOST_STEPS))
    direction, least = choose_direction(directions, lambda way: loss(usual, way))
    coarse = round_edges(values, counts, equal_frequency_cuts(counts.astype(float), _COARSE))
    tailed = tuple(sorted({*usual, *round_edges(values, counts, _tail_cuts(counts), 0.005)}))
    losses = {usual: least}
    losses |= {edges: loss(edges, direction) for edges in (coarse, tailed) if edges != usual}
    return min(losses, key=losses.__getitem__), direction


def choose_direction(
    directions: Sequence[Direction], loss: Callable[[Direction], float]
) -> tuple[Direction, float]:
    """The best of these, and its loss."""
    losses = {direction: loss(direction) for direction in directions}
    best = min(losses, key=lambda way: losses[way] + (FREEDOM if way is None else 0))
    return best, losses[best]


def _tail_cuts(counts: Ints) -> list[int]:
    below, rows = np.cumsum(counts), counts.sum()
    cuts = {int(np.searchsorted(below, share * rows)) + 1 for share in _TAILS}
    return sorted(cut for cut in cuts if FEWEST_ROWS <= below[cut - 1] <= rows - FEWEST_ROWS)


def fewest_steps(
    numbers: Floats, labels: Ints, classes: int, edges: Edges, direction: Direction
) -> Edges:
    """The edges that are left once neighbours that these rows cannot tell apart are merged.

    A step with too few rows joins the neighbour that is most like it.
    """
    known = ~np.isnan(numbers)
    counts = np.zeros((classes, len(edges) + 1))
    np.add.at(counts, (labels[known], np.searchsorted(edges, numbers[known], "right")), 1)
    starts = list(range(counts.shape[1]))
    if direction is not None:
        starts = first_bins(counts, np.ones(classes), direction).tolist()
    while len(starts) > 2:
        steps = np.add.reduceat(counts, starts, axis=1)
        apart = [*map(sum, pairwise(entropy_left(steps)))]
        lost = entropy_left(steps[:, :-1] + steps[:, 1:]) - apart
        thin = steps.sum(axis=0) < min(FEWEST_ROWS, counts.sum() / MOST_STEPS)
        if thin.any():
            lost = np.where(thin[:-1] | thin[1:], lost, np.inf)
        elif lost.min() >= _DISTINCT and len(starts) <= MOST_STEPS:
            break
        del starts[int(lost.argmin()) + 1]
    return tuple(edges[start - 1] for start in starts[1:]) or edges[:1]
