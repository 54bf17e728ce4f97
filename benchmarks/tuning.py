"""Auto-tune beside one fit of gradient boosting, and a scorecard beside plain auto-tune."""

import warnings
from collections.abc import Iterator

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.measure import Ratio, adult, like_credit, timed
from nbviz import NaiveBayes, auto_tune
from nbviz.errors import NoteWarning


def run() -> Iterator[Ratio]:
    table, name = adult()
    with warnings.catch_warnings(action="ignore", category=NoteWarning):
        yield _beside_boosting(table, name)
        yield _scorecard(table, name)
        yield _scorecard(like_credit(), "generated loans")


def _beside_boosting(table: pd.DataFrame, name: str) -> Ratio:
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    coded = X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category"))
    boosting = HistGradientBoostingClassifier(categorical_features="from_dtype", random_state=0)
    theirs, _ = timed(lambda: boosting.fit(coded, y), repeats=3)
    ours, tuning = timed(lambda: auto_tune(NaiveBayes(), X, y, nested=False), repeats=3)
    assert tuning.model.pairs
    return Ratio(f"auto_tune / HistGradientBoostingClassifier: {name}", ours, theirs, at_most=3)


def _scorecard(table: pd.DataFrame, name: str) -> Ratio:
    """Both are nested, as they are by default."""
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    plain, _ = timed(lambda: auto_tune(NaiveBayes(), X, y), repeats=2)
    stepped, tuning = timed(lambda: auto_tune(NaiveBayes(), X, y, scorecard=True), repeats=2)
    assert tuning.model.monotone
    return Ratio(f"A scorecard / plain auto_tune: {name}", stepped, plain, at_most=1.5)
