"""The SQL runs on real databases, and is held to the model."""

import re
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import pytest
import sqlglot
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import exp

from nbviz import InputError, NaiveBayes, load_example, to_sql
from nbviz.export.sql.dialects import DIALECTS
from tests.export import cases
from tests.export.cases import assert_scored_alike
from tests.export.databases import DATABASES, TABLE
from tests.tables import KINDS, mixed, smoothings, weightings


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
    beyond = 1e200 if database.dialect == "mysql" else np.inf  # It has no infinity.
    new = pd.DataFrame({"colour": "r", "height": [1.0, 1e6, -1e100, beyond]})
    assert_scored_alike(model, new, *database.score(model, new))


def test_a_column_that_the_table_lacks_is_an_error(database):
    model, new = cases.stated()
    with pytest.raises(Exception, match="photo"):
        database.score(model, new.drop(columns="photo"))


def test_times_with_a_zone_are_taken_in_utc(database):
    when = pd.Series(pd.date_range("2024-01-31 18:00", periods=12, freq="h", tz="UTC"))
    X = pd.DataFrame({"when": when})
    model = NaiveBayes(dates=["when"]).fit(X, [0] * 5 + [1] * 7)
    kind = "TIMESTAMPTZ" if database.dialect in ("duckdb", "postgres") else "TEXT"
    in_lima = pd.DataFrame({"when": when.dt.tz_convert("America/Lima").astype(str)})
    assert_scored_alike(model, X, *database.score(model, in_lima, when=kind))


def test_130_classes_are_not_too_many(database):
    X = pd.DataFrame({"x": np.arange(260.0)})
    model = NaiveBayes(kinds={"x": "gaussian"}).fit(X, np.arange(260) // 2)
    assert_scored_alike(model, X, *database.score(model, X))


def test_a_table_may_have_the_name_of_a_step(database):
    model, new = cases.stated()
    database.insert(new)
    database.run(f"CREATE TABLE scores AS SELECT * FROM {database.quoted(TABLE)}")
    scored = database.run(to_sql(model, "scores", database.dialect)).fetchall()
    np.testing.assert_allclose([row[1:] for row in scored], model.predict_proba(new))


def test_columns_that_differ_only_in_case_are_told_apart_or_refused(database):
    X = pd.DataFrame({"Age": [1.0, 2, 3, 5], "age": [7.0, 5, 6, 1]})
    model = NaiveBayes().fit(X, [0, 0, 1, 1])
    if database.dialect == "postgres":
        assert_scored_alike(model, X, *database.score(model, X))
    else:
        with pytest.raises(InputError, match=r"cannot tell the columns 'Age'.* 'age' apart"):
            to_sql(model, TABLE, database.dialect)


def test_the_terms_are_those_of_an_explanation():
    X = load_example("penguins")
    model = NaiveBayes().fit(X.drop(columns="species"), X["species"])
    query = sqlglot.parse_one(to_sql(model, ("zoo", "birds")), dialect="duckdb")
    terms = query.select("*", append=False).from_("terms")
    with duckdb.connect() as connection:
        connection.register("first_row", X[:1])
        connection.execute("CREATE SCHEMA zoo; CREATE TABLE zoo.birds AS FROM first_row")
        row = connection.execute(terms.sql("duckdb")).df().iloc[0]
    logs = model.explain(X.iloc[0]).log_likelihood.stack()
    assert row.to_dict() == pytest.approx({" | ".join(names): log for names, log in logs.items()})


@pytest.mark.parametrize("dialect", sorted(DIALECTS.keys() - DATABASES.keys()))
def test_another_dialect_is_one_select_that_keeps_every_value_as_text(dialect):
    (query,) = sqlglot.parse(to_sql(cases.awkward()[0], TABLE, dialect), dialect=dialect)
    strings = {each.name for each in query.find_all(exp.Literal, exp.National)}
    assert strings >= {"".join(word.lower().split()) for word in cases.AWKWARD}
    assert isinstance(
        sqlglot.parse_one(to_sql(cases.dated()[0], "t", dialect), dialect), exp.Select
    )


@pytest.mark.parametrize("dialect", ["bigquery", "databricks"])
def test_names_are_plain_where_they_must_be(dialect):
    X = pd.DataFrame({"size (cm)": [1.0, 2, 3, 5, 6, 8]})
    model = NaiveBayes().fit(X, ["a b", "a b", "a(b", "a(b", "好", "好"])
    query = sqlglot.parse_one(to_sql(model, "t", dialect), dialect)
    assert query.named_selects == ["prediction", "p_a_b", "p_a_b_2", "p_好"]
    assert all(re.fullmatch(r"\w+", each.alias) for each in query.find_all(exp.Alias))


def test_snowflake_finds_a_table_that_was_made_without_quotes():
    model = NaiveBayes().fit(pd.DataFrame({"age": [1.0, 2], "top speed": [3.0, 5]}), [0, 1])
    query = to_sql(model, ("shop", "orders"), "snowflake", keep=["id"])
    for name in ('"SHOP"."ORDERS"', '"source"."AGE"', '"source"."ID"', '"source"."top speed"'):
        assert name in query


def test_sql_server_gets_only_what_it_has():
    query = to_sql(cases.hours_as_numbers()[0], "t", "tsql")
    assert "THEN CAST(1 AS BIT)" in query
    assert not re.search(r"GREATEST|LEAST|AS VARCHAR\(MAX", query)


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
    with pytest.raises(InputError, match="no SQL dialect 'oracle'"):
        to_sql(model, "t", "oracle")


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
