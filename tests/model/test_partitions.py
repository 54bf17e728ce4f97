import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

from nbviz import InputError, NaiveBayes
from nbviz.model.scorer import Model
from tests.headless import run_page, text_of
from tests.tables import KINDS, WEIGHTED, mixed


@pytest.mark.slow
def test_a_cluster_gives_the_model_that_one_process_gives(tmp_path):
    X, y = mixed(rows=600)
    table = X.assign(label=y).sort_values("label", ignore_index=True)  # Classes come late.
    table.loc[:59, "label"] = None  # The first partition has nothing to learn from.
    table.loc[599, "colour"] = "late"
    parts = dd.from_pandas(table, npartitions=10)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster):
        spread = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(
            parts.drop(columns="label"), parts["label"]
        )
        scored = spread.predict_proba(parts)
        np.testing.assert_array_equal(spread.predict_proba(parts, lazy=True).compute(), scored)
    whole = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(table.drop(columns="label"), table["label"])
    np.testing.assert_allclose(scored, whole.predict_proba(table), atol=1e-9)
    spread.save(tmp_path / "model.json")
    page = run_page("data", (tmp_path / "model.json").read_bytes())
    assert "540 rows in 3 classes, to predict 'label'" in text_of(page.main)


def test_the_target_must_be_partitioned_too():
    X, y = mixed()
    with pytest.raises(InputError, match="must be a Dask Series"):
        NaiveBayes().fit(dd.from_pandas(X, npartitions=2), y)


@pytest.fixture
def partitioned():
    """A model, its rows, and the same rows in four partitions, of which the second is empty."""
    X, y = mixed(rows=80)
    model = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(X, y)
    X = X.assign(id=X.index)
    X.loc[[3, 70], "colour"] = "late"
    parts = dd.from_pandas(X, npartitions=4)
    return model, X[X["id"] // 20 != 1], parts[parts["id"] // 20 != 1]


@pytest.mark.parametrize("method", ["predict", "predict_proba", "predict_log_proba"])
def test_partitions_are_scored_one_by_one(partitioned, method, monkeypatch):
    model, X, parts = partitioned
    expected, sizes, score = getattr(model, method)(X), [], Model.score
    monkeypatch.setattr(Model, "score", lambda m, rows: sizes.append(len(rows)) or score(m, rows))
    with pytest.warns(UserWarning, match="left out in 2 rows: 'late'"):
        answers = getattr(model, method)(parts)
    assert sorted(sizes) == [0, 20, 20, 20]
    assert (type(answers), answers.dtype) == (np.ndarray, expected.dtype)
    assert answers.ravel().tolist() == pytest.approx(expected.ravel().tolist())


def test_lazy_answers_wait_to_be_computed(partitioned):
    model, X, parts = partitioned
    read = []
    watched = parts.map_partitions(lambda part: read.append(len(part)) or part, meta=parts)
    chances, decisions = model.predict_proba(watched, lazy=True), model.predict(watched, lazy=True)
    assert read == []
    expected = pd.DataFrame(model.predict_proba(X), X.index, model.classes_)
    pd.testing.assert_frame_equal(chances.compute(), expected)
    assert parts.assign(said=decisions).compute()["said"].tolist() == model.predict(X).tolist()
    with pytest.raises(InputError, match="needs a Dask DataFrame"):
        model.predict(X, lazy=True)
    with pytest.raises(InputError, match="None of the model's columns"):
        model.predict(parts[["id"]], lazy=True)
