"""`NaiveBayes`: the scikit-learn face of the model."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, column_or_1d

from nbviz.arrays import Floats, Labels
from nbviz.errors import InputError, Note, added_up, warn
from nbviz.model import saving
from nbviz.model.explanation import Explanation, explain
from nbviz.model.fitted import Fitted
from nbviz.model.partitions import count_partitions, is_partitioned
from nbviz.model.settings import Settings
from nbviz.model.stated import stated_statistics
from nbviz.model.statistics import Statistics
from nbviz.model.training import Training, decide_kinds, named_kinds, require_classes
from nbviz.table.names import Vocabulary
from nbviz.wording import listed, suggestion

Model = TypeVar("Model", bound="NaiveBayes")
_CONSTANT = "the same in every row, so it adds nothing."


class NaiveBayes(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Naive Bayes over any mix of categories, numbers, counts and text.

    Parameters
    ----------
    family : "auto", "categorical", "gaussian" or "multinomial"
        Sets each column's kind.
    kinds : mapping from column to kind, optional
        Overrides the family: "categorical", "gaussian", "parzen", "binned", "counts", "text"
        or "ignore".
    smoothing : float
        λ, added to every count. At 0, a count of zero rules a class out.
    smooth_prior : bool
        Whether λ is added to the class counts too.
    priors : "uniform", a mapping by class or a sequence, optional
        Replaces the priors from the data.
    variance : "mle" or "sample"
        Whether Gaussian columns divide by n or by n − 1.
    variance_floor : float
        The least variance of a class, as a share of its column's overall variance.
    bins : int, "supervised", a sequence of edges, or a mapping from column to one of those
        How binned columns are cut. A number means bins of equal frequency.
    costs : costs[true][predicted], as nested mappings or a (K, K) array, optional
        `predict` then gives the class of least expected cost.
    temperature : float
        The likelihood is raised to 1 / temperature. Above 1, that softens confidence.

    Attributes
    ----------
    classes_ : (K,) array, sorted, in the type of `y`
    kinds_ : dict from every column to its kind
    notes_ : tuple of notes, each with a `column` and a `message`
    """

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

    def fit(self, X: Any, y: Any) -> Self:
        """Count the rows.

        `X` is a DataFrame, matched by name from then on; an array or a sparse matrix, matched by
        position; or a Dask DataFrame, whose partitions are counted where they are.
        """
        if is_partitioned(X):
            statistics, notes = count_partitions(X, y, self.family, self.kinds)
            require_classes(statistics.classes, statistics.target)
            adopt(self, statistics, notes)
        else:
            fit_quietly(self, Training.of(X, _flat(y)))
        warn(self.notes_)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Count more rows. The first call fixes the kinds; new classes and values may follow."""
        known = set(getattr(self, "notes_", ()))
        add_rows(self, Training.of(X, _flat(y)), classes)
        warn(note for note in self.notes_ if note not in known)
        return self

    def with_settings(self, **settings: Any) -> Self:
        """A new fitted model on the same statistics. It reads no row.

        `kinds` is laid over the kinds that were counted. It can switch a column off and back on,
        or change between "parzen" and "binned".
        """
        fitted, arguments = fitted_of(self), self.get_params()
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

    def predict(self, X: Any) -> Labels:
        """(n,): the most probable class or, with `costs`, the one of least expected cost."""
        verdict, notes = fitted_of(self).score(X)
        warn(notes)
        return np.asarray(self.classes_[verdict.decision])

    def predict_proba(self, X: Any) -> Floats:
        """(n, K), in the order of `classes_`."""
        verdict, notes = fitted_of(self).score(X)
        warn(notes)
        return verdict.posterior.T

    def predict_log_proba(self, X: Any) -> Floats:
        """(n, K), with −∞ for a class that is ruled out."""
        verdict, notes = fitted_of(self).score(X)
        warn(notes)
        return verdict.log_posterior.T

    def explain(self, row: Any) -> Explanation:
        """The terms behind the posterior of one row, given as a mapping or a Series."""
        why = explain(fitted_of(self), row)
        warn(why.notes)
        return why

    def save(self, path: str | Path) -> None:
        """Write the statistics and settings to one JSON file, whole or not at all."""
        saving.write(saved_of(self), path)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """A model that `save`, `nbviz fit` or the dashboard wrote."""
        return restore(saving.read(path), cls)

    @classmethod
    def from_parameters(
        cls,
        priors: Mapping[Any, float],
        categorical: Mapping[str, Mapping[Any, Mapping[Any, float]]] | None = None,
        gaussian: Mapping[str, Mapping[Any, tuple[float, float]]] | None = None,
    ) -> Self:
        """A model without data: probabilities by feature, class and value, or (mean, variance)."""
        return adopt(cls(), stated_statistics(priors, categorical or {}, gaussian or {}))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


# The functions below are the package's own way in. Unlike the methods, they never warn.


def fitted_of(model: NaiveBayes) -> Fitted:
    check_is_fitted(model)
    fitted: Fitted = model._fitted
    return fitted


def fit_quietly(model: NaiveBayes, training: Training) -> NaiveBayes:
    require_classes(training.classes, training.target)
    return _count_first(model, training)


def add_rows(model: NaiveBayes, training: Training, classes: Any = None) -> NaiveBayes:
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
    model: Model,
    statistics: Statistics,
    notes: Iterable[Note] = (),
    kinds: Mapping[str, str] | None = None,
) -> Model:
    """Make `model` the one that its settings and these statistics give."""
    kinds = statistics.kinds if kinds is None else kinds
    settings = Settings.of(model.get_params(), statistics.names, Vocabulary(kinds))
    model._fitted = Fitted.of(statistics, settings, kinds)
    model.classes_, model.kinds_ = statistics.classes, dict(kinds)
    # More rows may end a column's constancy, so that note is always made anew.
    model.notes_ = tuple(added_up(note for note in notes if note.message != _CONSTANT))
    parts = model._fitted.likelihoods.values()
    model.notes_ += tuple(Note(part.column, _CONSTANT) for part in parts if part.constant)
    model.n_features_in_ = len(kinds)
    return model


def saved_of(model: NaiveBayes) -> saving.Saved:
    fitted = fitted_of(model)
    named, counted = named_kinds(Vocabulary(fitted.kinds), model.kinds), fitted.statistics.kinds
    chosen = {name: kind for name, kind in fitted.kinds.items() if name in named}
    chosen |= {name: kind for name, kind in fitted.kinds.items() if kind != counted[name]}
    arguments = {"family": model.family, "kinds": chosen or None}
    arguments |= fitted.settings.arguments(fitted.names)
    extras = getattr(model, "_saved_with", ())
    return saving.Saved(fitted.statistics, arguments, fitted.kinds, *extras)


def restore(saved: saving.Saved, model_type: type[Model]) -> Model:
    model = adopt(model_type(**saved.arguments), saved.statistics, kinds=saved.kinds)
    model._saved_with = (saved.scenarios, saved.reading)
    return model


def _count_first(model: NaiveBayes, training: Training, classes: Any = None) -> NaiveBayes:
    if not len(training):
        require_classes(training.classes, training.target)
    kinds, notes = decide_kinds(training.features, model.family, model.kinds)
    adopt(model, _knowing(Statistics.count(training, kinds), classes))
    lost = fitted_of(model).number_notes(training.features)
    model.notes_ = (*training.notes, *notes, *lost, *model.notes_)
    return model


def _knowing(statistics: Statistics, classes: Any) -> Statistics:
    return statistics if classes is None else statistics.among(np.asarray(classes))


def _flat(y: Any) -> Any:
    """A one-column target is taken as scikit-learn takes it, with its warning."""
    return column_or_1d(y, warn=True) if getattr(y, "shape", ())[1:] == (1,) else y
