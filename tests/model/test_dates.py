import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from nbviz import InputError, NaiveBayes, compare, cross_validate, flips, shift
from nbviz.errors import NoteWarning
from nbviz.storage import saved_model
from tests.tables import saved_bytes

PARTS = ["when (weekday)", "when (month)", "when (hour)"]


def orders(rows=200):
    random = np.random.default_rng(0)
    minutes = pd.to_timedelta(random.integers(0, 60 * 24 * 900, rows), "min")
    X = pd.DataFrame({"when": pd.Timestamp("1969-03-01") + minutes, "x": random.normal(size=rows)})
    y = np.where(random.random(rows) < X["when"].dt.hour / 24, "late", "on time")
    X.loc[3, "when"] = pd.NaT
    return X, y


def by_hand(X):
    when = X["when"].dt
    parts = [when.day_name(), when.month_name(), when.hour.astype("Int64").astype("string")]
    return X.assign(**dict(zip(PARTS, parts, strict=True)))


@pytest.mark.parametrize("written", [lambda d: d, lambda d: d.dt.strftime("%Y-%m-%d %H:%M")])
def test_the_parts_are_features_like_any_other(written):
    X, y = orders()
    settings = {
        "weights": {"when (month)": 0.3},
        "pairs": [("when (weekday)", "when (hour)")],
        "pool": {"when (weekday)": {"weekend": ["Saturday", "Sunday"]}},
    }
    plain = NaiveBayes(kinds=dict.fromkeys(PARTS, "categorical"), **settings)
    expected = plain.fit(by_hand(X), y).predict_proba(by_hand(X))
    given = X.assign(when=written(X["when"]))
    model = NaiveBayes(dates=["when"], **settings).fit(given, y)
    assert list(model.kinds_) == ["when", "x", *PARTS]
    assert model.kinds_["when"] == "ignore"
    assert (list(model.feature_names_in_), model.n_features_in_) == (["when", "x"], 2)
    assert model.notes_ == ()
    saved = saved_model.loads(saved_bytes(model))
    pieces = clone(model).partial_fit(given[:50], y[:50]).partial_fit(given[50:], y[50:])
    for each in (model, pieces, NaiveBayes.holding(saved.model)):
        np.testing.assert_allclose(each.predict_proba(given), expected)
    np.testing.assert_allclose(model.predict_proba(given.to_numpy()), expected)
    np.testing.assert_allclose(model.explain(given.iloc[7]).posterior, expected[7])
    held_out = cross_validate(plain, by_hand(X), y).log_loss
    assert cross_validate(model, given, y).log_loss == pytest.approx(held_out)


def test_dask_gives_the_same_model():
    dask = pytest.importorskip("dask.dataframe")
    X, y = orders()
    table = dask.from_pandas(X.assign(y=y), npartitions=3)
    model = NaiveBayes(
        dates=["when"], monotone={"x": "late"}, pool={"when (hour)": {"night": [0, 1, 2]}}
    )
    counted = clone(model).fit(table[["when", "x"]], table["y"])
    np.testing.assert_allclose(counted.predict_proba(X), model.fit(X, y).predict_proba(X))


def test_a_row_is_explained_by_its_parts_in_the_order_of_the_calendar():
    model = NaiveBayes(family="gaussian", dates="when").fit(*orders())
    why = model.explain({"when": "2024-02-29 17:00"})
    assert [factor.value for factor in why.factors[1:]] == ["Thursday", "February", "17"]
    assert model.fitted_model().members(PARTS[0]).values[:2] == ["Monday", "Tuesday"]
    what_if = model.explain({"when": "2024-02-29 17:00", "when (weekday)": "Monday"})
    assert [factor.value for factor in what_if.factors[1:3]] == ["Monday", "February"]


def test_a_changed_date_changes_its_parts_and_a_locked_one_locks_them():
    X, y = orders()
    model = NaiveBayes(dates=["when"]).fit(X, y)
    later = X.assign(when=X["when"] + pd.Timedelta(hours=30))
    moved = shift(model, X, {"when": lambda when: when + pd.Timedelta(hours=30)})
    np.testing.assert_allclose(moved["after"], model.predict_proba(later).mean(axis=0))
    assert "when (hour)" in set(flips(model, X.iloc[0])["feature"])
    assert set(flips(model, X.iloc[0], locked="when")["feature"]) <= {"x"}


