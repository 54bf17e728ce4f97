"""The SQL and `log_ratios` beside `predict_proba`, on 1,000,000 × 20. Their answers must agree."""

from collections.abc import Iterator

import duckdb
import numpy as np

from benchmarks.measure import ROWS, Ratio, mixed, timed
from nbviz import NaiveBayes, log_ratios, to_sql


def run() -> Iterator[Ratio]:
    X = mixed(ROWS)
    y = X.pop("label")
    model = NaiveBayes().fit(X, y)
    predicting, expected = timed(lambda: model.predict_proba(X))

    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        database.register("frame", X)
        database.execute("CREATE TABLE new_rows AS FROM frame")
        query = to_sql(model, "new_rows")
        querying, scored = timed(lambda: database.execute(query).df(), repeats=3)
    np.testing.assert_allclose(scored.drop(columns="prediction"), expected, rtol=0, atol=1e-9)
    yield Ratio("Scoring in DuckDB, from its own table / predict_proba", querying, predicting)

    explaining, ratios = timed(lambda: log_ratios(model, X, *model.classes_[:2]))
    np.testing.assert_allclose(
        ratios.sum(axis=1), np.log(expected[:, 0] / expected[:, 1]), atol=1e-9
    )
    yield Ratio("log_ratios / predict_proba", explaining, predicting, at_most=2)
