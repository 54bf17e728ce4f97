import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import softmax

from nbviz import NaiveBayes, auto_tune
from nbviz.errors import InputError

Y = np.arange(200) % 2
X = pd.DataFrame({"x": np.random.default_rng(0).lognormal(Y, 1 + Y / 2)})
LOGS = {"x": "lognormal"}


def test_the_lognormal_is_scipys():
    model, new = NaiveBayes(kinds=LOGS).fit(X, Y), [0.01, 1, 7, 900]
    curves = [stats.lognorm(*stats.lognorm.fit(X["x"][k == Y], floc=0)) for k in (0, 1)]
    expected = np.column_stack([curve.logpdf(new) for curve in curves])
    found = model.predict_proba(pd.DataFrame({"x": new}))
    np.testing.assert_allclose(found, softmax(expected, axis=1), rtol=1e-6)


def test_the_lognormal_is_refused_for_zero_and_learns_in_pieces():
    with pytest.raises(InputError, match=r"'x'.*not above 0"):
        NaiveBayes(kinds=LOGS).fit(X.assign(x=X["x"].mask(X.index == 5, 0)), Y)
    pieces = NaiveBayes(kinds=LOGS).partial_fit(X[:70], Y[:70]).partial_fit(X[70:], Y[70:])
    whole = NaiveBayes(kinds=LOGS).fit(X, Y)
    np.testing.assert_allclose(pieces.predict_proba(X), whole.predict_proba(X))
    np.testing.assert_allclose(whole.predict_proba(pd.DataFrame({"x": [0, -3]})), 0.5)


def test_auto_tune_finds_the_log_scale():
    """Bins or a Parzen curve fit nearly as well, and may win on one sample."""
    y = np.arange(600) % 2
    tables = [
        pd.DataFrame({"x": np.random.default_rng(seed).lognormal(2 * y, 2)}) for seed in range(10)
    ]
    kinds = [auto_tune(NaiveBayes(), own, y, nested=False).model.kinds_["x"] for own in tables]
    assert kinds.count("lognormal") >= 8
    assert "gaussian" not in kinds


def test_a_gap_is_one_more_factor(tmp_path):
    table = pd.DataFrame({"test": [None, None, None, "hi", "hi", "hi", "lo", None]})
    NaiveBayes(gaps=["test"]).fit(table, list("aaaabbbb")).save(tmp_path / "m.json")
    model = NaiveBayes.load(tmp_path / "m.json")
    # With λ = 1, a lacks the test in (3 + 1)/6 of its rows and b in (1 + 1)/6.
    missing, high = [4 / 6, 2 / 6], [2 / 6 * 2 / 3, 4 / 6 * 3 / 5]
    found = model.predict_proba(pd.DataFrame({"test": [None, "hi"]}))
    np.testing.assert_allclose(found, softmax(np.log([missing, high]), axis=1))


def test_the_gaps_of_an_unknown_column_are_refused():
    with pytest.raises(InputError, match="'z'"):
        NaiveBayes(gaps=["z"]).fit(X, Y)
