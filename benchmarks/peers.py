"""The engine beside scikit-learn and pandas. Each pair's answers must agree."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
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
from nbviz import NaiveBayes, cross_validate, read_table, smoothing_curve
from nbviz.model.search import MOST_PAIRS


def model() -> NaiveBayes:
    """The defaults, kind inference included, but with scikit-learn's unsmoothed prior."""
    return NaiveBayes(smooth_prior=False)


def run() -> Iterator[Ratio]:
    pairs = (_words, _gaussian, _one_row, _validation, _pooled, _curve, _reading, _weighted)
    for pair in (*pairs, _shaped):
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


def _one_row() -> Iterator[Ratio]:
    y = labels(2000)
    array = numbers(y, 60)
    for what, X, peer, target in (
        ("words", words(y, 60), make_pipeline(OrdinalEncoder(), CategoricalNB()), 2),
        ("numbers", pd.DataFrame(array).add_prefix("n"), GaussianNB(var_smoothing=0), 2),
        ("numbers in an array", array, GaussianNB(var_smoothing=0), 1),
    ):
        slow, expected = timed(partial(peer.fit(X, y).predict_proba, X[:1]), 200)
        fast, found = timed(partial(model().fit(X, y).predict_proba, X[:1]), 200)
        np.testing.assert_allclose(found, expected)
        yield Ratio(f"One row of 60 {what}: scikit-learn / nbviz", slow, fast, at_least=target)


def _pooled() -> Iterator[Ratio]:
    X = mixed(ROWS // 2, columns=4)
    y, postcodes = X.pop("label"), np.array([f"P{at}" for at in range(50_000)])
    X["postcode"] = np.random.default_rng(4).choice(postcodes, len(X))
    pooled = NaiveBayes(pool={"postcode": {"north": postcodes[::2].tolist()}})
    slow, _ = timed(lambda: cross_validate(pooled, X, y))
    fast, _ = timed(lambda: cross_validate(NaiveBayes(), X, y))
    yield Ratio("10 folds, half of 50,000 postcodes pooled / none", slow, fast, at_most=1.5)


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

    search = GridSearchCV(CategoricalNB(), {"alpha": values}, cv=split, refit=False)
    fast, curve = timed(lambda: smoothing_curve(model(), X, y, values))
    slow, scores = timed(lambda: search.fit(X, y).cv_results_["mean_test_score"])
    np.testing.assert_allclose(curve["accuracy"], scores)
    yield Ratio("30 values of λ, 100,000 rows: GridSearchCV / nbviz", slow, fast, at_least=100)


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
    yield Ratio("Reading a clean CSV: read_table / pandas.read_csv", ours, theirs)
    yield Ratio("  pyarrow alone, cells as strings / pandas.read_csv", split, theirs)
    yield Ratio("  pyarrow alone, guessing types / pandas.read_csv", parse, theirs)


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
