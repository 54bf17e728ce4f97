"""From labelled rows to a model: kinds, then counts, then estimates.

Nothing here warns, or loads scikit-learn, which would double the time to the first page.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from nbviz.errors import InputError, Note, added_up
from nbviz.model.idle import idle_settings, unseen_pool_values
from nbviz.model.kinds import decide_kinds, named_kinds, overruled, require_numbers
from nbviz.model.scorer import Model
from nbviz.model.settings import Arguments, Settings
from nbviz.model.shaping import checked_dates, directed_columns
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training, require_classes
from nbviz.table.date_parts import DatePart, has_time_of_day
from nbviz.table.features import Features
from nbviz.table.kinds import IGNORE
from nbviz.table.names import Vocabulary, spell
from nbviz.wording import listed, suggestion


class _Doubt(Note):
    """More rows may end a doubt, such as a column's constancy, so these are always made anew."""


def settle(arguments: Arguments, training: Training) -> tuple[Settings, tuple[Note, ...]]:
    """The settings that these arguments come to on these rows, and a note on each decision.

    The rows must have the parts of their dates: see `Training.with_dates`.
    """
    columns = training.features.names
    kinds, notes = decide_kinds(
        training.as_repeated(),
        arguments.family,
        arguments.kinds,
        directed_columns(arguments.monotone, columns),
        checked_dates(arguments.dates, columns),
    )
    settings = Settings.of(arguments, list(map(spell, training.classes)), kinds)
    for pair in settings.pairs:
        for name, edges in zip(pair.columns, pair.edges, strict=True):
            if edges and pair in settings.terms:
                require_numbers(training.features, name, "cut at edges")
    return settings, notes


def fitted(estimator: Any) -> Model:
    """The model inside a user's fitted `NaiveBayes`."""
    if not isinstance(estimator, Arguments):
        raise InputError(f"The model must be nbviz's NaiveBayes, not {type(estimator).__name__}.")
    model: Model = estimator.fitted_model()  # type: ignore[attr-defined]
    return model


def prepare(
    model: Arguments, X: Any, y: Any, groups: Any = None, time: Any = None
) -> tuple[Training, Settings, tuple[Note, ...]]:
    """The rows and settings that fitting a user's model would use, and its notes."""
    if not isinstance(model, Arguments):
        raise InputError(f"The model must be nbviz's NaiveBayes, not {type(model).__name__}.")
    training = Training.of(X, y).with_dates(model.dates).following(groups, time)
    require_classes(training.classes, training.target)
    settings, notes = settle(model, training)
    return training, settings, (*training.notes, *notes, *idle_settings(settings))


def fit(arguments: Arguments, training: Training) -> Model:
    require_classes(training.classes, training.target)
    return add_rows(None, arguments, training)


def add_rows(
    model: Model | None, arguments: Arguments, training: Training, classes: Any = None
) -> Model:
    """The model with these rows counted too. With no model they are the first, and fix kinds."""
    if model is None:
        if not len(training):
            require_classes(training.classes, training.target)
        training = training.with_dates(arguments.dates)
        features = training.features
        # Priors and costs may name classes that are yet to come, so they wait for the counts.
        settings, decided = settle(arguments.undecided(), training)
        statistics = Statistics.count(training, settings)
        notes = [*training.notes, *decided]
    elif model.statistics.stated:
        raise InputError("A model with stated parameters cannot count rows. Fit a new one.")
    else:
        settings = model.settings
        features, absent = model.align(training.features)
        counted = list(model.statistics.terms)
        more = Statistics.count(replace(training, features=features), settings, counted)
        statistics = model.statistics.merge(more)
        notes = [*model.notes, *absent, *training.notes]
        notes += _hours_missed(settings, features)
    if classes is not None:
        statistics = statistics.among(np.asarray(classes))
    new = estimate(statistics, arguments.but(kinds=settings.kinds))
    new = replace(new, tuned=model.tuned.without_scores() if model and model.tuned else None)
    return noted(new, [*notes, *new.number_notes(features)])


def _hours_missed(settings: Settings, features: Features) -> list[Note]:
    message = "its hour is not used, because the rows that came first had no time of day."
    plain = (name for name in settings.dates if DatePart(name, "hour").name not in settings.kinds)
    return [Note(name, message) for name in plain if has_time_of_day(features[name])]


def estimate(statistics: Statistics, arguments: Arguments) -> Model:
    """The model that these arguments give. Their kinds are laid over those that were counted."""
    kinds = {**statistics.kinds, **named_kinds(Vocabulary(statistics.kinds), arguments.kinds)}
    settings = Settings.of(arguments, statistics.names, kinds)
    split = {part.column for part in settings.date_parts.values()}
    if whole := [name for name in settings.dates if name not in split]:
        raise InputError(f"The parts of {listed(whole)} were not counted. Fit the model again.")
    return Model.of(statistics, settings)


def noted(model: Model, notes: Iterable[Note]) -> Model:
    earlier = added_up(note for note in notes if not isinstance(note, _Doubt))
    parts = (model.terms[term].likelihood for term in model.settings.features)
    doubts = [Note(part.column, part.doubt) for part in parts if part.doubt]
    doubts += [*idle_settings(model.settings), *unseen_pool_values(model)]
    return replace(model, notes=(*earlier, *(_Doubt(**vars(doubt)) for doubt in doubts)))


def adjust(
    model: Model, arguments: Arguments, changes: Mapping[str, Any]
) -> tuple[Model, Arguments]:
    """The model under changed arguments, with no rows read; and those arguments."""
    known = arguments.given()
    if unknown := [name for name in changes if name not in known]:
        name = unknown[0]
        raise InputError(f"There is no setting {listed([name])}. {suggestion(name, known)}")
    if changes.get("family", arguments.family) != arguments.family:
        raise InputError("Another family needs the rows. Fit the model again.")
    columns, counted = Vocabulary(model.kinds), model.statistics.kinds
    new, kinds = arguments.but(**changes), model.kinds
    asked = named_kinds(columns, changes.get("kinds"))
    if checked_dates(new.dates, columns) != model.settings.dates:
        raise InputError("Other dates need the rows. Fit the model again.")
    if "kinds" in changes:
        # Earlier overrides stay, so that refitting a clone gives this model again.
        earlier = {name: counted[name] for name in named_kinds(columns, arguments.kinds)}
        kinds = earlier | asked
        new.kinds = kinds or None
    directed = directed_columns(new.monotone, columns)
    if freed := [name for name in model.settings.monotone if name not in (*directed, *asked)]:
        # They go back to the kinds that were counted, and a clone must be told those.
        back = {name: counted[name] for name in freed if kinds.get(name) != IGNORE}
        kinds = {**kinds, **back}
        new.kinds = named_kinds(columns, new.kinds) | back
    if changes.keys() & {"pairs", "gaps"} and "weights" not in changes:  # Their weights go too.
        kept = Settings.of(new.but(weights=None), model.names, model.kinds)
        gone = {term.key for term in model.settings.extras} - {term.key for term in kept.extras}
        new.weights = {
            key: weight for key, weight in model.settings.weights.items() if key not in gone
        } or None
    changed = estimate(model.statistics, new.but(kinds=kinds))
    tuned = model.tuned.before_edits_to(model.settings) if model.tuned else None
    changed = noted(replace(changed, tuned=tuned), model.notes)
    unmet = (overruled(name, kind) for name, kind in asked.items() if changed.kinds[name] != kind)
    return replace(changed, notes=(*changed.notes, *(_Doubt(**vars(note)) for note in unmet))), new
