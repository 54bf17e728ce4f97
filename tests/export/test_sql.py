"""The SQL runs on real databases, and is held to the model."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import exp

from nbviz import InputError, NaiveBayes, load_example, to_sql
from nbviz.export.sql.dialects import TESTED, TRANSLATED
from tests.export import cases
from tests.export.cases import assert_scored_alike
from tests.programs import postgres_server
from tests.tables import KINDS, mixed, smoothings, weightings

TABLE = 'new "rows".v1'
TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP", "m": "INTERVAL"}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


class Database:
    def __init__(self, dialect, connection):
        self.dialect, self.connection = dialect, connection

    def load(self, frame):
        frame = frame.assign(id=range(len(frame)))
        types = [TYPES.get(dtype.kind, "TEXT") for dtype in frame.dtypes]
        columns = ", ".join(f"{quoted(n)} {t}" for n, t in zip(frame, types, strict=True))
        self.connection.execute(f"DROP TABLE IF EXISTS {quoted(TABLE)}")
        self.connection.execute(f"CREATE TABLE {quoted(TABLE)} ({columns})")
        marks = ", ".join(["%s" if self.dialect == "postgres" else "?"] * len(types))
        rows = ", ".join([f"({marks})"] * len(frame))
        values = [*map(self.stored, frame.astype(object).to_numpy().ravel())]
        self.connection.execute(f"INSERT INTO {quoted(TABLE)} VALUES {rows}", values)

    def stored(self, value):
        if self.dialect == "sqlite" and isinstance(value, pd.Timestamp | pd.Timedelta):
            return str(value) if isinstance(value, pd.Timestamp) else value / pd.Timedelta(days=1)
        return None if pd.isna(value) else value

    def score(self, model, new):
        """The predictions and the probabilities, in the order of the rows."""
        self.load(new)
        cursor = self.connection.execute(to_sql(model, TABLE, self.dialect, keep=["id"]))
        names = [column[0] for column in cursor.description]
        assert names == ["id", "prediction", *(f"P({name})" for name in model.classes_)]
        rows = sorted(cursor.fetchall())
        return [row[1] for row in rows], [row[2:] for row in rows]


@pytest.fixture(scope="module", params=TESTED)
def database(request):
    """Where there are time zones, the session's is far from UTC."""
    if request.param == "postgres":
        opened = postgres_server()
    else:
        opened = closing({"duckdb": duckdb, "sqlite": sqlite3}[request.param].connect(":memory:"))
    with opened as connection:
        if request.param != "sqlite":
            connection.execute("SET TIME ZONE 'Asia/Shanghai'")
        yield Database(request.param, connection)


@pytest.mark.parametrize("case", cases.CASES)
def test_a_database_scores_as_the_model_does(database, case):
    model, new = case()
    assert_scored_alike(model, new, *database.score(model, new))


def test_a_zero_rules_a_class_out_and_two_leave_the_priors(database):
    predictions, probabilities = database.score(*cases.no_smoothing())
    assert predictions == [0, 0, 1, 1]
    np.testing.assert_allclose(probabilities, [[1, 0], [0.6, 0.4], [0, 1], [0, 1]])


@st.composite
def models(draw):
    classes = draw(st.integers(2, 4))
    shares = st.lists(st.integers(1, 9), min_size=classes, max_size=classes)
    chosen = {
        "smoothing": smoothings,
        "variance": st.sampled_from(["mle", "sample", "shared"]),
        "bins": st.sampled_from([2, 6, "supervised", [25, 40.5]]),
        "temperature": st.sampled_from([1, 0.5, 3]),
        "priors": st.none() | shares.map(lambda each: np.divide(each, sum(each))),
        "costs": st.none() | st.lists(shares, min_size=classes, max_size=classes),
        "pool": st.sampled_from([None, {"colour": {"warm": ["r", "m", "y"]}}]),
    }
    if classes == 2:
        chosen["threshold"] = st.sampled_from([None, {"class 0": 0.3}, {"class 1": 0.85}])
        chosen["monotone"] = st.sampled_from([None, {"age": "class 0"}, {"age": "class 1"}])
    seed, rows = draw(st.integers(0, 10_000)), draw(st.integers(8, 80))
    missing = draw(st.sampled_from([0, 0.1, 0.5]))
    arguments = draw(st.fixed_dictionaries(chosen)) | draw(weightings)
    # Under the usual floor a class with one value has logs near −10⁹, which hold only 7 decimals.
    return cases.every_kind(seed, rows, classes, missing, variance_floor=1e-3, **arguments)


@pytest.mark.slow
@settings(max_examples=30)
@given(drawn=models())
def test_any_table_and_settings(database, drawn):
    model, new = drawn
    assert_scored_alike(model, new, *database.score(model, new))


