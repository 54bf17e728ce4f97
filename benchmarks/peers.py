"""The engine beside scikit-learn and pandas. Each pair's answers must agree.

Auto-tune is timed on the UCI adult table if the variable NBVIZ_ADULT gives the path of its CSV
file, with the target last. Otherwise it is timed on a generated table of that shape.
"""

import os
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OrdinalEncoder

from benchmarks.measure import (
    ROWS,
    Ratio,
    codes,
    labels,
    mixed,
    numbers,
    timed,
    weights_and_pairs,
    words,
)
from nbviz import NaiveBayes, auto_tune, cross_validate, read_table, smoothing_curve
from nbviz.errors import NoteWarning
from nbviz.model.tuned import MOST_PAIRS


def model() -> NaiveBayes:
    """The defaults, kind inference included, but with scikit-learn's unsmoothed prior."""
    return NaiveBayes(smooth_prior=False)


def run() -> Iterator[Ratio]:
    for pair in (_words, _gaussian, _validation, _curve, _reading, _tuning, _weighted, _shaped):
        yield from pair()


def _words() -> Iterator[Ratio]:
    y = labels(ROWS)
    X = words(y)
    slow, theirs = timed(lambda: make_pipeline(OrdinalEncoder(), CategoricalNB()).fit(X, y))
    fast, ours = timed(lambda: model().fit(X, y))
    np.testing.assert_allclose(ours.predict_proba(X[:999]), theirs.predict_proba(X[:999]))
    yield Ratio("Fit on words: OrdinalEncoder + CategoricalNB / nbviz", slow, fast, at_least=15)


def _gaussian() -> Iterator[Ratio]:
    y = labels(ROWS)
    X = numbers(y)
    slow, theirs = timed(lambda: GaussianNB(var_smoothing=0).fit(X, y))
    fast, ours = timed(lambda: model().fit(X, y))
    yield Ratio("Fit on numbers: GaussianNB / nbviz", slow, fast, at_least=3)
    slow, expected = timed(lambda: theirs.predict_proba(X))
    fast, found = timed(lambda: ours.predict_proba(X))
    np.testing.assert_allclose(found, expected)
    yield Ratio("predict_proba: GaussianNB / nbviz", slow, fast, at_least=3)


def _validation() -> Iterator[Ratio]:
    y = labels(ROWS)
    X, folds = codes(y), cross_validate(model(), y[:, None], y).folds.fold_of
    split = PredefinedSplit(folds)
    slow, expected = timed(
        lambda: cross_val_predict(CategoricalNB(), X, y, cv=split, method="predict_proba")
    )
    fast, found = timed(lambda: cross_validate(model(), X, y).probabilities)
    np.testing.assert_allclose(found, expected)
    yield Ratio("10 folds: cross_val_predict(CategoricalNB) / nbviz", slow, fast, at_least=15)


