"""Is the model right less often in some rows than in the rest? One-sided tests, uncorrected."""

import numpy as np
from scipy.special import stdtr
from scipy.stats import hypergeom

from nbviz.arrays import Floats, Ints, Mask


def shortfall(right: Mask, rows: Ints, groups: Ints | None) -> tuple[float, float]:
    """The share that is right outside `rows`, and Fisher's p-value for a lower one inside.

    With groups, a cluster-robust t test must agree.
    """
    inside = right[rows]
    hits, total, others = int(inside.sum()), int(right.sum()), len(right) - len(rows)
    rest = (total - hits) / others if others else np.nan
    if not hits < rest * len(rows):
        return rest, 1.0
    p = float(hypergeom.cdf(hits, len(right), total, len(rows)))
    if groups is not None:
        pulls = (right - rest) / others
        pulls[rows] = (inside.mean() - inside) / len(rows)
        p = max(p, by_groups(rest - inside.mean(), pulls, groups, groups[rows]))
    return rest, p


def by_groups(gap: float, pulls: Floats, groups: Ints, inside: Ints) -> float:
    """The p-value of a gap, from each row's pull on it summed within the groups.

    `inside` has the groups of the slice's own rows.
    """
    if (units := len(np.unique(inside))) < 2:
        return 1.0
    variance = np.square(np.bincount(groups, pulls)).sum() * units / (units - 1)
    return float(stdtr(units - 1, -gap / np.sqrt(max(variance, 1e-24))))
