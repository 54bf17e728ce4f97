"""Fitting a column of text, beside scikit-learn on the same features. The answers must agree."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from benchmarks.measure import ROWS, Ratio, documents, labels, timed
from nbviz import NaiveBayes
from nbviz.analysis.explain.panel import panel
from nbviz.project.files import File
from nbviz.project.tuning import tune_now
from nbviz.project.workspace import Workspace, build, settle
from nbviz.storage import archive
from nbviz.views.comparing import compared, learnt

# For each kind: the vectoriser's options, and the most that nbviz may take of the peer's time.
KINDS = {
    "text": ({}, 0.62),
    "phrases": ({"ngram_range": (1, 2), "binary": True, "min_df": 2}, 1.0),
}


def run() -> Iterator[Ratio]:
    yield from _fits()
    yield from _panels()
    yield from _learning()


def _panels() -> Iterator[Ratio]:
    for classes in (2, 10):
        y = labels(20_000, classes)
        X, seconds, peaks = documents(y), [], []
        for kind in ("phrases", "text"):
            draw = partial(panel, NaiveBayes(kinds={"text": kind}).fit(X, y).explain(X.iloc[0]))
            seconds.append(timed(draw)[0])
            tracemalloc.start()
            draw()
            peaks.append(tracemalloc.get_traced_memory()[1] / 1e6)
            tracemalloc.stop()
        what = f"The live panel, {classes} classes: phrases / text"
        yield Ratio(what, seconds[0], seconds[1], at_most=3)
        yield Ratio("  its memory", peaks[0], peaks[1], at_most=3, unit="MB")


def _learning() -> Iterator[Ratio]:
    y = labels(5000, 2)
    work = _opened(documents(y).assign(label=y), kinds={"text": "phrases"})
    yield _first_answers("On phrases", work)

    # Only the order of two words tells the class, so auto-tune picks phrases.
    y = labels(20_000, 2)
    texts = documents(y[::-1])["text"] + np.where(y, " not good but bad", " not bad but good")
    work = _opened(texts.to_frame().assign(label=y ^ (np.arange(len(y)) % 10 == 0)))
    tune_now(work, scorecard=False)
    work = build(work.project)
    assert work.model.kinds == {"text": "phrases"}
    yield _first_answers("On tuned phrases", work)


def _opened(table: pd.DataFrame, **changes: Any) -> Workspace:
    project = archive.opened(File("texts.parquet", table.to_parquet()))
    project.start_with(project.recipe.but(**changes))
    return settle(project)


def _first_answers(what: str, work: Workspace) -> Ratio:
    """As the dashboard works them out."""
    first, _ = timed(partial(compared, work), repeats=1)
    curve, _ = timed(partial(learnt, work, 5, False), repeats=1)
    return Ratio(f"{what}: the learning curve / Compare", curve, first, at_most=5)


def _fits() -> Iterator[Ratio]:
    y = labels(ROWS // 10)
    X = documents(y)
    for kind, (options, most) in KINDS.items():
        peer = make_pipeline(CountVectorizer(**options), MultinomialNB())
        model = NaiveBayes(kinds={"text": kind}, smooth_prior=False)
        theirs, _ = timed(partial(peer.fit, X["text"], y))
        ours, _ = timed(partial(model.fit, X, y))
        expected = peer.predict_proba(X["text"][:999])
        np.testing.assert_allclose(model.predict_proba(X[:999]), expected)
        yield Ratio(
            f"Fit {kind}: nbviz / CountVectorizer + MultinomialNB", ours, theirs, at_most=most
        )
