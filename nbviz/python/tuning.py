"""Auto-tune: search for kinds, weights and pairs, and score that search fairly."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.summary import Change, changes
from nbviz.analysis.tune.tuning import notes_on, tune
from nbviz.errors import InputError, Note, warn
from nbviz.model.estimators import Estimator, prepare
from nbviz.model.fitting import fit
from nbviz.model.keywords import columns_listed
from nbviz.model.search import MOST_PAIRS, Goal
from nbviz.model.spec import RULE
from nbviz.python.estimator import NaiveBayes

OUTER_FOLDS = 10
_KEPT = (*RULE, "pool", "dates")  # Keywords that stay as they were typed.


@dataclass(frozen=True)
class Tuning:
    """`nested` scores each row by a model that was tuned and fitted without it. `untuned` scores
    the starting model on the same folds. Both are None if nesting was not asked for.
    """

    model: NaiveBayes
    changes: tuple[Change, ...]
    summary: tuple[str, ...]  # What it did, in plain sentences.
    nested: Validation | None
    untuned: Validation | None
    notes: tuple[Note, ...] = ()


def auto_tune(
    model: Estimator,
    X: Any,
    y: Any,
    seed: int = 0,
    nested: bool = True,
    most_pairs: int = MOST_PAIRS,
    *,
    groups: Any = None,
    time: Any = None,
    keep: Iterable[Any] = (),
    scorecard: bool = False,
) -> Tuning:
    """Search for each number's kind, each feature's weight, gaps, and up to `most_pairs` pairs.

    The result has the fitted `model`, its `changes` and a `summary` of them, and the `nested`
    scores: the whole search is repeated inside each of 10 folds. Weights, pairs, the cap, λ and
    the variance floor are set anew, and the temperature to 1. The priors, costs, pools, directions
    and dates stay, columns that are off stay off, and those in `keep` keep their kind and bins.
    For a `scorecard`, every number becomes a few round steps, and there are no pairs. A large table
    is searched on a sample, with a note. `groups` and `time` are as in `cross_validate`, and hold
    for the inner folds too.
    """
    if not isinstance(most_pairs, Integral) or most_pairs < 0:
        raise InputError(f"most_pairs must be a whole number, 0 or more, not {most_pairs!r}.")
    training, settings, notes = prepare(model, X, y, groups, time)
    columns = training.features.names
    goal = Goal(int(most_pairs), bool(scorecard), tuple(columns_listed(keep, columns, "keep")))
    earlier = model.search_for(columns, training.names)
    start = settings.with_spec(earlier.untuned(settings.spec, goal.keep)) if earlier else settings
    folds, spec = split(training, OUTER_FOLDS, seed), model.spec_for(columns, training.names)
    search, remarks = tune(folds, start, goal, nested), notes_on(training, start)
    if search:
        named, kinds = spec.kinds, search.result.kinds
        guessed = [
            name for name in kinds if name not in named and kinds[name] == settings.kinds[name]
        ]
        spec = search.result.with_kinds(dict.fromkeys(guessed)).taking(RULE, spec)
    fitted = replace(fit(spec, replace(training, found=None)), tuned=search)
    warn((*notes, *remarks))
    return Tuning(
        model=NaiveBayes.holding(fitted, **{name: getattr(model, name) for name in _KEPT}),
        changes=changes(settings, fitted.settings),
        summary=search.summary if search else (),
        nested=validate(folds.following(search), fitted.settings, remarks) if nested else None,
        untuned=validate(folds, start) if nested else None,
        notes=remarks,
    )