@pytest.mark.parametrize("arguments", [{}, {"cap": 50, "weights": {"weight": 2}, "temperature": 4}])
def test_a_parzen_curve_is_as_close_as_the_comment_says(database, arguments):
    X, y = mixed(rows=90)
    X.loc[0, "weight"] = 60  # A lone kernel, far from the rest.
    model = NaiveBayes(kinds={"weight": "parzen"}, **arguments).fit(X[["weight"]], y)
    comment = " ".join(to_sql(model, TABLE).split()).replace("−", "-")
    low, high = map(float, re.search(r"model's from (\S+) to (\S+)\. ", comment).groups())
    error = float(re.search(r"off by more than (\S+)\. ", comment)[1])
    assert error <= 1e-4
    values = [*np.linspace(low, high, 200), *np.linspace(-2, 65, 800), np.nan]
    new = pd.DataFrame({"weight": values})
    assert_scored_alike(model, new, *database.score(model, new), within=error)


def test_many_classes_and_a_far_value_do_not_overflow(database):
    X, y = mixed(rows=400, classes=20)
    model = NaiveBayes().fit(X[["colour", "height"]], y)
    new = pd.DataFrame({"colour": "r", "height": [1.0, 1e6, -1e100, np.inf]})
    assert_scored_alike(model, new, *database.score(model, new))


def test_a_column_that_the_table_lacks_is_an_error(database):
    model, new = cases.stated()
    with pytest.raises(Exception, match="photo"):
        database.score(model, new.drop(columns="photo"))


def test_times_with_a_zone_are_taken_in_utc(database):
    when = pd.Series(pd.date_range("2024-01-31 18:00", periods=12, freq="h", tz="UTC"))
    X = pd.DataFrame({"when": when})
    model = NaiveBayes(dates=["when"]).fit(X, [0] * 5 + [1] * 7)
    kind = "TEXT" if database.dialect == "sqlite" else "TIMESTAMPTZ"
    rows = ", ".join(f"('{moment.tz_convert('America/Lima')}')" for moment in when)
    database.connection.execute(f'CREATE TABLE zoned ("when" {kind})')
    database.connection.execute(f"INSERT INTO zoned VALUES {rows}")
    scored = database.connection.execute(to_sql(model, "zoned", database.dialect)).fetchall()
    np.testing.assert_allclose([row[1:] for row in scored], model.predict_proba(X), atol=1e-9)


def test_the_terms_are_those_of_an_explanation():
    X = load_example("penguins")
    model = NaiveBayes().fit(X.drop(columns="species"), X["species"])
    query = sqlglot.parse_one(to_sql(model, ("zoo", "birds")), dialect="duckdb")
    terms = next(each for each in query.find_all(exp.Subquery) if each.alias == "terms")
    with duckdb.connect() as connection:
        connection.register("first_row", X[:1])
        connection.execute("CREATE SCHEMA zoo; CREATE TABLE zoo.birds AS FROM first_row")
        row = connection.execute(terms.this.sql("duckdb")).df().iloc[0]
    logs = model.explain(X.iloc[0]).log_likelihood.stack()
    assert row.to_dict() == pytest.approx({" | ".join(names): log for names, log in logs.items()})


@pytest.mark.parametrize("dialect", TRANSLATED)
def test_a_translation_is_one_select_that_keeps_every_value_as_text(dialect):
    text = to_sql(cases.awkward()[0], TABLE, dialect)
    (query,) = sqlglot.parse(text, dialect=dialect)
    assert {each.name for each in query.find_all(exp.Literal, exp.National)} >= set(cases.AWKWARD)
    assert "not tested" in " ".join(text.split())
    assert isinstance(
        sqlglot.parse_one(to_sql(cases.dated()[0], "t", dialect), dialect), exp.Select
    )


def test_what_cannot_be_written_is_refused_with_the_cause():
    X, y = mixed()
    with pytest.raises(InputError, match="reads 'remark' as text"):
        to_sql(NaiveBayes(kinds=KINDS).fit(X, y), "t")
    model = cases.stated()[0]
    with pytest.raises(InputError, match=r"no SQL dialect 'postgress'.*'postgres'"):
        to_sql(model, "t", "postgress")
    with pytest.raises(InputError, match="Name the table"):
        to_sql(model, "")
    with pytest.raises(InputError, match="'Prediction' cannot be kept"):
        to_sql(model, "t", keep=["Prediction"])
    with pytest.raises(InputError, match="must be nbviz's NaiveBayes"):
        to_sql("model.json", "t")
    with pytest.raises(InputError, match="reads 'when' as a date"):
        to_sql(cases.dated()[0], "t", "oracle")


@pytest.mark.slow
def test_a_wide_model_runs_or_is_refused():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 1100))).add_prefix("x")
    model = NaiveBayes().fit(X, [0, 1] * 20)
    with duckdb.connect() as connection:
        connection.register("t", X)
        scored = connection.execute(to_sql(model, "t")).df()
    assert_scored_alike(model, X, scored.pop("prediction"), scored)
    with pytest.raises(InputError, match=r"2,200 columns.* PostgreSQL allows 1,600"):
        to_sql(model, "t", "postgres")


@pytest.mark.slow
def test_sqlglot_loads_only_on_use():
    pages = "from tests.headless import run_page; run_page('explain')"
    script = f"import sys; from nbviz import NaiveBayes; {pages}; print('sqlglot' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_a_saved_model_remembers_which_words_were_counted_as_dates(tmp_path):
    model = cases.written_dates_as_numbers()[0]
    model.save(tmp_path / "model.json")
    assert to_sql(NaiveBayes.load(tmp_path / "model.json"), TABLE) == to_sql(model, TABLE)
