"""A count of zero that a row has, or would have with one other value."""

import numpy as np

from nbviz.likelihoods.base import Factor
from nbviz.model.explanation import Explanation


def veto_in(why: Explanation) -> Factor | None:
    """Of the factors that rule some classes out, the one that speaks most for the others."""
    vetoes = [factor for factor in why.factors if factor.log.min() == -np.inf < factor.log.max()]
    return max(vetoes, key=lambda factor: factor.log.max(), default=None)


def change_to_a_zero(why: Explanation) -> dict[str, str]:
    """The commonest category that some class never had, by its column. Empty if there is none."""
    found: list[tuple[bool, float, str, str]] = []
    for term, part in why.model.terms.items():
        likelihood = part.likelihood
        is_plain = not (likelihood.numeric or likelihood.bag or term.is_pair or term.is_gap)
        if is_plain and likelihood.table and term.name in why.cells:
            counts, values = likelihood.table.counts, likelihood.table.values
            found += [
                (not counts[why.decision, at], counts[:, at].sum(), term.name, values[at])
                for at in np.flatnonzero(counts.any(axis=0) & ~counts.all(axis=0))
            ]
    return dict([max(found)[2:]]) if found else {}
