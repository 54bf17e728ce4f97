import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from nbviz import InputError, NaiveBayes, load_example
from nbviz.errors import NoteWarning
from tests.tables import KINDS, mixed


@parametrize_with_checks([NaiveBayes()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


@pytest.fixture
def gate():
    X = pd.DataFrame({"sky": ["sun", "sun", "fog", "hail", "hail"], "road": list("ddwwi")})
    return X, pd.Series(["open", "open", "open", "shut", "shut"], name="gate")


def test_works_in_a_pipeline_and_a_grid_search():
    table = load_example("sms_spam")[:600]
    pipeline = make_pipeline(CountVectorizer(), NaiveBayes("multinomial"))
    search = GridSearchCV(clone(pipeline), {"naivebayes__smoothing": [1, 1e6]}, cv=3)
    search.fit(table["text"], table["label"])
    assert search.best_params_ == {"naivebayes__smoothing": 1}


@pytest.mark.parametrize("labels", [[0, 1], [False, True], ["a", "b"], [1.0, 2.0]])
def test_classes_keep_their_type(labels):
    model = NaiveBayes().fit(pd.DataFrame({"x": list("ppqq")}), np.repeat(labels, 2))
    predicted = model.predict(pd.DataFrame({"x": ["p", "q"]})).tolist()
    assert predicted == labels
    assert type(predicted[0]) is type(labels[0])


def test_a_zero_count_rules_a_class_out(gate):
    model = NaiveBayes(smoothing=0).fit(*gate)
    row = pd.DataFrame({"sky": ["sun"], "road": ["w"]})
    assert model.predict_log_proba(row).tolist() == [[0, -np.inf]]
    assert model.with_settings(temperature=9).predict_proba(row).tolist() == [[1, 0]]
    assert model.explain(row).chances() == ["100%", "0%"]


def test_with_every_class_ruled_out_the_posterior_is_the_prior(gate):
    with pytest.warns(NoteWarning, match="Every class is ruled out in 1 row"):
        why = NaiveBayes(smoothing=0).fit(*gate).explain({"sky": "sun", "road": "i"})
    assert why.posterior.tolist() == pytest.approx([3 / 5, 2 / 5])


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ({"sky": None, "road": "w"}, "missing"),
        ({"sky": " ", "road": "w"}, "missing"),
        ({"sky": "snow", "road": "w"}, "never seen in training"),
        ({"road": "w"}, "not given"),
    ],
)
def test_what_adds_nothing_says_why(gate, row, reason):
    why = NaiveBayes().fit(*gate).explain(row)
    assert why.factors[0].silent == reason
    open_, shut = 4 / 7 * 2 / 6, 3 / 7 * 2 / 5
    assert why.posterior["open"] == pytest.approx(open_ / (open_ + shut))


@pytest.mark.parametrize("kind", ["gaussian", "parzen", "binned", "categorical", "text"])
def test_a_constant_column_adds_nothing(gate, kind):
    X, y = gate
    same, other = ("to be or not to be", "to be") if kind == "text" else (0.1, 250)
    model = NaiveBayes(kinds={"same": kind}, bins=[0, 1]).fit(X.assign(same=same), y)
    expected = NaiveBayes().fit(X, y).predict_proba(X)
    np.testing.assert_allclose(model.predict_proba(X.assign(same=other)), expected)
    assert model.explain({"same": other}).factors[-1].silent == "constant in training"


def test_a_class_with_no_values_is_uniform_or_takes_the_column():
    X = pd.DataFrame({"word": ["p", "q", "q", "r", None], "number": [1.0, 2, 4, 5, np.nan]})
    model = NaiveBayes(kinds={"word": "categorical"}, smoothing=0).fit(X, list("aabbc"))
    likelihood = np.exp(model.explain({"word": "p", "number": 3}).log_likelihood["c"])
    assert likelihood.tolist() == pytest.approx([1 / 3, (2 * np.pi * 2.5) ** -0.5])


def test_the_variance_floor_is_each_columns_own():
    X = pd.DataFrame({"small": [0.0, 0, 1, 3], "large": [0, 1e6, 2e6, 9e6]})
    model = NaiveBayes("gaussian", variance_floor=0.1).fit(X, list("aabb"))
    density = np.exp(model.explain({"small": 0}).log_likelihood.loc["small", "a"])
    assert density == pytest.approx((2 * np.pi * 0.1 * 1.5) ** -0.5)


def test_names_and_categories_match_loosely():
    X = pd.DataFrame({"Home Town": ["New York", "Oslo"] * 2, "code": ["1", "2"] * 2})
    model = NaiveBayes().fit(X, list("abab"))
    loose = pd.DataFrame({"code": [1.0], "hometown": ["new york"], "extra": [5]})
    assert model.predict_proba(loose)[0] == pytest.approx([0.9, 0.1])
    assert model.explain({"code": "1.0"}).posterior["a"] == pytest.approx(0.75)
    assert model.explain({"code": "01"}).posterior["a"] == pytest.approx(0.5)


def test_an_exact_match_comes_first():
    X = pd.DataFrame({"x": ["a", "A"] * 2, "X": ["p"] * 4})
    model = NaiveBayes().fit(X, [0, 1, 0, 1])
    assert model.predict(pd.DataFrame({"X": ["a", "a"], "x": ["A", "a"]})).tolist() == [1, 0]