def test_the_rivals_get_the_parts_too():
    X, y = orders()
    plain = NaiveBayes(kinds=dict.fromkeys(PARTS, "categorical"))
    expected = compare(plain, by_hand(X)[:150], y[:150], test=(by_hand(X)[150:], y[150:])).scores
    scores = compare(NaiveBayes(dates=["when"]), X[:150], y[:150], test=(X[150:], y[150:])).scores
    rivals = ["naive Bayes", "logistic regression"]
    np.testing.assert_allclose(scores["log_loss"][rivals], expected["log_loss"][rivals], rtol=1e-3)


def test_the_columns_of_an_array_keep_their_positions():
    X, y = orders()
    by_position = NaiveBayes(dates=[0], monotone={1: "late"}).fit(X.to_numpy(), y)
    by_name = NaiveBayes(dates=["when"], monotone={"x": "late"}).fit(X, y)
    np.testing.assert_allclose(by_position.predict_proba(X.to_numpy()), by_name.predict_proba(X))


def test_there_is_an_hour_only_with_a_time_of_day():
    X, y = orders()
    model = NaiveBayes(dates=["when"]).fit(X.assign(when=X["when"].dt.normalize()), y)
    assert list(model.kinds_) == ["when", "x", *PARTS[:2]]
    assert "its hour is not used" in str(model.partial_fit(X, y).notes_)


@pytest.mark.parametrize(
    ("periods", "month"),
    [
        (["1981 Q1", "1981Q2", "Q3 1982"], "July"),
        (["2024-03", "2024-04", "2025-11"], "November"),
        (["Mar-2024", "APR2024", "November 2025"], "November"),
        (["Dec-98", "Apr-99", "Nov-00"], "November"),
    ],
)
def test_quarters_and_months_give_their_month_and_can_be_the_time(periods, month):
    X, y = pd.DataFrame({"when": periods * 4}), [*"aab"] * 4
    model = NaiveBayes(dates=["when"]).fit(X, y)
    assert model.kinds_ == {"when": "categorical", "when (month)": "categorical"}
    assert model.explain(X.iloc[2]).factors[1].value == month
    assert len(cross_validate(NaiveBayes(), X, y, time=X["when"]).folds) == 2


@pytest.mark.filterwarnings("ignore::nbviz.errors.NoteWarning")
@pytest.mark.parametrize("form", ["%d%b%Y:%H:%M:%S", "%Y/%m/%d %I:%M %p GMT+0", "%c"])
def test_words_that_the_note_offers_as_dates_give_the_parts_of_their_moments(form):
    X, y = orders()
    written = X.assign(when=X["when"].dt.strftime(form))
    assert NaiveBayes().fit(written, y).notes_[0].remedy.options == ("dates",)
    expected = NaiveBayes(dates=["when"]).fit(X, y).predict_proba(X)
    found = NaiveBayes(dates=["when"]).fit(written, y).predict_proba(written)
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%d-%b-%y"])
def test_words_that_one_row_could_not_settle_are_not_offered(form):
    X, y = orders()
    written = X.assign(when=X["when"].dt.strftime(form))
    (note,) = NaiveBayes().fit(written, y).notes_
    assert (note.message, note.remedy) == ("left out, because it holds dates.", None)
    with pytest.raises(InputError, match="order of day and month, or the century"):
        NaiveBayes(dates=["when"]).fit(written, y)


def test_what_is_not_a_date_is_named():
    X, y = orders()
    with pytest.raises(InputError, match="'x' cannot be taken as dates: it holds numbers"):
        NaiveBayes(dates=["x"]).fit(X, y)
    with pytest.raises(InputError, match="holds words such as 'late'"):
        NaiveBayes(dates=["when"]).fit(X.assign(when="late"), y)
    model = NaiveBayes(dates=["when"]).fit(X, y)
    with pytest.warns(NoteWarning, match="when: not dates .*'soon'"):
        model.predict(pd.DataFrame({"when": ["2024-03-01", "soon", None], "x": 0}))
    with pytest.warns(NoteWarning, match=r"Absent from the table, so left out: 'when'\.$"):
        model.predict(X[["x"]])
    with pytest.raises(InputError, match="need the rows"):
        model.with_settings(dates=None)
