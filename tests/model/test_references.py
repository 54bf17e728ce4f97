"""Answers that nbviz did not produce: textbooks, and R, Weka and scikit-learn."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.datasets import load_digits, load_wine
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import CategoricalNB, GaussianNB, MultinomialNB

from nbviz import NaiveBayes, load_example

REFERENCES = Path(__file__).parents[1] / "samples" / "references"


def products(why):
    return np.exp(why.log_prior + why.log_likelihood.sum())


@pytest.mark.parametrize(
    ("smoothing", "positive", "negative"), [(0, 1 / 45, 1 / 15), (1, 5 / 153, 28 / 459)]
)
def test_li_hang(smoothing, positive, negative):
    table = load_example("lihang")
    model = NaiveBayes(smoothing=smoothing).fit(table[["X1", "X2"]], table["Y"])
    why = model.explain({"X1": 2, "X2": "S"})
    assert products(why).to_dict() == pytest.approx({"positive": positive, "negative": negative})
    assert why.prediction == "negative"


def test_manning_as_text():
    table = load_example("manning")
    model = NaiveBayes(smooth_prior=False).fit(table[["text"]], table["in_china"])
    why = model.explain({"text": "Chinese Chinese Chinese Tokyo Japan"})
    yes, no = 3 / 4 * (3 / 7) ** 3 / 14**2, 1 / 4 * (2 / 9) ** 5
    assert products(why).to_dict() == pytest.approx({"yes": yes, "no": no})
    assert list(why.log_likelihood.index) == ["chinese", "japan", "tokyo"]
    assert np.exp(why.log_coefficient) == pytest.approx(20)  # 5! / 3!
    assert why.factors[0].arithmetic == ("[(1 + 1) / (3 + 6)] ^ 3", "[(5 + 1) / (8 + 6)] ^ 3")


@pytest.mark.parametrize("path", sorted(REFERENCES.glob("*.json")), ids=lambda path: path.stem)
def test_reference(path):
    spec = json.loads(path.read_text(encoding="utf-8"))
    own = REFERENCES / spec["data"]
    table = pd.read_csv(own) if own.exists() else load_example(own.stem)
    y = table.pop(spec["target"])
    model = NaiveBayes(kinds=spec["kinds"], **spec["settings"]).fit(table, y)
    if "query" in spec:
        found = products(model.explain(spec["query"]))[spec["classes"]]
        np.testing.assert_allclose(found, spec["joint"], rtol=spec["tolerance"])
    else:
        found = pd.DataFrame(model.predict_proba(table.iloc[spec["rows"]]), columns=model.classes_)
        np.testing.assert_allclose(found[spec["classes"]], spec["posterior"], 0, spec["tolerance"])


def test_agrees_with_gaussian_nb():
    X, y = load_wine(return_X_y=True)
    ours = NaiveBayes("gaussian", smooth_prior=False).fit(X, y)
    theirs = GaussianNB(var_smoothing=0).fit(X, y)
    np.testing.assert_allclose(ours.predict_log_proba(X), theirs.predict_log_proba(X), atol=1e-9)


@pytest.mark.parametrize("smoothing", [0.1, 1])
def test_agrees_with_categorical_nb(smoothing):
    random = np.random.default_rng(0)
    y = random.integers(0, 3, 30_000)  # Enough rows for tables to be packed and summed in blocks.
    X = np.column_stack([random.binomial(size, 0.4 + y / 10) for size in (1, 2, 7, 3, 5, 6, 4)])
    ours = NaiveBayes("categorical", smoothing=smoothing, smooth_prior=False).fit(X, y)
    theirs = CategoricalNB(alpha=smoothing).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-12)
    assert (ours.predict(X) == theirs.predict(X)).all()


@pytest.mark.parametrize("container", [np.asarray, sparse.csr_matrix, sparse.coo_array])
def test_agrees_with_multinomial_nb(container):
    X, y = load_digits(return_X_y=True)  # Some pixels are always 0, and still count towards V.
    ours = NaiveBayes("multinomial", smoothing=0.5, smooth_prior=False).fit(container(X), y)
    theirs = MultinomialNB(alpha=0.5).fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(container(X)), theirs.predict_proba(X), atol=1e-9)


def test_text_agrees_with_a_vectorizer():
    table = load_example("sms_spam")
    table = table[table["text"].map(str.isascii)]
    train, new = table[:3000], table[3000:]
    words = CountVectorizer(token_pattern=r"\w+").fit(train["text"])
    theirs = MultinomialNB().fit(words.transform(train["text"]), train["label"])
    ours = NaiveBayes(smooth_prior=False).fit(train[["text"]], train["label"])
    expected = theirs.predict_proba(words.transform(new["text"]))
    np.testing.assert_allclose(ours.predict_proba(new), expected, atol=1e-9)


def test_stated_parameters():
    model = NaiveBayes.from_parameters(
        priors={"real": 0.89, "fake": 0.11},
        categorical={"F3": {"real": {0: 0.2, 1: 0.8}, "fake": {0: 0.9, 1: 0.1}}},
        gaussian={"F1": {"real": (0.2, 0.01), "fake": (0.05, 0.01)}},
    )
    real = 0.89 * 0.2 * stats.norm.pdf(0.1, 0.2, 0.1)
    fake = 0.11 * 0.9 * stats.norm.pdf(0.1, 0.05, 0.1)
    for each in (model, model.with_settings(smoothing=50, variance="sample")):
        found = products(each.explain({"F1": 0.1, "F3": 0}))
        assert found.to_dict() == pytest.approx({"real": real, "fake": fake})
    assert real / fake == pytest.approx(1.236, abs=5e-4)


@pytest.mark.parametrize("classes", [3, 20])
def test_a_long_table_is_counted_and_scored_in_blocks_as_scikit_learn_does_it_whole(classes):
    random = np.random.default_rng(0)
    y = random.integers(classes, size=600_000 // classes)
    numbers = random.normal(y[:, None] / classes, size=(len(y), 2))
    codes = (random.integers(6, size=(len(y), 5)) + y[:, None] % 2) % 7
    for X, peer in ((numbers, GaussianNB(var_smoothing=0)), (codes, CategoricalNB())):
        model = NaiveBayes(smooth_prior=False).fit(X, y)
        np.testing.assert_allclose(model.predict_proba(X), peer.fit(X, y).predict_proba(X))
        assert np.mean(model.predict(X) == peer.predict(X)) > 0.9999
