"""Each feature's held-out worth: how much better the model is with it than without it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.validation import Validation
from nbviz.arrays import Floats
from nbviz.model.settings import Settings
from nbviz.model.terms import Term, terms_of

_SWAMPING = -1e9  # A score below this cannot be taken out of a sum again without losing the rest.


@dataclass(frozen=True)
class Worth:
    """Positive means that the term helps."""

    term: Term
    on: bool
    accuracy: float
    log_loss: float
    log_loss_se: float  # Across the folds.


def worths(folds: Folds, settings: Settings, spare: Mapping[str, str]) -> list[Worth]:
    """For the terms in use, and for `spare`: columns that are off, with their kinds if on."""
    terms = settings.terms

    def by_row(log_likelihood: Floats) -> Floats:
        held_out = Validation(folds, folds.verdict(settings, log_likelihood))
        return np.array([held_out.right, -held_out.losses])

    def worth(term: Term, on: bool, gains: Floats) -> Worth:
        error = folds.standard_error(gains[1])
        return Worth(term, on, float(gains[0].mean()), float(gains[1].mean()), error)

    def parts(term: Term) -> Floats:
        return _split(folds.log_likelihood(settings, [term]))

    whole = sum(map(parts, terms[1:]), parts(terms[0]))
    total = _joined(whole)
    now = by_row(total)
    found = [worth(term, True, now - by_row(_joined(whole - parts(term)))) for term in terms]
    for term in terms_of(spare):
        back = settings.with_kinds(dict.fromkeys(term.columns, term.kind))
        if term.likelihood.pooled:  # Its columns may join a group that is on.
            more = folds.log_likelihood(back)
        else:
            more = total + folds.log_likelihood(back, [term])
        found.append(worth(term, False, by_row(more) - now))
    return found


def _split(scores: Floats) -> Floats:
    """(4, K, n): parts that can be added and taken away again, unlike −∞ and vast scores."""
    usual, ruled_out = scores > _SWAMPING, scores == -np.inf
    vast = ~usual & ~ruled_out
    bounded = np.maximum(scores, -1e300)
    return np.array([bounded * usual, bounded * vast, vast, ruled_out])


def _joined(parts: Floats) -> Floats:
    usual, vast, vast_count, ruled_out = parts
    total = usual + np.where(vast_count > 0, np.minimum(vast, _SWAMPING), 0)
    return np.where(ruled_out > 0, -np.inf, total)
