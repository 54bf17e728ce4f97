"""A sorted file's first chunk misleads about most columns. The tables are generated."""

import json
import warnings
from functools import partial

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from nbviz import InputError, NaiveBayes, read_table
from nbviz.cli import main
from nbviz.commands import inputs
from nbviz.table.reader import read_chunks

ROWS, CHUNK = 30_000, 3000
# What each column is, to someone who has seen all of it.
KINDS = {
    "row": "ignore",  # It counts the rows.
    "age": "gaussian",  # The table is sorted by it, so it starts with five values.
    "children": "gaussian",  # Three late rows take it past ten values.
    "size": "categorical",  # Numbers at first, and then words.
    "postcode": "categorical",  # None repeats at first, and in the end each has five rows.
    "reference": "ignore",  # One value at first, and then an ID.
    "balance": "gaussian",  # All 0 at first.
    "claims": "binned",  # All 0 but at first.
    "income": "gaussian",  # -999 comes late.
    "branch": "categorical",  # One late leading zero makes them words.
    "late": "gaussian",  # Empty at first.
    "colour": "categorical",  # The rarer spelling comes first.
    "outcome": "ignore",  # The target again, which shows only once both classes have come.
}


def sorted_table():
    random, at = np.random.default_rng(0), np.arange(ROWS)
    early, late = at < CHUNK + 100, at >= ROWS - 2 * CHUNK
    label = np.where(~early & (random.random(ROWS) < at / ROWS), "yes", "no")
    shifted = random.normal(size=ROWS) + (label == "yes")
    table = {
        "row": at + 1,
        "age": 20 + at // 600,
        "children": np.append(at[3:] % 9, [12, 13, 14]),
        "size": np.where(early, (at % 40).astype(str), np.where(shifted > 1, "L", "S")),
        "postcode": [f"P{n}" for n in at % (ROWS // 5)],
        "reference": np.where(early, "none yet", [f"R{n}" for n in at]),
        "balance": np.where(early, 0, shifted.round(3)),
        "claims": np.where(early, random.random(ROWS).round(4), 0),
        "income": np.where(late & (at % 50 == 0), -999, (50 + 5 * shifted).round(2)),
        "branch": np.where(at == ROWS - 500, "007", (at % 50).astype(str)),
        "late": np.where(late, shifted.round(2), np.nan),
        "colour": np.where(at % 2, "blue", np.where(early, "RED", "red")),
        "outcome": np.where(label == "yes", "left", "stayed"),
    }
    return pd.DataFrame(table | {"label": label})


def fitted(X, y, **keywords):
    with warnings.catch_warnings(action="ignore"):
        return NaiveBayes(**keywords).fit(X, y)


def assert_the_same(streamed, whole, X):
    assert streamed.kinds_ == whole.kinds_
    with warnings.catch_warnings(action="ignore"):
        np.testing.assert_allclose(streamed.predict_proba(X), whole.predict_proba(X), atol=1e-9)


@pytest.fixture
def passes(monkeypatch):
    made = []
    small = partial(read_chunks, rows=CHUNK)
    monkeypatch.setattr(inputs, "read_chunks", lambda *given: made.append(1) or small(*given))
    return made


def streamed(path, *flags):
    saved = path.with_suffix(".json")
    assert main(["fit", str(path), "--target", "label", "-o", str(saved), *flags]) == 0
    return NaiveBayes.load(saved)


def read_whole(path):
    with warnings.catch_warnings(action="ignore"):
        X = read_table(path)
    return X, X.pop("label")


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_a_sorted_file_gives_the_model_of_the_whole(suffix, tmp_path, passes, capsys):
    getattr(sorted_table(), f"to_{suffix}")(path := tmp_path / f"table.{suffix}", index=False)
    model, (X, y) = streamed(path), read_whole(path)
    assert model.kinds_ == KINDS
    assert model.fitted_model().settings.codes_of("income") == (-999,)
    assert_the_same(model, fitted(X, y), X)
    assert "as missing" not in capsys.readouterr().err
    if suffix == "csv":
        assert '"RED"' not in json.dumps(json.loads(path.with_suffix(".json").read_text()))


def test_a_shuffled_file_is_read_once(tmp_path, passes):
    table = sorted_table()[["age", "size", "balance", "late", "label"]].sample(
        frac=1, random_state=0
    )
    table.to_csv(path := tmp_path / "table.csv", index=False)
    X, y = read_whole(path)
    assert_the_same(streamed(path), fitted(X, y), X)
    assert len(passes) == 1


def test_a_first_chunk_with_nothing_to_learn_from_and_no_time_of_day(tmp_path, passes):
    at = np.arange(3 * CHUNK)
    when = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.where(at < 4000, at * 24, at), unit="h")
    table = pd.DataFrame({"when": when, "x": np.where(at < 4000, np.nan, at % 97), "label": at % 2})
    table.to_csv(path := tmp_path / "table.csv", index=False)
    X, y = read_whole(path)
    assert_the_same(streamed(path), fitted(X, y), X)
    dated = streamed(path, "--dates", "when")
    assert dated.kinds_["when (hour)"] == "categorical"
    assert_the_same(dated, fitted(X, y, dates=["when"]), X)


@pytest.mark.parametrize("family", ["auto", "categorical", "multinomial"])
def test_sorted_partitions_give_the_model_of_the_whole(family):
    table = sorted_table()
    parts, X = dd.from_pandas(table, npartitions=10), table.drop(columns="label")
    whole = fitted(X, table["label"], family=family)
    assert_the_same(fitted(parts[list(X)], parts["label"], family=family), whole, X)


def test_a_late_value_that_a_named_kind_refuses_is_named():
    parts = dd.from_pandas(sorted_table(), npartitions=10)
    with pytest.raises(InputError, match="negative values in 'income'"):
        fitted(parts[["income"]], parts["label"], kinds={"income": "counts"})
