"""A model's arguments and what fitting gives it, and the package's own ways to fit one.

Nothing here warns, or loads scikit-learn, which would double the time to the first page.
"""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Self, TypeVar

import numpy as np

from nbviz.arrays import Labels
from nbviz.errors import InputError, Note, added_up
from nbviz.model import saving
from nbviz.model.fitted import Fitted
from nbviz.model.settings import Settings
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training, decide_kinds, named_kinds, require_classes
from nbviz.table.names import Vocabulary
from nbviz.wording import listed, suggestion

Own = TypeVar("Own", bound="Model")
_CONSTANT = "the same in every row, so it adds nothing."


class Model:
    """`NaiveBayes` without its scikit-learn methods. That class describes the arguments."""

    classes_: Labels
    kinds_: dict[str, str]
    notes_: tuple[Note, ...]
    n_features_in_: int
    _fitted: Fitted
    _saved_with: tuple[Any, ...]  # What its file held besides: scenarios, and how to read rows.

    def __init__(
        self,
        family: str = "auto",
        kinds: Mapping[Any, str] | None = None,
        smoothing: float = 1.0,
        smooth_prior: bool = True,
        priors: Any = None,
        variance: str = "mle",
        variance_floor: float = 1e-9,
        bins: Any = 6,
        costs: Any = None,
        temperature: float = 1.0,
    ) -> None:
        self.family = family
        self.kinds = kinds
        self.smoothing = smoothing
        self.smooth_prior = smooth_prior
        self.priors = priors
        self.variance = variance
        self.variance_floor = variance_floor
        self.bins = bins
        self.costs = costs
        self.temperature = temperature

    def with_settings(self, **settings: Any) -> Self:
        """A new fitted model on the same statistics. It reads no row.

        `kinds` is laid over the kinds that were counted. It can switch a column off and back on,
        or change between "parzen" and "binned".
        """
        fitted, arguments = fitted_of(self), arguments_of(self)
        for name in settings.keys() - arguments.keys():
            raise InputError(f"There is no setting {listed([name])}. {suggestion(name, arguments)}")
        if settings.get("family", self.family) != self.family:
            raise InputError("Another family needs the rows. Fit the model again.")
        kinds = fitted.kinds
        if "kinds" in settings:
            columns, counted = Vocabulary(kinds), fitted.statistics.kinds
            chosen = named_kinds(columns, settings["kinds"])
            kinds = {**counted, **chosen}
            # Earlier overrides stay, so that refitting a clone gives this model again.
            earlier = {name: counted[name] for name in named_kinds(columns, self.kinds)}
            settings["kinds"] = earlier | chosen or None
        model = adopt(type(self)(**arguments | settings), fitted.statistics, self.notes_, kinds)
        model._saved_with = getattr(self, "_saved_with", ())
        return model


def arguments_of(model: Model) -> dict[str, Any]:
    return {name: getattr(model, name) for name in inspect.signature(Model).parameters}


def fitted_of(model: Model) -> Fitted:
    if not hasattr(model, "_fitted"):
        from sklearn.exceptions import NotFittedError

        raise NotFittedError("This model is not fitted yet. Call fit first.")
    return model._fitted


def fit_quietly(model: Own, training: Training) -> Own:
    require_classes(training.classes, training.target)
    return _count_first(model, training)


def add_rows(model: Own, training: Training, classes: Any = None) -> Own:
    if not hasattr(model, "_fitted"):
        return _count_first(model, training, classes)
    fitted = fitted_of(model)
    if fitted.statistics.stated:
        raise InputError("A model with stated parameters cannot count rows. Fit a new one.")
    features, notes = fitted.align(training.features)
    more = Statistics.count(replace(training, features=features), fitted.statistics.kinds)
    notes += [*training.notes, *fitted.number_notes(features)]
    merged = _knowing(fitted.statistics.merge(more), classes)
    return adopt(model, merged, [*model.notes_, *notes], fitted.kinds)


def adopt(
    model: Own,
    statistics: Statistics,
    notes: Iterable[Note] = (),
    kinds: Mapping[str, str] | None = None,
) -> Own:
    """Make `model` the one that its settings and these statistics give."""
    kinds = statistics.kinds if kinds is None else kinds
    settings = Settings.of(arguments_of(model), statistics.names, Vocabulary(kinds))
    model._fitted = Fitted.of(statistics, settings, kinds)
    model.classes_, model.kinds_ = statistics.classes, dict(kinds)
    # More rows may end a column's constancy, so that note is always made anew.
    model.notes_ = tuple(added_up(note for note in notes if note.message != _CONSTANT))
    parts = model._fitted.likelihoods.values()
    model.notes_ += tuple(Note(part.column, _CONSTANT) for part in parts if part.constant)
    model.n_features_in_ = len(kinds)
    return model


def saved_of(model: Model) -> saving.Saved:
    fitted = fitted_of(model)
    named, counted = named_kinds(Vocabulary(fitted.kinds), model.kinds), fitted.statistics.kinds
    chosen = {name: kind for name, kind in fitted.kinds.items() if name in named}
    chosen |= {name: kind for name, kind in fitted.kinds.items() if kind != counted[name]}
    arguments = {"family": model.family, "kinds": chosen or None}
    arguments |= fitted.settings.arguments(fitted.names)
    extras = getattr(model, "_saved_with", ())
    return saving.Saved(fitted.statistics, arguments, fitted.kinds, *extras)


def restore(saved: saving.Saved, model_type: type[Own]) -> Own:
    model = adopt(model_type(**saved.arguments), saved.statistics, kinds=saved.kinds)
    model._saved_with = (saved.scenarios, saved.reading)
    return model


def _count_first(model: Own, training: Training, classes: Any = None) -> Own:
    if not len(training):
        require_classes(training.classes, training.target)
    kinds, notes = decide_kinds(training.features, model.family, model.kinds)
    adopt(model, _knowing(Statistics.count(training, kinds), classes))
    lost = fitted_of(model).number_notes(training.features)
    model.notes_ = (*training.notes, *notes, *lost, *model.notes_)
    return model


def _knowing(statistics: Statistics, classes: Any) -> Statistics:
    return statistics if classes is None else statistics.among(np.asarray(classes))
