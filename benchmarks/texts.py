"""Fitting a column of text, beside scikit-learn on the same features. The answers must agree."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from benchmarks.measure import ROWS, Ratio, documents, labels, timed
from nbviz import NaiveBayes

# For each kind: the vectoriser's options, and the most that nbviz may take of the peer's time.
KINDS = {
    "text": ({}, 0.62),
    "phrases": ({"ngram_range": (1, 2), "binary": True, "min_df": 2}, 1.0),
}


def run() -> Iterator[Ratio]:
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