def _curve() -> Iterator[Ratio]:
    y = labels(ROWS // 10)
    X, folds = codes(y), cross_validate(model(), y[:, None], y).folds.fold_of
    values, split = np.geomspace(0.001, 1000, 30), PredefinedSplit(folds)
    search = GridSearchCV(
        CategoricalNB(), {"alpha": values}, scoring="neg_log_loss", cv=split, refit=False
    )
    slow, _ = timed(lambda: search.fit(X, y))
    fast, curve = timed(lambda: smoothing_curve(model(), X, y, values))
    np.testing.assert_allclose(curve["log_loss"], -search.cv_results_["mean_test_score"])
    yield Ratio("30 values of λ, 100,000 rows: GridSearchCV / nbviz", slow, fast, at_least=150)


def _reading() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mixed.csv")
        mixed(ROWS).to_csv(path, index=False)
        theirs, expected = timed(lambda: pd.read_csv(path))
        ours, found = timed(lambda: read_table(path))
        strings = csv.ConvertOptions(column_types=dict.fromkeys(expected, pa.large_string()))
        split, _ = timed(lambda: csv.read_csv(path, convert_options=strings))
        parse, _ = timed(lambda: csv.read_csv(path))
    pd.testing.assert_frame_equal(found, expected)
    yield Ratio("Reading a clean CSV: read_table / pandas.read_csv", ours, theirs, at_most=1.3)
    yield Ratio("  pyarrow alone, cells as strings / pandas.read_csv", split, theirs)
    yield Ratio("  pyarrow alone, guessing types / pandas.read_csv", parse, theirs)


def _tuning() -> Iterator[Ratio]:
    path = os.environ.get("NBVIZ_ADULT")
    with warnings.catch_warnings(action="ignore", category=NoteWarning):
        X, name = (read_table(path), "adult") if path else (_like_adult(), "generated")
        y = X.pop(X.columns[-1])
        coded = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
        boosting = HistGradientBoostingClassifier(categorical_features="from_dtype", random_state=0)
        theirs, _ = timed(lambda: boosting.fit(coded, y), repeats=3)
        ours, found = timed(lambda: auto_tune(NaiveBayes(), X, y, nested=False), repeats=3)
    assert found.model.pairs
    yield Ratio(f"auto_tune / HistGradientBoostingClassifier: {name}", ours, theirs, at_most=3)


def _like_adult(rows: int = 32_561) -> pd.DataFrame:
    """Five whole numbers and eight categories. They overlap, so tuning has work to do."""
    random = np.random.default_rng(0)
    hidden = random.normal(size=(rows, 4))
    seen = hidden @ random.normal(size=(4, 13)) / 2 + random.normal(size=(rows, 13))
    odds = hidden.sum(axis=1) + hidden[:, 0] * hidden[:, 1] + random.logistic(size=rows)
    table = pd.DataFrame((40 + 10 * seen[:, :5]).astype(int)).add_prefix("n")
    for at, values in enumerate((8, 16, 7, 14, 6, 5, 2, 41)):
        table[f"w{at}"] = pd.Series(pd.qcut(seen[:, 5 + at], values, False)).map("v{}".format)
    return table.assign(label=odds > np.quantile(odds, 0.76))


def _weighted() -> Iterator[Ratio]:
    X = mixed(ROWS)
    y = X.pop("label")

    def seconds(**arguments: Any) -> tuple[float, float]:
        fitting, fitted = timed(lambda: NaiveBayes(**arguments).fit(X, y))
        return fitting, timed(lambda: fitted.predict_proba(X))[0]

    arguments, plain = weights_and_pairs(X, MOST_PAIRS), seconds()
    weighted, capped = seconds(**arguments), seconds(**arguments, cap=1000)
    for at, work in enumerate(("Fit", "predict_proba")):
        what = f"{work}: weights and {MOST_PAIRS} pairs / the plain model"
        yield Ratio(what, weighted[at], plain[at], at_most=1.5)
        yield Ratio("  with a cap too / the plain model", capped[at], plain[at])


def _shaped() -> Iterator[Ratio]:
    """A direction makes its number binned, so the model without directions has bins too."""
    X = mixed(ROWS, classes=2)
    y = X.pop("label")
    measured, named = list(X.select_dtypes("number")), list(X.select_dtypes(exclude="number"))
    pools = {"warm": ["amber", "coral", "red"], "cool": ["blue", "green"]}
    pool, monotone = dict.fromkeys(named, pools), dict.fromkeys(measured, "class 1")
    shaped, _ = timed(lambda: NaiveBayes(pool=pool, monotone=monotone).fit(X, y))
    binned, _ = timed(lambda: NaiveBayes(kinds=dict.fromkeys(measured, "binned")).fit(X, y))
    curves, _ = timed(lambda: NaiveBayes().fit(X, y))
    yield Ratio("Fit: pools and directions / the same kinds without", shaped, binned, at_most=1.2)
    yield Ratio("  / the plain model, whose numbers are bell curves", shaped, curves)
