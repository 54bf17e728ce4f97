import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from nbviz import InputError, NaiveBayes, cross_validate
from nbviz.storage import saved_model
from tests.tables import KINDS, mixed, saved_bytes, smoothings, tables, weightings

POOL = {"colour": {"warm": ["r", "m", "never"], "g": ["c"]}}
EDITS = {"colour": {"r": "warm", "m": "warm", "never": "warm", "c": "g"}}
NEW = mixed(seed=99, rows=30)[0]
NEW.loc[:2, "colour"] = ["never", "warm", "stranger"]
HOMES = pd.DataFrame({"home": ["own"] * 4 + ["rent"] * 3 + ["boat"] * 2 + ["van"]})
LOANS = ["good"] * 3 + ["bad", "good", "bad", "bad", "good", "bad", "bad"]
MOBILE = {"home": {"mobile": ["boat", "van"]}}


@given(tables, smoothings, weightings)
def test_a_pool_equals_an_edited_file(table, smoothing, weighting):
    X, y = table
    settings = {"kinds": KINDS, "smoothing": smoothing, **weighting}
    expected = NaiveBayes(**settings).fit(X.replace(EDITS), y).predict_proba(NEW.replace(EDITS))
    pooled = NaiveBayes(pool=POOL, **settings).fit(X, y)
    later = NaiveBayes(**settings).fit(X, y).with_settings(pool=POOL)
    saved = saved_model.loads(saved_bytes(pooled))
    for model in (pooled, later, NaiveBayes.holding(saved.model)):
        np.testing.assert_allclose(model.predict_proba(NEW), expected, atol=1e-9)
    np.testing.assert_allclose(pooled.explain(NEW.iloc[0]).posterior, expected[0], atol=1e-9)


def test_folds_pool_as_an_edited_file_does():
    X, y = mixed()
    settings = {"kinds": KINDS, "pairs": {("colour", "height"): (None, [0, 1.5])}}
    pooled = cross_validate(NaiveBayes(pool=POOL, **settings), X, y)
    edited = cross_validate(NaiveBayes(**settings), X.replace(EDITS), y)
    assert pooled.log_loss == pytest.approx(edited.log_loss)


def test_the_arithmetic_shows_the_pooled_counts():
    why = NaiveBayes(pool=MOBILE).fit(HOMES, LOANS).explain({"home": "Van"})
    (factor,) = why.factors
    assert factor.arithmetic == ("(2 + 1) / (5 + 3)", "(1 + 1) / (5 + 3)")
    assert why.label(factor) == "home = Van (pooled as mobile)"
    assert why.posterior["bad"] == pytest.approx(3 / 5)


def test_a_table_says_what_its_cells_are_made_of():
    model = NaiveBayes(pool=MOBILE).fit(HOMES, LOANS).fitted_model()
    table, members = model.touching["home"][0].likelihood.table, model.members("home")
    assert table.values == ["mobile", "own", "rent"]
    assert table.counts.tolist() == [[2, 1, 2], [1, 3, 1]]
    assert members.values == ["boat", "own", "rent", "van", "mobile"]
    assert members.cells.tolist() == [0, 1, 2, 0, 0]
    assert members.counts.sum(axis=0).tolist() == [2, 4, 3, 1, 0]


def test_numbers_that_are_categories_can_be_pooled():
    X = pd.DataFrame({"rooms": [1.0, 1, 2, 2, 3, 3, 4, 4]})
    model = NaiveBayes(pool={"rooms": {"3+": [3, 4.0]}}).fit(X, [*"aaabbbba"])
    assert model.explain({"rooms": 4}).factors[0].arithmetic[1] == "(3 + 1) / (4 + 3)"


def test_stated_probabilities_add_up_in_a_pool():
    shares = {"a": {"x": 0.1, "y": 0.2, "z": 0.7}, "b": {"x": 0.5, "y": 0.4, "z": 0.1}}
    model = NaiveBayes.from_parameters({"a": 0.5, "b": 0.5}, {"f": shares})
    pooled = model.with_settings(pool={"f": {"xy": ["x", "y"]}})
    assert pooled.explain({"f": "x"}).posterior["a"] == pytest.approx(0.3 / 1.2)


@pytest.mark.parametrize(
    ("pool", "message"),
    [
        ({"home": {"a": ["boat"], "b": ["van", "boat"]}}, "'boat' of 'home' is in two pools"),
        ({"home": {"boat": ["van"], "b": ["own", "boat"]}}, "'boat' of 'home' is in two pools"),
        ({"hom": {"a": ["boat"]}}, "Did you mean 'home'"),
        ({"home": ["boat", "van"]}, "pools by name"),
        ({"home": {"a": "boat"}}, "must list its values"),
        ({"home": {" ": ["boat"]}}, "has no name"),
    ],
)
def test_a_bad_pool_is_refused_and_changes_nothing(pool, message):
    model = NaiveBayes().fit(HOMES, LOANS)
    before = model.predict_proba(HOMES)
    with pytest.raises(InputError, match=message):
        model.with_settings(pool=pool)
    with pytest.raises(InputError, match=message):
        model.set_params(pool=pool).fit(HOMES, LOANS)
    np.testing.assert_array_equal(model.predict_proba(HOMES), before)


@pytest.mark.parametrize(
    ("settings", "note"),
    [
        ({"bins": {"height": [0, 1]}}, "height: its bins have no effect"),
        ({"bins": 4}, "no column is binned"),
        ({"variance": "sample", "kinds": {"height": "binned"}}, "variance has no effect"),
        ({"pool": {"height": {"low": [0, 1]}}}, "height: its pools have no effect"),
        ({"pool": {"colour": {"warm": ["r", "rde"]}}}, "a pool lists 'rde', which no training row"),
    ],
)
def test_a_setting_with_no_effect_gets_a_note(settings, note):
    X, y = mixed()
    X = X[["colour", "height"]]
    assert NaiveBayes().fit(X, y).notes_ == ()
    (said,) = NaiveBayes(**settings).fit(X, y).notes_
    assert note in str(said)


def test_the_note_goes_when_the_setting_does():
    model = NaiveBayes(bins={"height": [0, 1]}).fit(mixed()[0][["height"]], mixed()[1])
    assert model.notes_
    assert not model.with_settings(bins=6).notes_
