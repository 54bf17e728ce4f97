"""Auto-tune: choose λ, each numeric column's kind and the features, and score that fairly."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbviz.analysis.heldout.folds import Folds
from nbviz.analysis.heldout.metrics import joined
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, sample, unwatched
from nbviz.analysis.heldout.validation import FEW_ROWS, Validation, prepare
from nbviz.analysis.tune.search import Option, Plan, search
from nbviz.errors import Note, warn
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.model.core import Model, arguments_of, fit_quietly
from nbviz.model.estimator import NaiveBayes
from nbviz.model.posterior import conclude, log_prior, sum_terms
from nbviz.model.settings import Settings
from nbviz.model.terms import terms_of
from nbviz.model.training import Training, named_kinds
from nbviz.wording import exact

INNER_FOLDS, OUTER_FOLDS = 5, 10
OFF = "off"


@dataclass(frozen=True)
class Change:
    """`what` is "λ" or a feature's name."""

    what: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.what}: {self.before} → {self.after}"


@dataclass(frozen=True)
class Tuning:
    """`nested` scores each row by a model that was tuned and fitted without it. `untuned` scores
    the starting model on the same folds. Both are None if nesting was not asked for.
    """

    model: NaiveBayes
    changes: tuple[Change, ...]
    nested: Validation | None
    untuned: Validation | None
    notes: tuple[Note, ...] = ()


def auto_tune(model: Model, X: Any, y: Any, seed: int = 0, nested: bool = True) -> Tuning:
    """Search for a better λ, better kinds for the numeric columns, and features to switch off.

    The result has the fitted `model`, its `changes`, and the `nested` scores: the whole search is
    repeated inside each of 10 folds. A change is made only where the held-out Brier score clearly
    gains. Columns that are off stay off. A large table is searched on a sample, with a note.
    """
    training, kinds, settings, notes = prepare(model, X, y)
    tuning = tune(model, training, kinds, settings, seed, nested=nested)
    warn((*notes, *tuning.notes))
    return tuning


def tune(
    model: Model,
    training: Training,
    kinds: Mapping[str, str],
    settings: Settings,
    seed: int = 0,
    *,
    nested: bool = True,
    progress: Progress = unwatched,
) -> Tuning:
    """`auto_tune` without warnings."""
    some, notes = sample(training, affordable_rows(training, kinds))
    start = Plan.of(kinds, settings)

    def plan_for(rows: Training) -> Plan:
        if len(rows) < FEW_ROWS:
            return start
        return search(Folds.of(rows, INNER_FOLDS, seed), kinds, settings)

    plan, honest, untuned = plan_for(some), None, None
    if len(some) < FEW_ROWS:
        notes += (Note(None, f"Under {FEW_ROWS} rows any gain could be luck, so none is sought."),)
    if nested:
        folds, verdicts = Folds.of(some, OUTER_FOLDS, seed), []
        for fold, held in enumerate(folds.held):
            progress((fold + 1) / (len(folds) + 1))
            own = plan_for(some.take(np.flatnonzero(folds.fold_of != fold)))
            chosen = own.settings(settings)
            scored = folds.scored(fold, terms_of(own.kinds(kinds)), chosen)
            total = sum_terms(scored, len(some.classes), len(held))
            prior = log_prior(folds.class_counts[fold], chosen)
            verdicts.append(conclude(prior, total, chosen.temperature, chosen.costs))
        honest = Validation(folds, joined(verdicts, folds.held), notes)
        untuned = Validation(folds, folds.verdict(kinds, settings), notes)
    tuned = fit_quietly(_following(plan, model, training, kinds, settings), training)
    return Tuning(tuned, _changes(start, plan), honest, untuned, notes)


def _following(
    plan: Plan, model: Model, training: Training, kinds: Mapping[str, str], settings: Settings
) -> NaiveBayes:
    """An unfitted model with the plan's arguments, and otherwise the given model's."""
    moved = {name: kind for name, kind in plan.kinds(kinds).items() if kind != kinds[name]}
    overrides = named_kinds(training.features.names, model.kinds) | moved
    arguments = arguments_of(model)
    arguments.update(smoothing=plan.smoothing, kinds=overrides or None)
    chosen = plan.settings(settings)
    if any(
        chosen.estimation(o.term).bins != settings.estimation(o.term).bins
        for o in plan.options.values()
    ):
        bins = chosen.column_bins
        arguments["bins"] = {n: list(own) if isinstance(own, tuple) else own for n, own in bins}
    return NaiveBayes(**arguments)


def _changes(start: Plan, plan: Plan) -> tuple[Change, ...]:
    changes = [Change("λ", exact(start.smoothing), exact(plan.smoothing))]
    changes += [
        Change(option.term.name, _described(option), _described(plan.options.get(columns)))
        for columns, option in start.options.items()
    ]
    return tuple(change for change in changes if change.before != change.after)


def _described(option: Option | None) -> str:
    if option is None:
        return OFF
    if option.bins is None:
        return option.term.kind
    if isinstance(option.bins, int):
        return f"{option.bins} equal-frequency bins"
    return "supervised bins" if option.bins == SUPERVISED else "bins at your edges"
