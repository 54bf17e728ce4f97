"""Each feature's held-out worth: how much better the model is with it than without it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from scipy.special import log_softmax

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import log_losses
from nbviz.arrays import Floats, Ints
from nbviz.model.scorer import Model
from nbviz.model.settings import Settings
from nbviz.model.terms import Term, terms_of
from nbviz.table.kinds import IGNORE

_WEIGHED_ROWS = 20_000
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
    """For the terms in use, and for `spare`: columns that are off, with their kinds if on.

    A term is worth nothing in a fold whose search did without it. A column's worth includes that
    of its codes.
    """
    on = [term for term in settings.terms if not term.is_code]
    off = terms_of(spare, settings.codes)

    def in_fold(at: int, model: Model) -> list[Floats]:
        rows, labels = folds.test_rows(at), folds.labels[folds.places[at]]

        def scores(log_likelihood: Floats) -> Floats:
            verdict = model.conclude(log_likelihood)
            losses = log_losses(verdict.log_posterior, labels)
            return np.array([np.mean(verdict.decision == labels), -losses.mean()])

        def parts(term: Term) -> Floats:
            return _split(model.log_likelihood(rows, [term]))

        def with_term(term: Term) -> Floats:
            back = settings.with_kinds(dict.fromkeys(term.columns, term.kind))
            if term.likelihood.pooled:  # Its columns may join a group that is on.
                return folds.model(at, back).log_likelihood(rows)
            kind = folds.settings_of(at, back).kinds[term.name]
            if kind == IGNORE:  # It names the units that are held out.
                return _joined(whole)
            terms = back.term(kind, term.name).with_its_codes
            return _joined(whole) + folds.model(at, back, terms).log_likelihood(rows)

        whole = reduce(np.add, map(parts, model.terms))
        now, twins = scores(_joined(whole)), {term.identity: term for term in model.terms}
        gains = [
            now - scores(_joined(whole - sum(map(parts, twin.with_its_codes)))) if twin else 0 * now
            for twin in (twins.get(term.identity) for term in on)
        ]
        return gains + [scores(with_term(term)) - now for term in off]

    by_fold = np.array(folds.each(in_fold, settings))
    means = np.average(by_fold, axis=0, weights=[len(rows) for rows in folds.tests])
    errors = by_fold[:, :, 1].std(axis=0, ddof=1) / np.sqrt(len(folds))
    return [
        Worth(term, at < len(on), float(means[at, 0]), float(means[at, 1]), float(errors[at]))
        for at, term in enumerate([*on, *off])
    ]


def added_bits(folds: Folds, settings: Settings, terms: Sequence[Term]) -> list[float]:
    """How much less the held-out log loss is with each term than without it, in bits a row.

    Each loss is at its own best temperature. Otherwise a model that is too sure would gain by
    losing any feature, and most by losing its best. No temperature undoes a veto, so λ is not 0.
    """
    step = -(-len(folds.labels) // _WEIGHED_ROWS)

    def in_fold(at: int, model: Model) -> tuple[Floats, Floats, Ints]:
        rows, twins = folds.test_rows(at), {term.identity: term for term in model.terms}
        parts = {term: model.log_likelihood(rows, [term])[:, ::step] for term in model.terms}
        parts = {term: np.maximum(scores, _SWAMPING) for term, scores in parts.items()}
        whole = reduce(np.add, parts.values())
        without = [
            whole - sum(parts[own] for own in twin.with_its_codes if own in parts)
            if twin
            else whole
            for twin in (twins.get(term.identity) for term in terms)
        ]
        counts = folds.class_counts[at] + 1.0
        prior = np.broadcast_to(np.log(counts / counts.sum())[:, None], whole.shape)
        return np.array([whole, *without]), prior, folds.labels[folds.places[at]][::step]

    by_fold = folds.each(in_fold, settings.but(smoothing=settings.smoothing or 1.0))
    scores, prior, labels = (np.concatenate(part, axis=-1) for part in zip(*by_fold, strict=True))
    with_all, *withouts = (_least_loss(prior, own, labels) for own in scores)
    return [(loss - with_all) / float(np.log(2)) for loss in withouts]


def _least_loss(prior: Floats, scores: Floats, labels: Ints) -> float:
    from scipy.optimize import minimize_scalar  # It is slow to load.

    def loss(coolness: float) -> float:
        return float(log_losses(log_softmax(prior + coolness * scores, axis=0), labels).mean())

    return float(minimize_scalar(loss, bounds=(0, 4), options={"xatol": 1e-3}).fun)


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
