"""Auto-tune: choose λ, each numeric column's kind and the features, and score that fairly."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nbviz.analysis.heldout.folds import Folds, split
from nbviz.analysis.heldout.metrics import FEW_ROWS
from nbviz.analysis.heldout.sampling import Progress, affordable_rows, sample, unwatched
from nbviz.analysis.heldout.validation import Validation, validate
from nbviz.analysis.tune.search import Option, Plan, search
from nbviz.arrays import Ints
from nbviz.errors import Note, warn
from nbviz.likelihoods.edges import SUPERVISED
from nbviz.model.estimator import NaiveBayes
from nbviz.model.fitting import fit, prepare
from nbviz.model.kinds import named_kinds
from nbviz.model.settings import Arguments, Settings
from nbviz.table.names import Vocabulary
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


def auto_tune(model: Arguments, X: Any, y: Any, seed: int = 0, nested: bool = True) -> Tuning:
    """Search for a better λ, better kinds for the numeric columns, and features to switch off.

    The result has the fitted `model`, its `changes`, and the `nested` scores: the whole search is
    repeated inside each of 10 folds. A change is made only where the held-out Brier score clearly
    gains. Columns that are off stay off. A large table is searched on a sample, with a note.
    """
    training, settings, notes = prepare(model, X, y)
    tuning = tune(model, split(training, OUTER_FOLDS, seed), settings, nested=nested)
    warn((*notes, *tuning.notes))
    return tuning


def tune(
    given: Arguments,
    whole: Folds,
    settings: Settings,
    *,
    nested: bool = True,
    progress: Progress = unwatched,
) -> Tuning:
    """`auto_tune` without warnings."""
    training, start = whole.training, Plan.of(settings)
    folds, notes = sample(whole, affordable_rows(training, settings))

    def plan_for(rows: Ints) -> Plan:
        return start if len(rows) < FEW_ROWS else search(folds.resplit(rows, INNER_FOLDS), settings)

    plan, honest, untuned = plan_for(np.arange(len(folds.training))), None, None
    if len(folds.training) < FEW_ROWS:
        notes += (Note(None, f"Under {FEW_ROWS} rows any gain could be luck, so none is sought."),)
    if nested:
        verdicts = []
        for at in range(len(folds)):
            progress((at + 1) / (len(folds) + 1))
            chosen = plan_for(folds.train(at)).settings(settings)
            verdicts.append(folds.model(at, chosen).verdict(folds.test_rows(at)))
        honest = Validation(folds, folds.joined(verdicts), notes)
        untuned = validate(folds, settings, notes)
    arguments = _following(plan.settings(settings), given, settings)
    tuned = NaiveBayes.holding(fit(arguments, training), arguments)
    return Tuning(tuned, _changes(start, plan), honest, untuned, notes)


def _following(chosen: Settings, given: Arguments, before: Settings) -> Arguments:
    """The arguments that give the chosen settings, and are otherwise as given."""
    moved = {name: kind for name, kind in chosen.kinds.items() if kind != before.kinds[name]}
    kinds = named_kinds(Vocabulary(before.kinds), given.kinds) | moved
    arguments = given.but(smoothing=chosen.smoothing, kinds=kinds or None)
    if any(chosen.estimation(t).bins != before.estimation(t).bins for t in chosen.terms):
        bins = chosen.column_bins.items()
        arguments.bins = {n: list(own) if isinstance(own, tuple) else own for n, own in bins}
    return arguments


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
