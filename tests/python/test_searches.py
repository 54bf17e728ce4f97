"""What an estimator remembers of auto-tune, and when it forgets."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_predict

from nbviz import InputError, NaiveBayes, auto_tune, cross_validate, load_example
from tests.tables import saved_bytes
from tests.views.test_one_score import generated


@pytest.fixture(scope="module")
def tuned():
    X = generated(columns=6, rows=120)
    y = X.pop("label")
    return auto_tune(NaiveBayes(), X, y), X, y


def test_a_clone_has_the_nested_score(tuned):
    tuning, X, y = tuned
    as_it_stands = cross_validate(NaiveBayes(**tuning.model.get_params()), X, y).log_loss
    assert as_it_stands < tuning.nested.log_loss
    for twin in (clone(tuning.model), clone(clone(tuning.model).fit(X, y))):
        assert cross_validate(twin, X, y).log_loss == tuning.nested.log_loss


def test_a_fit_on_other_columns_forgets_the_search(tuned):
    X = load_example("penguins")
    y = X.pop("species")
    model = clone(tuned[0].model).fit(*tuned[1:]).set_params(**NaiveBayes().get_params())
    assert cross_validate(model, X, y).log_loss == cross_validate(NaiveBayes(), X, y).log_loss
    assert saved_bytes(model.fit(X, y)) == saved_bytes(NaiveBayes().fit(X, y))


def test_a_fit_on_other_classes_forgets_the_search(tuned):
    tuning, X, y = tuned
    assert clone(tuning.model).fit(X, y).fitted_model().tuned
    assert clone(tuning.model).fit(X, y.str.upper()).fitted_model().tuned is None


def test_a_direction_that_was_taken_away_stays_away():
    X = generated(columns=2, signal=1.5)
    y = X.pop("label")
    model = auto_tune(NaiveBayes(), X, y, nested=False, scorecard=True).model
    assert model.monotone == {"x0": "yes", "x1": "yes"}
    model = model.with_settings(monotone={"x1": "yes"})
    for _ in range(2):
        model = auto_tune(model, X, y, nested=False, scorecard=True).model
        assert model.monotone == {"x1": "yes"}


def test_classes_that_scikit_learn_has_numbered_are_named_as_the_cause(tuned):
    _, X, y = tuned
    with pytest.raises(InputError, match="cross_val_predict, stacking and voting refit"):
        cross_val_predict(NaiveBayes(threshold={"yes": 0.3}), X, y, method="predict_proba")
    by_number = cross_val_predict(NaiveBayes(threshold={1: 0.3}), X, y, method="predict_proba")
    np.testing.assert_allclose(by_number.sum(axis=1), 1)
