"""What the public functions take from a user's `NaiveBayes`, without loading scikit-learn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from nbviz.errors import InputError, Note
from nbviz.model.fitting import settle
from nbviz.model.idle import idle_settings
from nbviz.model.keywords import Keywords, columns_listed, with_keywords
from nbviz.model.scorer import Model
from nbviz.model.search import Search
from nbviz.model.settings import Settings
from nbviz.model.spec import Spec
from nbviz.model.together import what_was_done, with_found_units
from nbviz.model.training import Training, require_classes
from nbviz.table.names import Vocabulary


@dataclass(frozen=True)
class Past:
    """What an estimator knows beyond its keywords. It holds no counts, and a clone has it too."""

    settings: Settings
    search: Search | None


class Estimator(Keywords):
    """The part of `NaiveBayes` that needs no scikit-learn."""

    _past: Past | None = None

    def fitted_model(self) -> Model:
        raise NotImplementedError

    def with_dates(self, training: Training) -> Training:
        return training.with_dates(columns_listed(self.dates, training.features.names, "dates"))

    def spec_for(self, columns: Vocabulary, classes: Sequence[str], *later: str) -> Spec:
        """Its keywords as a spec, but for any that must wait until `later`."""
        past = self._past_for(columns, classes)
        earlier = past.settings.spec.only(columns.position) if past else Spec()
        keywords = {name: value for name, value in self.keywords().items() if name not in later}
        return with_keywords(earlier, keywords, columns, classes)

    def search_for(self, columns: Vocabulary, classes: Sequence[str]) -> Search | None:
        """Auto-tune's, which its settings still owe to, whatever rows they are fitted on."""
        past = self._past_for(columns, classes)
        return past.search.only(columns.position) if past and past.search else None

    def _past_for(self, columns: Vocabulary, classes: Sequence[str]) -> Past | None:
        """None for other classes, or if a column that was in use has gone."""
        if self._past is None or self._past.settings.classes != tuple(classes):
            return None
        used = (name for term in self._past.settings.features for name in term.columns)
        return self._past if all(name in columns.position for name in used) else None


def require_estimator(model: Any) -> Estimator:
    if not isinstance(model, Estimator):
        raise InputError(f"The model must be nbviz's NaiveBayes, not {type(model).__name__}.")
    return model


def fitted(model: Any) -> Model:
    """The model inside a user's fitted `NaiveBayes`."""
    return require_estimator(model).fitted_model()


def prepare(
    model: Estimator, X: Any, y: Any, groups: Any = None, time: Any = None
) -> tuple[Training, Settings, tuple[Note, ...]]:
    """The rows and settings that fitting a user's model would use, and its notes.

    Without `groups` or `time`, it looks for rows that belong together. `groups=False` does not.
    """
    training = require_estimator(model).with_dates(Training.of(X, y)).following(groups, time)
    require_classes(training.classes, training.target)
    settings, notes = settle(model.spec_for(training.features.names, training.names), training)
    notes = (*training.notes, *notes, *idle_settings(settings))
    if groups is None:  # It comes after the kinds, since `fit` takes a unit's column as it is.
        training = with_found_units(training)
    return training, settings, (*notes, what_was_done(training.found)) if training.found else notes
