import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from nbviz import InputError, NaiveBayes, compare, load_example
from nbviz.analysis.compare import rivals
from nbviz.analysis.compare.design import Design
from nbviz.analysis.compare.names import LOGISTIC, TREE
from nbviz.analysis.compare.rivals import TUNED, fit_rival
from nbviz.model.training import Training

NUMBERS, WORDS = ["bill_length_mm", "body_mass_g"], ["island"]
KINDS = dict.fromkeys(NUMBERS, "gaussian") | dict.fromkeys(WORDS, "categorical")


@pytest.mark.parametrize(("target", "c"), [("species", 1.0), ("sex", 0.1)])
def test_the_regression_is_scikit_learns_pipeline_refitted_in_each_fold(target, c, monkeypatch):
    monkeypatch.setattr(rivals, "TOLERANCE", 1e-9)
    table = load_example("penguins").dropna(subset=target)
    X, y = table[NUMBERS + WORDS].copy(), table[target]
    X.iloc[::9, 0] = np.nan
    X.iloc[::11, 2] = np.nan
    folds = np.arange(len(X)) % 3
    ours = compare(NaiveBayes(), X, y, folds, C=c).verdicts[LOGISTIC].posterior.T
    X = X.fillna({"island": "missing"})
    for fold in range(3):
        columns = make_column_transformer(
            (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), NUMBERS),
            (MissingIndicator(features="all"), NUMBERS),
            (OneHotEncoder(handle_unknown="ignore"), WORDS),
        )
        peer = make_pipeline(columns, LogisticRegression(C=c, tol=1e-9, max_iter=1000))
        expected = peer.fit(X[folds != fold], y[folds != fold]).predict_proba(X[folds == fold])
        np.testing.assert_allclose(ours[folds == fold], expected, atol=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_words_that_one_row_has_get_the_coefficients_of_the_whole_matrix(classes, monkeypatch):
    monkeypatch.setattr(rivals, "TOLERANCE", 1e-10)
    random, y = np.random.default_rng(0), np.arange(60) % classes
    counts = random.integers(1, 4, (60, 400)) * (random.random((60, 400)) < 0.02)
    assert {0, 1, 2} <= set(np.count_nonzero(counts, axis=0))
    design = Design(np.empty((60, 0)), sparse.csr_array(counts.astype(float)))
    ours = rivals.Logistic(design, Training.of(counts, y)).coefficients
    theirs = LogisticRegression(tol=1e-10, max_iter=1000).fit(counts, y)
    np.testing.assert_allclose(ours[-len(theirs.coef_) :, :-1], theirs.coef_, atol=1e-5)


def test_failing_to_converge_is_a_note(monkeypatch):
    monkeypatch.setattr(rivals, "MAX_ITERATIONS", 1)
    table = load_example("wine")
    with pytest.warns(UserWarning, match="did not converge in 3 of 3 fits"):
        compare(NaiveBayes(), table.select_dtypes("float"), np.arange(len(table)) // 60, 3)


def test_new_rows_match_by_name_and_strange_values_mark_nothing():
    X = pd.DataFrame({"word": ["a", "b"] * 10, "note": ["red hot", "cold blue"] * 10})
    rival = fit_rival(
        LOGISTIC, Training.of(X, [0, 1] * 10), {"word": "categorical", "note": "text"}
    )
    new = pd.DataFrame({"note": ["blue", "zebra", "zebra"], "word": ["z", "z", "A"]})
    blue, neither, a = rival.score(new).posterior[1]
    assert a < 0.4 < 0.6 < blue
    assert neither == pytest.approx(0.5, abs=1e-3)


def test_tuning_penalises_noise_more_than_signal():
    X = np.random.default_rng(0).normal(size=(120, 20))
    kinds = {f"x{at}": "gaussian" for at in range(20)}
    noise, signal = (
        fit_rival(LOGISTIC, Training.of(X, y), kinds, TUNED).learner.c
        for y in (np.arange(120) % 2, X[:, 0] > 0)
    )
    assert noise <= 0.01 < 1 <= signal


def test_the_tree_learns_exclusive_or_and_never_claims_certainty():
    X = pd.DataFrame({"a": [0, 0, 1, 1] * 8, "b": [0, 1, 0, 1] * 8})
    y = X["a"] ^ X["b"]
    verdict = fit_rival(TREE, Training.of(X, y), dict.fromkeys(X, "gaussian")).score(X)
    assert verdict.decision.tolist() == y.tolist()
    np.testing.assert_allclose(verdict.posterior.max(axis=0), (8 + 1) / (8 + 2))


def test_the_trees_leaves_lean_towards_the_commoner_class():
    X = pd.DataFrame({"x": [0.0] * 12 + [1.0] * 4})
    verdict = fit_rival(TREE, Training.of(X, [0] * 12 + [1] * 4), {"x": "gaussian"}).score(X)
    # Each leaf gains two rows, split 3 : 1 like the table.
    np.testing.assert_allclose(verdict.posterior[:, 0], [13.5 / 14, 0.5 / 14])
    np.testing.assert_allclose(verdict.posterior[:, -1], [1.5 / 6, 4.5 / 6])


def test_a_class_for_each_row_raises_no_warning():
    X = pd.DataFrame({"x": np.arange(30.0)})
    rival = fit_rival(TREE, Training.of(X, np.arange(30)), {"x": "gaussian"})
    assert rival.score(X).decision.tolist() == list(range(30))


@pytest.mark.parametrize("c", [0, -1, "best", None, float("nan")])
def test_a_bad_c_is_refused(c):
    with pytest.raises(InputError, match="C must be"):
        compare(NaiveBayes(), [[1.5], [2.5], [3.5], [4.5]], [0, 0, 1, 1], C=c)
