"""Auto-tune: search for kinds, weights and pairs, and score that search fairly."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

from nbviz.analysis.heldout.folds import split
from nbviz.analysis.heldout.validation import Validation
from nbviz.analysis.tune.nesting import record_of
from nbviz.analysis.tune.summary import Change, changes
from nbviz.analysis.tune.tuning import arguments_for, tune
from nbviz.errors import InputError, Note, warn
from nbviz.model.fitting import fit, prepare
from nbviz.model.kinds import by_column
from nbviz.model.settings import Arguments
from nbviz.model.tuned import MOST_PAIRS, Goal
from nbviz.python.estimator import NaiveBayes

OUTER_FOLDS = 10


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
    model: Arguments,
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
    if not isinstance(keep, Iterable):
        raise InputError('keep must list columns, such as ["age"].')
    named = dict.fromkeys([keep] if isinstance(keep, str) else keep)
    kept = tuple(by_column(training.features.names, named, "kind"))
    goal = Goal(int(most_pairs), bool(scorecard), kept)
    earlier = record_of(model)
    start = settings
    if earlier and earlier.search:
        start = earlier.search.untuned(settings, kept).within(settings)
    outcome = tune(split(training, OUTER_FOLDS, seed), start, goal, nested)
    tuned = outcome.tuned
    arguments = model
    if tuned and tuned.search:
        arguments = arguments_for(tuned.search.result, model, settings)
    fitted = replace(fit(arguments, training), tuned=tuned)
    warn((*notes, *outcome.notes))
    return Tuning(
        model=NaiveBayes.holding(fitted, arguments),
        changes=changes(settings, fitted.settings),
        summary=tuned.summary if tuned else (),
        nested=outcome.nested,
        untuned=outcome.untuned,
        notes=outcome.notes,
    )
