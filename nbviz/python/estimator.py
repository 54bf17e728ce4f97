"""`NaiveBayes`: the scikit-learn estimator. It holds its arguments and, once fitted, a `Model`."""

from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.validation import column_or_1d

from nbviz.errors import InputError, Note, warn
from nbviz.model import fitting
from nbviz.model.answers import answers
from nbviz.model.estimators import Estimator, Past
from nbviz.model.explanation import Explanation, explain
from nbviz.model.keywords import keywords_of
from nbviz.model.partitions import count_partitions, is_partitioned
from nbviz.model.saved import Reading, Saved
from nbviz.model.scorer import Model
from nbviz.model.spec import Spec
from nbviz.model.stated import stated_statistics
from nbviz.model.training import Training, require_classes
from nbviz.model.trimming import ALREADY_TRIMMED
from nbviz.model.units import require_aligned, scale_of
from nbviz.project.files import File
from nbviz.python.notebook import LiveExplanation
from nbviz.storage import saved_model
from nbviz.table.names import Vocabulary, spell
from nbviz.table.target import sorted_classes
from nbviz.wording import number


class NaiveBayes(ClassifierMixin, BaseEstimator, Estimator):  # type: ignore[misc]
    """Naive Bayes over any mix of categories, numbers, counts and text.

    Parameters
    ----------
    family : "auto", "categorical", "gaussian" or "multinomial"
        Sets each column's kind.
    kinds : mapping from column to kind, optional
        Overrides the family: "categorical", "gaussian", "parzen", "binned", "lognormal",
        "poisson", "counts", "text", "phrases" or "ignore".
    smoothing : float
        λ, added to every count. At 0, a count of zero rules a class out.
    smooth_prior : bool
        Whether λ is added to the class counts too.
    priors : "uniform", a mapping by class or a sequence, optional
        Replaces the priors from the data.
    variance : "mle", "sample" or "shared"
        Whether Gaussian columns divide by n or by n − 1, or give all classes one variance.
    variance_floor : float
        The least variance of a class, as a share of its column's overall variance.
    bins : int, "supervised", a sequence of edges, or a mapping from column to one of those
        How binned columns are cut. A number means bins of equal frequency.
    costs : costs[true][predicted], as nested mappings or a (K, K) array, optional
        `predict` then gives the class of least expected cost.
    temperature : float
        The likelihood is raised to 1 / temperature. Above 1, that softens confidence.
    weights : mapping from column, or from a pair's two columns, to a number, optional
        Each factor is raised to its weight: 0 or more, and 1 unless given.
    pairs : sequence of two columns each, or mapping from two columns to their edges, optional
        Adds a factor for what two features say only together. Numbers need the edges at which
        to cut them, as in ``{("age", "sex"): ([18, 40, 65], None)}``.
    cap : float, optional
        Before its weight, no factor counts more than this to 1 between two classes.
    gaps : sequence of columns, optional
        Adds a factor for whether each is present or missing.
    threshold : mapping from one of two classes to a probability, optional
        `predict` gives that class when its posterior is at least this, whatever the costs.
    pool : mapping from categorical column to its pools, optional
        The listed values count as one, as in ``{"home": {"other": ["boat", "van"]}}``.
    monotone : mapping from numeric column to one of two classes, optional
        A higher value never counts against that class. The column is binned, and is in no pair.
    dates : sequence of columns, optional
        Adds the categorical features "when (weekday)", "when (month)" and, if any training value
        has a time of day, "when (hour)".
    min_rows : int
        Categories with fewer rows count as one, "(any other)", which then takes unseen values too.
        If it has fewer rows itself, it adds nothing.
    codes : mapping from numeric column to its codes, optional
        Numbers that are no amounts, as in ``{"age": [-999]}``. They stay out of the curve or the
        bins, and count in the factor "age (code)". By default they are guessed, in the columns
        whose kind is not named. ``{}`` means none.

    Attributes
    ----------
    classes_ : (K,) array, sorted, in the type of `y`
    kinds_ : dict from every column, and every part of a date, to its kind
    feature_names_in_ : the columns' names, if they had any
    notes_ : tuple of notes, each with a `column` and a `message`
    """

    _model: Model
    _file: Saved | None = None  # If it was loaded: its scenarios are saved with it again.

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Count the rows.

        `X` is a DataFrame, matched by name from then on; an array or a sparse matrix, matched by
        position; or a Dask DataFrame, whose partitions are counted where they are. A row counts
        `sample_weight` times, so whole weights equal repeated rows. Weights that average under a
        quarter are shares, and are scaled to average 1.
        """
        if is_partitioned(X) and sample_weight is not None:
            raise InputError(
                "A Dask DataFrame takes no sample_weight. Use partial_fit on its parts."
            )
        if is_partitioned(X):
            statistics, notes = count_partitions(X, y, self)
            require_classes(statistics.classes, statistics.target)
            spec = self.spec_for(Vocabulary(statistics.kinds), statistics.names)
            model = fitting.noted(fitting.estimate(statistics, spec), notes)
            X, named = pd.DataFrame(columns=X.columns), True
        else:
            training = self.with_dates(Training.of(X, _flat(y)))
            require_classes(training.classes, training.target)
            spec = self.spec_for(training.features.names, training.names)
            weighted = _weighted(training, sample_weight, None)
            model = fitting.add_rows(None, spec, weighted, training.classes)
            named = training.features.named
        search = self.search_for(Vocabulary(model.kinds), model.names)
        self._hold(replace(model, tuned=search and search.without_scores()))
        self._name_columns(X, named)
        if self._file:  # How its table was read says nothing of these rows.
            self._file = replace(self._file, reading=Reading())
        warn(self.notes_)
        return self

    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Count more rows. The first call fixes kinds and codes; classes and values may follow."""
        known = set(getattr(self, "notes_", ()))
        earlier = getattr(self, "_model", None)
        training = Training.of(X, _flat(y))
        # A class stays, though all of its rows weigh 0.
        named = () if classes is None else np.asarray(classes).tolist()
        so_far = () if earlier is None else earlier.statistics.classes.tolist()
        among = sorted_classes([*so_far, *named, *training.classes.tolist()])
        if earlier is None:
            training = self.with_dates(training)
        columns = training.features.names if earlier is None else Vocabulary(earlier.kinds)
        spec = self.spec_for(columns, tuple(map(spell, among)))
        classes = classes if sample_weight is None else among
        weighted = _weighted(training, sample_weight, earlier)
        self._hold(fitting.add_rows(earlier, spec, weighted, classes))
        if earlier is None:
            self._name_columns(X, training.features.named)
        warn(note for note in self.notes_ if note not in known)
        return self

    def with_settings(self, **settings: Any) -> Self:
        """A new fitted model on the same statistics. It reads no row.

        `kinds` is laid over the kinds that were counted. It can switch a column off and back on,
        or change between "parzen" and "binned". `pairs` can drop a counted pair, or bring it back.
        `pool` can always change, and `monotone` where the column was counted as binned or parzen.
        """
        before = self.fitted_model()
        model = fitting.adjust(before, settings)
        # Keywords stay as they were typed, but for those that follow from the change.
        typed = self.keywords() | settings
        directed = before.spec.by_column("direction")
        freed = any(not model.settings.direction_of(name) for name in directed)
        if freed or "kinds" in settings:
            del typed["kinds"]
            if "codes" not in settings:  # They are not guessed where a kind is named.
                del typed["codes"]
        if settings.keys() & {"pairs", "gaps"}:
            del typed["weights"]
        return self.holding(model, self._file, **typed)

    def predict(self, X: Any, *, lazy: bool = False) -> Any:
        """(n,): the most probable class, unless `threshold` or `costs` decide otherwise.

        A Dask DataFrame is scored partition by partition. With `lazy`, the result is a Dask Series
        under its index, which is yet to be computed, and so warns of no unseen value.
        """
        values, notes = answers(X, self.fitted_model(), "prediction", lazy)
        warn(notes)
        return values

    def predict_proba(self, X: Any, *, lazy: bool = False) -> Any:
        """(n, K), in the order of `classes_`. With `lazy`, a Dask DataFrame with those columns."""
        values, notes = answers(X, self.fitted_model(), "posterior", lazy)
        warn(notes)
        return values

    def predict_log_proba(self, X: Any, *, lazy: bool = False) -> Any:
        """Like `predict_proba`, with −∞ for a class that is ruled out."""
        values, notes = answers(X, self.fitted_model(), "log_posterior", lazy)
        warn(notes)
        return values

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy on these rows."""
        index = X.index if isinstance(X, pd.DataFrame) else None
        require_aligned(index, y, "y")
        require_aligned(index, sample_weight, "sample_weight")
        return float(super().score(X, y, sample_weight))

    def explain(self, row: Any) -> Explanation:
        """The terms behind the posterior of one row, given as a mapping or a Series.

        A notebook shows it as the live panel.
        """
        why = explain(self.fitted_model(), row)
        warn(why.notes)
        return LiveExplanation(**{field.name: getattr(why, field.name) for field in fields(why)})

    def save(self, path: str | Path, everything: bool = False) -> None:
        """Write the settings, and the statistics that its predictions need, to one JSON file.

        With `everything`, it also keeps what is switched off and every counted value, so that the
        loaded model can change and go on counting just as this one can.
        """
        model = self.fitted_model()
        saved = replace(self._file, model=model) if self._file else Saved(model)
        saved_model.write(saved, path, everything)
        if everything and model.statistics.trimmed:
            warn([Note(None, ALREADY_TRIMMED)])

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """A model that `save`, `nbviz fit` or the dashboard wrote, or that of a project."""
        from nbviz.storage.archive import model_in  # It loads all that a project needs.

        saved = model_in(File.read(path))
        return cls.holding(saved.model, saved)

    @classmethod
    def from_parameters(
        cls,
        priors: Mapping[Any, float],
        categorical: Mapping[str, Mapping[Any, Mapping[Any, float]]] | None = None,
        gaussian: Mapping[str, Mapping[Any, tuple[float, float]]] | None = None,
    ) -> Self:
        """A model without data: probabilities by feature, class and value, or (mean, variance)."""
        statistics = stated_statistics(priors, categorical or {}, gaussian or {})
        return cls()._hold(fitting.noted(fitting.estimate(statistics, Spec()), ()))

    @classmethod
    def holding(cls, model: Model, file: Saved | None = None, **typed: Any) -> Self:
        """Internal: the estimator for a model. `typed` are keywords as the user gave them."""
        estimator = cls(**keywords_of(model.spec) | typed)._hold(model)
        estimator._file = file
        if not model.positional:
            estimator.feature_names_in_ = np.array(model.columns, dtype=object)
        return estimator

    def fitted_model(self) -> Model:
        """Internal: the model that does the scoring."""
        if not hasattr(self, "_model"):
            raise NotFittedError("This model is not fitted yet. Call fit first.")
        return self._model

    def _hold(self, model: Model) -> Self:
        self._model, self._past = model, Past(model.settings, model.tuned)
        self.classes_ = model.statistics.classes
        self.kinds_ = dict(model.kinds)
        self.notes_ = model.notes
        self.n_features_in_ = len(model.columns)
        return self

    def _name_columns(self, X: Any, named: bool) -> None:
        """As in scikit-learn, only columns that are all named by strings count as named."""
        labels = X.columns if isinstance(X, pd.DataFrame) else ()
        if named and all(isinstance(label, str) for label in labels):
            self.feature_names_in_ = np.array(self._model.columns, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def __sklearn_clone__(self) -> Self:
        """A clone of a tuned model is tuned too, so its scores must be nested as well."""
        clone: Self = super().__sklearn_clone__()
        if self._past:
            clone._past = self._past
        return clone

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.input_tags.string = True
        return tags


def _weighted(training: Training, sample_weight: Any, earlier: Model | None) -> Training:
    """The first rows set the scale of the weights, for all that follow."""
    if sample_weight is None:
        return training
    scale = earlier.statistics.weight_scale if earlier else scale_of(sample_weight)
    weighted = training.weighted(sample_weight, scale=scale)
    if scale == 1:
        return weighted
    message = f"The sample weights look like shares, so each counts {number(scale)} times."
    return replace(weighted, notes=(*weighted.notes, Note(None, message)))


def _flat(y: Any) -> Any:
    """A one-column target is taken as scikit-learn takes it, with its warning."""
    if getattr(y, "shape", ())[1:] != (1,):
        return y
    flat = column_or_1d(y, warn=True)
    return pd.Series(flat, y.index) if isinstance(y, pd.DataFrame) else flat
