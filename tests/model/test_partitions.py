import dask.dataframe as dd
import numpy as np
import pytest
from distributed import Client, LocalCluster

from nbviz import InputError, NaiveBayes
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
    whole = NaiveBayes(kinds=KINDS, **WEIGHTED).fit(table.drop(columns="label"), table["label"])
    np.testing.assert_allclose(spread.predict_proba(table), whole.predict_proba(table), atol=1e-9)
    spread.save(tmp_path / "model.json")
    page = run_page("data", (tmp_path / "model.json").read_bytes())
    assert "540 rows, 3 classes of 'label'" in text_of(page.main)


def test_the_target_must_be_partitioned_too():
    X, y = mixed()
    with pytest.raises(InputError, match="must be a Dask Series"):
        NaiveBayes().fit(dd.from_pandas(X, npartitions=2), y)
