"""Auto-tune: search for kinds, weights and pairs, and score that search fairly."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.sampling import (
    Progress,
    affordable_rows,
    sample,
    sample_rows,
    unwatched,
)
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.search import MOST_PAIRS, search
from nbviz.analysis.tune.summary import Change, changes, sentences
from nbviz.arrays import Ints
from nbviz.errors import InputError, Note, warn
from nbviz.model.estimator import NaiveBayes
from nbviz.model.fitting import fit, prepare
from nbviz.model.kinds import named_kinds
from nbviz.model.settings import Arguments, Settings
from nbviz.model.tuned import Tuned
from nbviz.table.names import Vocabulary

INNER_FOLDS, OUTER_FOLDS = 5, 10
SEARCHED = (
    "kinds",
    "smoothing",
    "variance_floor",
    "bins",
    "temperature",
    "weights",
    "pairs",
    "cap",
)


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
) -> Tuning:
    """Search for each number's kind, each feature's weight, and up to `most_pairs` pairs.

    The result has the fitted `model`, its `changes` and a `summary` of them, and the `nested`
    scores: the whole search is repeated inside each of 10 folds. Weights, pairs, the cap, λ and
    the variance floor are set anew, and the temperature to 1. The priors and the costs stay, and
    columns that are off stay off. A large table is searched on a sample, with a note. `groups` and
    `time` are as in `cross_validate`, and hold for the inner folds too.
    """
    if not isinstance(most_pairs, Integral) or most_pairs < 0:
        raise InputError(f"most_pairs must be a whole number, 0 or more, not {most_pairs!r}.")
    training, settings, notes = prepare(model, X, y, groups, time)
    tuning = tune(model, split(training, OUTER_FOLDS, seed), settings, nested, most_pairs)
    warn((*notes, *tuning.notes))
    return tuning


def tune(
    given: Arguments,
    whole: Folds,
    settings: Settings,
    nested: bool = True,
    most_pairs: int = MOST_PAIRS,
    progress: Progress = unwatched,
) -> Tuning:
    """`auto_tune` without warnings."""
    folds, notes = sample(whole, affordable_rows(whole.training, settings))
    rows, scores = np.arange(len(folds.training)), list[Validation]()
    if nested:
        verdicts = []
        for at in range(len(folds)):
            progress(at / (len(folds) + 1))
            own = tuned_on(folds, folds.train(at), settings, most_pairs)
            verdicts.append(folds.model(at, own).verdict(folds.test_rows(at)))
        scores = [
            Validation(folds, folds.joined(verdicts), notes),
            validate(folds, settings, notes),
        ]
    if len(rows) < FEW_ROWS:
        notes += (Note(None, f"Under {FEW_ROWS} rows any gain could be luck, so none is sought."),)
        model, arguments, summary = fit(given, whole.training), given, tuple[str, ...]()
    else:
        found = search(
            inner := folds.resplit(rows, INNER_FOLDS), settings, whole.training, most_pairs
        )
        arguments, summary = (
            _following(found.settings, given, settings),
            sentences(settings, found, inner.labels),
        )
        model = fit(arguments, whole.training)
        kept = (own.score(settings.costs) for own in scores)
        model = replace(model, tuned=Tuned.of(model.settings, summary, *kept))
    tuned, made = NaiveBayes.holding(model, arguments), changes(settings, model.settings)
    honest, untuned = scores or (None, None)
    return Tuning(tuned, made, summary, honest, untuned, notes)


def tuned_on(
    folds: Folds, rows: Ints, settings: Settings, most_pairs: int = MOST_PAIRS
) -> Settings:
    """What the search chooses when it sees only these rows, or a sample of them."""
    if len(folds.training) < FEW_ROWS:
        return settings
    some = sample_rows(folds.training.labels[rows], affordable_rows(folds.training, settings))
    return search(
        folds.resplit(rows[some], INNER_FOLDS), settings, folds.training, most_pairs
    ).settings


def _following(chosen: Settings, given: Arguments, before: Settings) -> Arguments:
    """The arguments that give the chosen settings, and are otherwise as given."""
    moved = {name: kind for name, kind in chosen.kinds.items() if kind != before.kinds[name]}
    kinds = named_kinds(Vocabulary(before.kinds), given.kinds) | moved
    own = replace(chosen, priors=None, costs=None, threshold=None).arguments(()) | {
        "kinds": kinds or None
    }
    return given.but(**{name: own[name] for name in SEARCHED})