def test_mismatches_are_counted():
    model = NaiveBayes(kinds=KINDS).fit(*mixed())
    new = pd.DataFrame({"colour": ["pink", "pink", "r"], "height": [99, np.inf, "tall"]})
    with pytest.warns(NoteWarning) as caught:
        model.predict(new)
    told = "\n".join(str(warning.message) for warning in caught)
    for part in ("in 2 rows: 'pink'", "1 infinite value", "'tall'", "1 value outside", "'weight'"):
        assert part in told


def test_rows_without_a_target_are_left_out_first(gate):
    X, y = gate
    more = pd.concat([X, pd.DataFrame({"sky": ["snow", "rain"], "road": ["d", "d"]})])
    model = NaiveBayes().fit(more, [*y, None, ""])
    np.testing.assert_allclose(model.predict_proba(X), NaiveBayes().fit(X, y).predict_proba(X))
    assert "2 rows without a target" in model.notes_[0].message


def test_costs_move_the_decision_but_not_the_posterior(gate):
    model = NaiveBayes().fit(*gate)
    row = pd.DataFrame({"sky": ["fog"]})
    odds = (4 / 7 * 2 / 6) / (3 / 7 * 1 / 5)  # For open.
    for miss, decision in ((odds * 0.99, "open"), (odds * 1.01, "shut")):
        for costs in ({"shut": {"open": miss}}, [[0, 1], [miss, 0]]):
            costly = model.with_settings(costs=costs)
            assert costly.predict(row).tolist() == [decision] == [costly.explain(row).prediction]
            assert costly.predict_proba(row)[0, 0] == pytest.approx(odds / (1 + odds))


def test_the_prior_is_never_tempered(gate):
    model = NaiveBayes(temperature=2, priors={"shut": 0.1, "open": 0.9}).fit(*gate)
    odds = 9 * ((2 / 6) / (1 / 5)) ** 0.5
    assert model.explain({"sky": "fog"}).posterior["open"] == pytest.approx(odds / (1 + odds))


def test_dates_count_as_days():
    days = pd.to_datetime(["2020-01-01", "2020-01-03", "2020-01-11", "2020-01-13"])
    model = NaiveBayes(kinds={"day": "gaussian"}).fit(pd.DataFrame({"day": days}), list("aabb"))
    for day in (pd.Timestamp("2020-01-02"), "2020-01-02"):
        density = np.exp(model.explain({"day": day}).log_likelihood.loc["day", "a"])
        assert density == pytest.approx((2 * np.pi) ** -0.5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"family": "bernoulli"}, "no family 'bernoulli'"),
        ({"family": "gaussian"}, "Try the family auto or categorical"),
        ({"kinds": {"skye": "text"}}, "Did you mean 'sky'?"),
        ({"kinds": {"sky": "normal"}}, "no kind 'normal'"),
        ({"kinds": {"sky": "gaussian"}}, "'sky' cannot be gaussian"),
        ({"smoothing": -1}, "0 or more"),
        ({"smoothing": float("nan")}, "0 or more"),
        ({"temperature": 0}, "more than 0"),
        ({"variance": "n"}, '"mle", "sample" or "shared"'),
        ({"priors": [0.5, 0.6]}, "sum to 1.1"),
        ({"priors": {"open": 1}}, "lack the class 'shut'"),
        ({"costs": {"closed": {"open": 5}}}, "name 'closed'"),
        ({"costs": [1, 5]}, "a row and a column"),
        ({"bins": [3, 1]}, "edges that increase"),
    ],
)
def test_bad_settings_name_their_cause(gate, settings, message):
    with pytest.raises(InputError, match=re.escape(message)):
        NaiveBayes(**settings).fit(*gate)


def test_bad_rows_name_their_cause(gate):
    X, y = gate
    model = NaiveBayes().fit(X, y)
    refusals = {
        "only one class, 'open'": lambda: NaiveBayes().fit(X[:3], y[:3]),
        "no rows to learn from": lambda: NaiveBayes().fit(X[:0], y[:0]),
        "is continuous": lambda: NaiveBayes().fit(X, [0.1, 0.2, 0.3, 0.4, 0.5]),
        "limit is 500 classes": lambda: NaiveBayes().fit(np.zeros((501, 1)), np.arange(501)),
        "More than one column is called 'sky'": lambda: model.predict(X[["sky", "sky"]]),
        "None of the model's columns": lambda: model.predict(pd.DataFrame({"other": [1]})),
        "making it text needs the rows": lambda: model.with_settings(kinds={"sky": "text"}),
        "Another family needs the rows": lambda: model.with_settings(family="gaussian"),
        "Did you mean 'smoothing'": lambda: model.with_settings(smothing=2),
        "'F' in class 'b' sum to 0.9": lambda: NaiveBayes.from_parameters(
            {"a": 0.5, "b": 0.5}, {"F": {"a": {0: 1}, "b": {0: 0.5, 1: 0.4}}}
        ),
    }
    for message, refused in refusals.items():
        with pytest.raises(InputError, match=re.escape(message)):
            refused()


def test_durations_count_as_days():
    waits = pd.DataFrame({"wait": pd.to_timedelta([12, 60, 240, 290], "h")})
    model = NaiveBayes().fit(waits, pd.array([0, 0, 1, 1], "Int64"))
    density = np.exp(model.explain({"wait": pd.Timedelta(hours=36)}).log_likelihood.loc["wait", 0])
    assert density == pytest.approx((2 * np.pi) ** -0.5)
